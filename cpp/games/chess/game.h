// All that the shared code needs of chess.
#pragma once

#include "games/chess/search/tactics.h"
