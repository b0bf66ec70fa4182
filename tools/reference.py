#!/usr/bin/env python3
"""Writes the manual's tables of options and training settings from their declarations."""

import re
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path

from pyengines.engine.options import OPTIONS, Option, options_of
from pyengines.games import GAME_NAMES, GAMES
from pyengines.training.plan import plan_of

DOCS = Path(__file__).parent.parent / "docs"
#: The table that follows such a line is replaced.
_TABLE = re.compile(r"(?m)^(<!-- tools/reference\.py: (\w+) (\w+) -->\n)(?:\|.*\n)*")


def with_fresh_tables(page: str) -> str:
    tables = {"options": _options, "settings": _settings}
    return _TABLE.sub(lambda found: found[1] + _table(tables[found[2]](found[3])), page)


def _options(owner: str) -> Iterable[Sequence[str]]:
    options: Sequence[Option] = OPTIONS
    if owner == "uci":
        options = import_module("pyengines.protocols.uci.commands").UCI_OPTIONS
    elif owner in GAMES:
        options = [option for option in options_of(GAMES[owner]) if option not in OPTIONS]
    for option in options:
        # The processor decides which kernels there are.
        choices = ("auto", "a kernel's name") if option.name == "Kernel" else option.choices
        values = _values(option.default, option.low, option.high, choices)
        is_button = isinstance(option, import_module("pyengines.protocols.uci.replies").Button)
        shown = ("", "a button") if is_button else (_shown(option.default), values)
        yield f"`{option.name}`", *shown, option.help


def _settings(owner: str) -> Iterable[Sequence[str]]:
    """The first game's are shown in full, and the others' where they differ from those."""
    rows, first = (_all_settings(name) for name in (owner, GAME_NAMES[0]))
    return rows if owner not in GAMES or rows == first else [r for r in rows if r not in first]


def _all_settings(game_name: str) -> list[Sequence[str]]:
    plan, rows = plan_of(game_name), list[Sequence[str]]()
    for name, field in plan.settings.fields().items():
        rules, default = field.metadata, plan.defaults({}).get(name, field.default)
        values = _values(default, rules["low"], rules["high"], rules.get("choices", ()))
        values += f", a multiple of {rules['multiple_of']}" if "multiple_of" in rules else ""
        values += "; fixed" if rules.get("fixed") else ""
        rows.append((f"`{name}`", _shown(default), values, rules["help"]))
    return rows


def _values(default: object, low: float, high: float, choices: Sequence[str]) -> str:
    if isinstance(default, bool):
        return "true, false"
    if isinstance(default, str):
        return ", ".join(choices) or "text"
    return f"{low:.15g} or more" if high >= 1e12 else f"{low:.15g} to {high:.15g}"


def _shown(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value) or "empty"


def _table(rows: Iterable[Sequence[str]]) -> str:
    head = [("Name", "Default", "Values", "Meaning"), ("---",) * 4]
    return "".join(f"| {' | '.join(row)} |\n" for row in (*head, *rows))


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(with_fresh_tables(path.read_text("utf-8")), "utf-8")
