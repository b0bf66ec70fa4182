"""The ways in which an engine loses a game other than on the board."""

from enum import StrEnum


class Fault(StrEnum):
    CRASH = "crash"
    STALL = "stall"
    ILLEGAL_MOVE = "illegal move"
    FLOOD = "flood"
    TIME = "time"

    @property
    def termination(self) -> str:
        """For the record's Termination tag, in cutechess's words where it has them."""
        return {
            Fault.CRASH: "abandoned",
            Fault.STALL: "stalled connection",
            Fault.ILLEGAL_MOVE: "illegal move",
            Fault.FLOOD: "output flood",
            Fault.TIME: "time forfeit",
        }[self]


class ForfeitError(Exception):
    """`deed` follows the engine's name in a sentence."""

    def __init__(self, fault: Fault, deed: str) -> None:
        super().__init__(deed)
        self.fault = fault


class EngineGoneError(Exception):
    """An engine no longer starts, or has become another. Its games would measure nothing."""


class CancelledError(Exception):
    """The match is ending, and the game under way does not count."""
