"""The one exception that a user's mistake raises."""

from pyengines._core import InputError

__all__ = ["InputError"]


def summary(error: BaseException) -> str:
    """Another library's error, as one short line."""
    return " ".join(str(error).split())[:300] or type(error).__name__
