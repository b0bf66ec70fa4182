"""GTP's framing, and the commands that every GTP program has."""

from __future__ import annotations

import queue
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from pyengines import InputError, __version__
from pyengines.records.record import one_line

from ..pipes import Output, input_lines

#: One line, several, or lines that are sent as they come.
Reply = str | list[str] | Iterator[str] | None
Handler = TypeVar("Handler", bound=Callable[..., Reply])
_CONTROLS = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
_WORD = re.compile(r"[^ \t]+")
_TOO_LONG = "\0"


def command(name: str) -> Callable[[Handler], Handler]:
    """A handler takes the command's words and returns its reply."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__.setdefault("commands", []).append(name)
        return handler

    return mark


@contextmanager
def refused_as(message: str) -> Iterator[None]:
    """Controllers compare GTP's standard messages letter for letter, so the cause of an error
    goes to stderr."""
    try:
        yield
    except InputError as error:
        explain(error)
        raise InputError(message) from None


def explain(error: InputError) -> None:
    print(f"pyengines: {one_line(str(error))}", file=sys.stderr, flush=True)


class Request(NamedTuple):
    line: str
    #: Set by a later line `# interrupt`.
    interrupted: threading.Event
    #: Set by any later line, or by the end of input.
    followed: threading.Event

    def last_words(self, count: int) -> str:
        """With the spaces between them as they were sent, since a path may have several."""
        starts = [word.start() for word in _WORD.finditer(self.line)]
        return self.line[starts[-count] :] if count else ""


class GtpServer:
    NAME: ClassVar[str] = "pyengines"

    def __init__(self) -> None:
        self.request = Request("", threading.Event(), threading.Event())
        self._quitting = False
        members = (getattr(type(self), name) for name in dir(type(self)))
        self._handlers: dict[str, Any] = {
            name: member for member in members for name in getattr(member, "commands", ())
        }

    def serve(self, output: Output) -> None:
        """Until `quit`, or the end of input."""
        requests: queue.Queue[Request | None] = queue.Queue(1000)
        threading.Thread(target=_read, args=(requests,), daemon=True).start()
        while not self._quitting and (request := requests.get()):
            self.request = request
            self._answer(_WORD.findall(request.line), output)

    def _answer(self, words: list[str], output: Output) -> None:
        number = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
        try:
            if not words or words[0] not in self._handlers:
                raise InputError("line too long" if words == [_TOO_LONG] else "unknown command")
            reply = self._handlers[words[0]](self, words[1:]) or ""
        except InputError as error:
            output.send(f"?{number} {error}", "")
            return
        if isinstance(reply, Iterator):
            output.send(f"={number} ")
            _stream(reply, output)
        else:
            first, *rest = [reply] if isinstance(reply, str) else reply
            output.send(f"={number} {first}", *rest, "")

    @command("protocol_version")
    def protocol_version(self, _: list[str]) -> str:
        return "2"

    @command("name")
    def name(self, _: list[str]) -> str:
        return self.NAME

    @command("version")
    def version(self, _: list[str]) -> str:
        return __version__

    @command("list_commands")
    def list_commands(self, _: list[str]) -> list[str]:
        return sorted(self._handlers)

    @command("known_command")
    def known_command(self, words: list[str]) -> str:
        return str("".join(words[:1]) in self._handlers).lower()

    @command("gogui-interrupt")
    def supports_interrupt(self, _: list[str]) -> None:
        """GoGui sends `# interrupt` only to programs that know this command."""

    @command("quit")
    def quit(self, _: list[str]) -> None:
        self._quitting = True


def _stream(lines: Iterator[str], output: Output) -> None:
    try:
        for line in lines:
            output.send(line)
    except InputError as error:  # too late for a question mark
        explain(error)
    output.send("")


def _read(requests: queue.Queue[Request | None]) -> None:
    interrupted, followed = threading.Event(), threading.Event()

    def take(line: str) -> None:
        nonlocal followed
        followed.set()
        if line:
            followed = threading.Event()
            requests.put(Request(line, interrupted, followed))

    for raw in input_lines(lambda _: take(_TOO_LONG)):
        if raw.strip() == "# interrupt":
            interrupted.set()
            interrupted = threading.Event()
        take(_CONTROLS.sub("", raw).partition("#")[0].strip(" \t"))
    followed.set()
    requests.put(None)
