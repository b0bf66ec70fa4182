"""Self-taught game engines on one fast C++ core. docs/python.md describes what is exported here."""

from importlib import import_module
from typing import TYPE_CHECKING

from pyengines.engine.analysis import Analysis, Line, Trap
from pyengines.engine.board import Board
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.engine.search import Search
from pyengines.errors import InputError

if TYPE_CHECKING:
    from pyengines.engine.game_review import Review, ReviewedMove
    from pyengines.games.hatetris.api import Hatetris, Landing
    from pyengines.training.dense_batches import Batch, batches
    from pyengines.training.self_play_records import LiveGame
    from pyengines.training.status import run_progress
    from pyengines.training.watched_play import SelfPlay

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Batch",
    "Board",
    "Engine",
    "Hatetris",
    "InputError",
    "Landing",
    "Limits",
    "Line",
    "LiveGame",
    "Review",
    "ReviewedMove",
    "Search",
    "SelfPlay",
    "Trap",
    "batches",
    "run_progress",
]

#: These need NumPy or the notation, for which no engine program should wait.
_LATE = {
    "Batch": "training.dense_batches",
    "batches": "training.dense_batches",
    "Hatetris": "games.hatetris.api",
    "Landing": "games.hatetris.api",
    "LiveGame": "training.self_play_records",
    "Review": "engine.game_review",
    "ReviewedMove": "engine.game_review",
    "run_progress": "training.status",
    "SelfPlay": "training.watched_play",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LATE:
            raise AttributeError(f"module 'pyengines' has no attribute {name!r}")
        return getattr(import_module(f"pyengines.{_LATE[name]}"), name)
