"""Training settings, declared once for flags, TOML files and the run folder."""

from __future__ import annotations

import codecs
import dataclasses
import difflib
import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pyengines.engine.options import usable_cores
from pyengines.errors import InputError
from pyengines.values import read_named, reader_like

T = TypeVar("T")
Values = Mapping[str, Any]


def setting(default: T, text: str, low: float = 0, high: float = 1e12, **more: object) -> T:
    """`more` may hold `choices`, `multiple_of`, `fixed` if a run cannot change it, `once` if a
    run does not remember it, and `local` if its nets do not pass it on to a run that starts from
    them. They pass on none that is fixed or once either."""
    metadata = {"help": text, "low": low, "high": high, **more}
    return dataclasses.field(default=default, metadata=metadata)


@dataclass(frozen=True)
class RunSettings:
    """Those that every recipe has."""

    minutes: float = setting(
        60.0, "the run's total time, earlier starts included", 0.01, 1e7, local=True
    )
    generations: int = setting(
        0, "also stop after this many generations; 0 for no limit", local=True
    )
    threads: int = setting(0, "threads for every stage; 0 for all cores", 0, 1024, local=True)
    seed: int = setting(0, "seed for games and weights", 0, 2**31 - 1, local=True)
    start: str = setting("", "a net to start from, or 'shipped'", fixed=True)
    cluster: str = setting(
        "", "a Ray cluster to play on: HOST:PORT, 'auto', or 'local' to start one", once=True
    )

    @property
    def thread_count(self) -> int:
        return self.threads or usable_cores()

    @classmethod
    def fields(cls) -> dict[str, dataclasses.Field[Any]]:
        return {field.name: field for field in dataclasses.fields(cls)}

    @classmethod
    def heritable(cls) -> list[str]:
        kept = {"fixed", "once", "local"}
        return [name for name, field in cls.fields().items() if not kept & field.metadata.keys()]

    def passed_on(self) -> dict[str, Any]:
        """With the recipe, if the game has several, since they suit no other."""
        names = [*self.fields().keys() & {"recipe"}, *self.heritable()]
        return {name: getattr(self, name) for name in names}


S = TypeVar("S", bound=RunSettings)


def checked(kind: type[RunSettings], values: Values) -> dict[str, Any]:
    """Raises InputError for the first unknown name or unusable value."""
    result, fields = {}, kind.fields()
    for given, value in values.items():
        name = given.replace("-", "_")
        if name not in fields:
            close = difflib.get_close_matches(name.lower(), fields, 1)
            hint = f"; did you mean {close[0]!r}?" if close else ""
            raise InputError(f"unknown setting {given!r}{hint}")
        if name in result:
            raise InputError(f"the setting {name} is given twice")
        result[name] = _checked_value(fields[name], value)
    return result


def _checked_value(field: dataclasses.Field[Any], value: object) -> Any:
    rules = field.metadata
    reader = reader_like(field.default, rules["low"], rules["high"], rules.get("choices", ()))
    read = read_named(field.name, reader, value)
    if "multiple_of" in rules and read % rules["multiple_of"]:
        raise InputError(f"{field.name} must be a multiple of {rules['multiple_of']}, not {read}")
    return read


def read_toml(kind: type[RunSettings], path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(1 << 20)
            if file.read(1):
                raise ValueError("it is larger than 1 MiB")
        utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return checked(kind, tomllib.loads(data.decode("utf-16" if utf16 else "utf-8-sig")))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def inherited(kind: type[RunSettings], passed_on: object, given: Values) -> dict[str, Any]:
    """The settings that a starting net's header passes on to a run."""
    if not isinstance(passed_on, dict):
        raise InputError("its header is damaged")
    usual = getattr(kind, "recipe", None)
    if passed_on.get("recipe", usual) != given.get("recipe", usual):
        return {}
    return checked(kind, {name: passed_on[name] for name in kind.heritable() if name in passed_on})


def resumed(kind: type[S], stored: Values, given: Values) -> S:
    """A run keeps its settings, except those given again."""
    for name, value in given.items():
        field = kind.fields()[name]
        if (
            stored
            and field.metadata.get("fixed")
            and (held := stored.get(name, field.default)) != value
        ):
            raise InputError(
                f"this run has {name} = {held!r}, which cannot become {value!r}; "
                "leave it out to resume, or give a new --out folder"
            )
    once = {name for name, field in kind.fields().items() if field.metadata.get("once")}
    settings = kind(**{**{n: v for n, v in stored.items() if n not in once}, **given})
    if given.get("min_positions", 0) > (most := getattr(settings, "max_positions", math.inf)):
        raise InputError(f"min_positions is above max_positions, which is {most}")
    return settings
