"""Chess as people write it. The core knows strict SAN, and python-chess the looser forms; the
engine itself never imports this."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import chess

from pyengines import _core
from pyengines.errors import InputError
from pyengines.records.board import (
    NULL_MOVE,
    Board,
    Diagram,
    Piece,
    Point,
    Route,
    Setup,
    check_length,
    encoded,
)

_CHESS960 = ("chess960", "960", "frc", "fischerandom", "fischerrandom")
_STANDARD = ("standard", "chess", "normal", "classical")
#: These leave it to the position.
_UNDECIDED = ("", "?", "fromposition")
_FILES = re.compile("[A-Ha-h]")
_FIGURINES = str.maketrans("♔♕♖♗♘♚♛♜♝♞\u2013\u2014\u00d7:", "KQRBNKQRBN--xx", "♙♟()+#!?")
_NOT_MOVES = re.compile(
    r"\{[^{}]*\}|\b\d+\s*(?:\.+|…)|\.\.+|1-0|0-1|1/2-1/2|\*|,|\bstartpos\b|\bmoves\b", re.IGNORECASE
)


def _piece(piece: chess.Piece) -> Piece:
    return Piece(int(not piece.color), piece.symbol(), piece.unicode_symbol())


class ChessBoard(Board):
    GAME = "chess"
    SIDES = ("White", "Black")
    RECORD_FORMAT = "pgn"
    PROTOCOL = "uci"
    MOVE_EXAMPLES = "e4, Nf3, g1f3 or O-O"
    TURNS_ROUND = True
    PIECES = tuple(_piece(chess.Piece.from_symbol(letter)) for letter in "KQRBNPkqrbnp")

    def __init__(self, start: str = "", variant: str = "") -> None:
        super().__init__(start, _variant_of(start, self.read_variant(variant)))
        rights = "".join(start.split()[2:3])
        if self.variant and not variant and len(rights) == 1 and not _FILES.search(rights):
            self.notes.append(f"taken for Chess960, since only that allows the right {rights!r}")
        if self.start == chess.STARTING_FEN:
            self.start = ""
        #: The core has no null move, so each one starts a board. These are the boards before.
        self._before_nulls: list[_core.Board] = []
        self._lagging_board: chess.Board | None = None

    @property
    def _board(self) -> chess.Board:
        """It is slow, so it catches up only when it is needed, which most games never do."""
        board = self._lagging_board = self._lagging_board or self._start_board()
        for move in self.moves[len(board.move_stack) :]:
            board.push(chess.Move.from_uci(move))
        return board

    @cached_property
    def _first_ply(self) -> int:
        """Twice the start's move number, and one more if Black is to move."""
        _, side, *_, number = (self.start or chess.STARTING_FEN).split()
        return 2 * int(number) + (side == "b")

    def _start_board(self) -> chess.Board:
        return chess.Board(self.start or chess.STARTING_FEN, chess960=bool(self.variant))

    @cached_property
    def engine_start(self) -> str:
        """In Chess960, with the rooks' files as the castling rights."""
        return self._start_board().shredder_fen() if self.variant else self.start

    @classmethod
    def read_variant(cls, name: str) -> str:
        """`chess960`, `standard`, or empty for whichever the position is."""
        plain = re.sub(r"[\s_-]", "", name).lower()
        if plain not in _CHESS960 + _STANDARD + _UNDECIDED:
            raise InputError(f"the variant {name[:100]!r} is not supported; only chess960 is")
        return "chess960" if plain in _CHESS960 else "standard" if plain in _STANDARD else ""

    @classmethod
    def reads(cls, record_format: str) -> bool:
        return record_format in ("pgn", "epd")

    @classmethod
    def usual_start(cls, variant: str, seed: int) -> Self:
        shuffles = variant == "chess960"
        return cls(chess.Board.from_chess960_pos(seed % 960).fen() if shuffles else "", variant)

    @classmethod
    def of_start(cls, text: str) -> Self:
        return cls(text)

    @classmethod
    def read_position(cls, text: str, variant: str = "") -> Self:
        """A FEN or an EPD line, a list of moves, or a FEN and then `moves` and a list."""
        text = re.sub(r"(?i)^\s*(position\s+)?(fen\s+)?", "", text)
        fen, moves = "", text
        if re.match(r"[^\s/]+/[^\s/]+/", text):
            fen, *rest = re.split(r'(?i)\smoves\b(?![^"]*")', text, maxsplit=1)
            fen, moves = _plain_fen(fen), "".join(rest)
        return cls(fen, variant).read_moves(moves)

    def read_moves(self, text: str) -> Self:
        for word in _NOT_MOVES.sub(" ", text).split():
            self.play(self.read_move(word))
        return self

    @property
    def setup(self) -> Setup:
        """From after the last null move, if there is one."""
        if not self._before_nulls:
            return super().setup
        start = self._core.copy()
        plies = len(start.rewind())
        return Setup(start.text(), tuple(self.moves[len(self.moves) - plies :]), self.variant)

    def obeys(self, variant: str) -> bool:
        return variant in ("", self.variant or "standard")

    def play(self, move: str) -> None:
        if move == NULL_MOVE:
            self._play_null()
        else:
            super().play(move)

    def _play_null(self) -> None:
        check_length(len(self.moves) + 1)
        if self._board.is_check():
            raise InputError("a null move cannot answer a check")
        self.moves.append(NULL_MOVE)
        self._before_nulls.append(self._core)
        self._core, _ = _parse(self._board.fen(), self.variant)

    def undo(self) -> str:
        if self.moves[-1:] == [NULL_MOVE]:
            move, self._core = self.moves.pop(), self._before_nulls.pop()
        else:
            move = super().undo()
        if self._lagging_board and len(self._lagging_board.move_stack) > len(self.moves):
            self._lagging_board.pop()
        return move

    def position(self) -> chess.Board:
        """For reading only."""
        return self._board

    def can_win(self, side: int) -> bool:
        return not self._board.has_insufficient_material(side == 0)

    @property
    def made_progress(self) -> bool:
        return self._halfmove_clock == 0

    @property
    def _halfmove_clock(self) -> int:
        return int(self.position_text.split()[4])

    def read_move(self, text: str) -> str:
        """SAN or squares, in either case."""
        if move := _core.chess.read_san(self._core, encoded(text)):
            return move
        plain = re.sub(r"^\s*\d+\s*\.+|\s|e\.?p\.?$", "", text[:100].translate(_FIGURINES))
        readings = _readings(plain)
        moves: list[chess.Move] = []
        for reading in readings:
            try:
                moves += filter(None, [self._board.parse_san(reading)])
            except chess.AmbiguousMoveError:
                names = sorted(map(self.write_move, self.legal_moves()))
                alike = [name for name in names if name[0] == reading[0] and reading[-2:] in name]
                raise InputError(f"{text!r} is ambiguous: write {' or '.join(alike)}") from None
            except ValueError:
                continue
            if moves and not plain.isupper():
                break
        if len(set(moves)) > 1:
            raise InputError(f"{text!r} is ambiguous: write {' or '.join(readings)}")
        if moves:
            return self._board.uci(moves[0])
        if self._is_legal(f"{readings[0]}=Q"):
            raise InputError(f"{text!r} needs the new piece, as in {readings[0]}=Q")
        if re.fullmatch(chess.SAN_REGEX, readings[0]) or readings[0].startswith("O-O"):
            raise InputError(f"{text!r} is not legal for {self.SIDES[self.side]} here")
        raise InputError(f"{text[:100]!r} is not a move; write one like {self.MOVE_EXAMPLES}")

    def write_move(self, move: str) -> str:
        if move == NULL_MOVE:
            return "--"
        return _core.chess.san(self._core, self._core.parse_move(move))

    @property
    def move_label(self) -> str:
        return f"{(self._first_ply + len(self.moves)) // 2}{'...' if self.side else '.'}"

    def write_line(self, moves: Sequence[str]) -> str:
        return self._board.variation_san(map(chess.Move.from_uci, moves))

    def diagram(self) -> Diagram:
        pieces = {_point(at): _piece(piece) for at, piece in self._board.piece_map().items()}
        last = filter(None, self._board.move_stack[-1:])
        marked = [_point(square) for move in last for square in (move.from_square, move.to_square)]
        return Diagram("abcdefgh", "87654321", pieces, marked)

    def routes(self, move: str) -> list[Route]:
        """The king castles onto its rook too; in Chess960, only so."""
        made = chess.Move.from_uci(move)
        origin, (column, row) = _point(made.from_square), _point(made.to_square)
        routes = [Route(origin, (column, row))]
        if not self.variant and self._board.is_castling(made):
            routes.append(Route(origin, (7 if column > origin[0] else 0, row)))
        return routes

    def decisive_points(self) -> list[Point]:
        king = self._board.king(self._board.turn)
        return [_point(king)] if king is not None and self._board.is_check() else []

    def arranged(self, pieces: Mapping[Point, Piece], side: int) -> Self:
        """A king and a rook on their usual squares may castle."""
        board = chess.Board(None)
        for (column, row), piece in pieces.items():
            board.set_piece_at(chess.square(column, 7 - row), chess.Piece.from_symbol(piece.letter))
        board.turn, board.castling_rights = side == 0, chess.BB_CORNERS
        return type(self)(board.fen(), self.variant)

    def _is_legal(self, san: str) -> bool:
        try:
            return bool(self._board.parse_san(san))
        except ValueError:
            return False

    def _ending(self, winner: int | None) -> str:
        if winner is not None:
            return "checkmate"
        if not self.legal_moves():
            return "stalemate"
        if self._halfmove_clock >= 100:
            return "the fifty-move rule"
        without_history, _ = _parse(self.position_text, self.variant)
        return "repetition" if without_history.result() is None else "insufficient material"


