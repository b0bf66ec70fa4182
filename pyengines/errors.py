"""The one exception that a user's mistake raises."""

import sys

from pyengines._core import InputError

__all__ = ["InputError"]

#: For each library that may be absent: the extra that brings it, and the newest Python 3 that
#: pyproject.toml installs it for.
LIBRARIES = {
    "TensorFlow": ("[train]", 14),
    "Ray": ("[cluster]", 14),
    "PySide6": ("[gui]", 15),
    "chardetng": ("", 14),
}


def missing_library(name: str, error: ImportError, task: str = "this") -> InputError:
    extra, newest = LIBRARIES[name]
    if sys.version_info.minor > newest:
        return InputError(
            f"{task} needs {name}, which has no build for Python 3.{sys.version_info.minor}; "
            f"in the checkout, run: uv tool install --python 3.{newest} '.{extra}'"
        )
    return InputError(
        f"{task} needs {name} ({error}); in the checkout, run: pip install '.{extra}'"
    )


def summary(error: BaseException) -> str:
    """Another library's error, as one short line."""
    return " ".join(str(error).split())[:300] or type(error).__name__
