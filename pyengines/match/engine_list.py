"""Cute Chess's list of engines, from which `conf=NAME` takes an engine's settings."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyengines.errors import InputError, summary
from pyengines.records.text_file import read_text
from pyengines.storage.files import user_path

_KEYS = {
    "name": "name",
    "command": "cmd",
    "protocol": "proto",
    "workingDirectory": "dir",
    "stderrFile": "stderr",
    "restart": "restart",
    "whitepov": "whitepov",
    "ponder": "ponder",
}


def expand_conf(words: Sequence[str]) -> list[str]:
    """The list's words come first, so that the others win."""
    names = [word.removeprefix("conf=") for word in words if word.startswith("conf=")]
    listed = [word for name in names for word in _listed_words(name)]
    return listed + [word for word in words if not word.startswith("conf=")]


def _listed_words(name: str) -> list[str]:
    home = os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") or "~/.config"
    places = [Path("engines.json"), user_path(home) / "cutechess" / "engines.json"]
    if not (path := next(filter(Path.exists, places), None)):
        raise InputError(f"conf= needs {' or '.join(map(str, places))}; or give cmd=COMMAND")
    text = read_text(path)
    try:
        engines = {str(engine["name"]): engine for engine in json.loads(text)}
        words = _words(engines[name]) if name in engines else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise InputError(f"{path} is not a list of engines: {summary(error)}") from None
    if words is None:
        raise InputError(f"{path} has no engine {name[:100]!r}; it has {', '.join(engines)}")
    return words


def _words(engine: dict[str, Any]) -> list[str]:
    words = [f"{key}={_text(engine[field])}" for field, key in _KEYS.items() if engine.get(field)]
    if lines := engine.get("initStrings"):
        words.append("initstr=" + "\\n".join(lines))
    options = [
        each for each in engine.get("options", ()) if each.get("value") != each.get("default")
    ]
    return words + [f"option.{each['name']}={_text(each['value'])}" for each in options]


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
