"""What the engine has refused, so that it never answers another question in its place."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from pyengines import InputError


class Refusals:
    """A manager may miss an error, or go on in spite of it. A move from the earlier position, net
    or rules would then pass for the one that it asked for."""

    def __init__(self, rule_options: Iterable[str] = ()) -> None:
        self._decisive = {"Model", *rule_options}
        self._causes: dict[str, str] = {}

    @contextmanager
    def setting(self, subject: str) -> Iterator[None]:
        """An InputError in the block stands until a later block for that subject has none."""
        try:
            yield
        except InputError as error:
            self._causes[subject] = str(error)
            raise
        self.lift(subject)

    def option(self, name: str) -> AbstractContextManager[None]:
        """Other options change only how well the same question is answered."""
        return self.setting(name) if name in self._decisive else nullcontext()

    def lift(self, subject: str) -> None:
        self._causes.pop(subject, None)

    def check(self) -> None:
        """Before a search."""
        for subject, cause in self._causes.items():
            wanted = "board size" if subject == "BoardSize" else subject  # not always an option
            raise InputError(f"no move until a good {wanted} is given: {cause}")