def _variant_of(fen: str, named: str) -> str:
    """The one place that tells Chess960 from ordinary chess, whose variant is empty.

    Unless it is named, a position is Chess960 if its castling rights are files (Shredder-FEN), or
    are all possible in Chess960 and not otherwise (X-FEN). Any other impossible right is stale.
    """
    rights = "".join(fen.split()[2:3])
    if named == "chess960" or rights in ("", "-"):
        return "" if named == "standard" else named
    ordinary, notes = _parse(fen, "")
    if named == "standard":
        if _FILES.search(ordinary.text().split()[2]):
            raise InputError(f"the castling rights {rights[:20]!r} are for chess960, not standard")
        return ""
    if _FILES.search(rights):
        return "chess960"
    return "chess960" if len(_parse(fen, "chess960")[1]) < len(notes) else ""


def _parse(fen: str, variant: str) -> tuple[_core.Board, list[str]]:
    return _core.games["chess"].parse(encoded(fen), variant)


def _readings(move: str) -> list[str]:
    """The SAN that a move may stand for. Text in one case does not say whether b is a bishop."""
    lower = move.lower()
    if re.fullmatch(r"[o0](-?[o0]){1,2}", lower):
        return ["-".join("O" * len(lower.replace("-", "")))]
    lower = lower.removeprefix("p")
    if re.fullmatch(r"[a-h][1-8][-x]?[a-h][1-8]=?[nbrq]?", lower):
        return [lower.capitalize()] * (move[0] == "B" and not move.isupper()) + [lower]
    if lower[:1] != "b":
        return [lower.capitalize() if lower[:1] in "nrqk" else lower]
    if move[0] == "B" and not move.isupper():
        return [lower.capitalize()]
    return [lower, lower.capitalize()]


def _plain_fen(text: str) -> str:
    """Drops EPD's operations, after taking the move counters from them."""
    fields = re.split(r'[;#"]', re.sub("[\u2013\u2014]", "-", text), maxsplit=1)[0].split()[:6]
    fields[1:2] = [side.lower() for side in fields[1:2]]
    if len(fields) > 4 and not fields[4].lstrip("-").isdigit():
        counters = {
            name.lower(): count
            for name, count in re.findall(r"(?i)\b(hmvc|fmvn)\s+(\d+)\s*(?:;|$)", text)
        }
        fields[4:] = [counters.get("hmvc", "0"), counters.get("fmvn", "1")]
    return " ".join(fields)


def _point(square: int) -> Point:
    return chess.square_file(square), 7 - chess.square_rank(square)


BOARD = ChessBoard
