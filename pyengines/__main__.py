"""`python -m pyengines` is the `pyengines` command."""

import sys

from pyengines.cli import main

sys.exit(main())
