"""Options over GTP, in GoGui's and KataGo's forms."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from pyengines import InputError
from pyengines.engine.options import Option, OptionValue, find_option

from ..refusals import Refusals
from .server import GtpServer, command, refused_as


class ServerWithOptions(GtpServer, ABC):
    def __init__(self, declared: tuple[Option, ...], rule_options: Iterable[str]) -> None:
        super().__init__()
        self.refusals = Refusals(rule_options)
        self._declared = declared

    @abstractmethod
    def options(self) -> Mapping[str, OptionValue]: ...

    @abstractmethod
    def set_option(self, name: str, value: str) -> None: ...

    @command("pyengines-param")
    def parameters(self, words: list[str]) -> list[str] | None:
        if words:
            self.set_parameter(words)
            return None
        return [
            f"[{'bool' if isinstance(value, bool) else 'string'}] "
            f"{name.replace(' ', '_')} {_text(value)}"
            for name, value in self.options().items()
        ]

    @command("kata-set-param")
    def set_parameter(self, words: list[str]) -> None:
        name = self._name(words)
        with refused_as("invalid value"), self.refusals.option(name):
            self.set_option(name, unquoted(self.request.last_words(len(words) - 1)))

    @command("kata-get-param")
    def get_parameter(self, words: list[str]) -> str:
        return _text(self.options()[self._name(words)])

    def _name(self, words: list[str]) -> str:
        if not words:
            raise InputError("syntax error")
        with refused_as("unknown option"):
            return find_option(words[0], self._declared).name


def unquoted(text: str) -> str:
    """GoGui puts quotes round a path with spaces."""
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text


def _text(value: OptionValue) -> str:
    return str(int(value) if isinstance(value, bool) else value)
