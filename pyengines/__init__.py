"""Self-taught game engines on one fast C++ core. docs/python.md describes what is exported here."""

from importlib import import_module
from typing import TYPE_CHECKING

from pyengines.engine.analysis import Analysis, Line, Trap
from pyengines.engine.engine import Engine
from pyengines.engine.limits import Limits
from pyengines.engine.search import Search
from pyengines.errors import InputError

if TYPE_CHECKING:
    from pyengines.training.status import run_progress
    from pyengines.training.watched_play import LiveGame, SelfPlay

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Engine",
    "InputError",
    "Limits",
    "Line",
    "LiveGame",
    "Search",
    "SelfPlay",
    "Trap",
    "run_progress",
]

#: These need NumPy, for which no engine program should wait.
_TRAINING = {"LiveGame": "watched_play", "SelfPlay": "watched_play", "run_progress": "status"}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _TRAINING:
            raise AttributeError(f"module 'pyengines' has no attribute {name!r}")
        return getattr(import_module(f"pyengines.training.{_TRAINING[name]}"), name)
