"""The dialogue of `pyengines play`."""

from __future__ import annotations

import dataclasses
import io
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path

from pyengines import Engine, InputError, Limits, Line
from pyengines._terminal import plain_console
from pyengines.cli import arguments as shared
from pyengines.cli.drawing import board_text, percentages, score_text
from pyengines.games.game import Game
from pyengines.records.board import Outcome, StoneBoard
from pyengines.records.game_file import RECORD_FORMATS, record_text
from pyengines.records.record import Ply, Record, one_line, result_text
from pyengines.storage.files import write_file

Handler = Callable[["TerminalGame", str], None]
_COMMANDS: dict[str, Handler] = {}


def _command(name: str) -> Callable[[Handler], Handler]:
    """The handler's docstring is its line of help."""
    return lambda handler: _COMMANDS.setdefault(name, handler)


class TerminalGame:
    def __init__(
        self,
        game: Game,
        record: Record,
        side: int,
        opponent: Engine,
        limits: Limits,
        flags: list[str],
        own_file: Path | None,
        *,
        threats: bool,
    ) -> None:
        """`flags` set up this opponent again. `own_file` holds this game, and may be saved over."""
        self._flags = flags + ["--threats"] * threats
        self._threats = threats
        self._given_moves = [] if own_file else record.moves
        self._game = game
        self._record = record
        self._board = game.board(record.setup)
        self._side = side
        self._opponent = opponent
        self._limits = limits
        self._console = plain_console()
        self._turned = side == 1
        self._resigned = self._quitting = False
        self._saved_moves = record.moves
        self._own_files = [own_file] if own_file else []

    def run(self) -> None:
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401 (importing it gives `input` line editing)
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        you = self._board.SIDES[self._side]
        if isinstance(self._board, StoneBoard):
            you += f" ({self._board.STONES[self._side].letter})"
        self._say(f"You are {you}, against {self._opponent_name()}. Type a move, or help.")
        if self._threats:
            self._say("x! marks where X would win, o! where O would, and *! where either would.")
        try:
            self._go_on()
            while not self._quitting:
                self._obey(input(self._prompt()).strip().removeprefix("\ufeff"))
        except (EOFError, KeyboardInterrupt):
            self._say("")
        finally:
            self._say_how_to_resume()

    def _prompt(self) -> str:
        return "> " if self._outcome() else f"{self._board.move_label} "

    def _obey(self, line: str) -> None:
        if not sys.stdin.isatty():
            self._say(line[:200])
        name, _, argument = line.partition(" ")
        name = {"?": "help", "exit": "quit", "q": "quit"}.get(name.lower(), name.lower())
        try:
            if name in _COMMANDS:
                _COMMANDS[name](self, argument.strip())
            elif line:
                self._require_game()
                self._play(self._board.read_move(line))
                self._go_on()
        except InputError as error:
            self._say(str(error), "yellow")
        except OSError as error:
            self._say(f"cannot write {error.filename or argument}: {error.strerror}", "yellow")

    def _go_on(self) -> None:
        """Lets the engine move if it is its turn, and shows where that leaves the game."""
        if self._board.side != self._side and not self._outcome():
            if self._console.is_terminal:
                self.board("")
            move = self._best_line(self._opponent).moves[0]
            self._say(f"pyengines plays {self._board.move_label} {self._board.write_move(move)}")
            self._play(move)
        self.board("")
        if outcome := self._outcome():
            self._say(f"{self._board.describe(outcome)}, {result_text(outcome.points)}", "bold")
            self._say("You can save, undo, start a new game, or quit.")

    @_command("undo")
    def undo(self, _: str) -> None:
        """take back your last move"""
        plies = 0 if self._resigned else 2 if self._board.side == self._side else 1
        if len(self._board.moves) < plies:
            raise InputError("you have no move to take back")
        self._resigned = False
        self._take_back(plies)
        self._go_on()

    @_command("hint")
    def hint(self, _: str) -> None:
        """the best move, found at full strength"""
        self._require_game()
        strong = {"Level": 10, "Temperature": 0}
        weakening = ("UCI_", "Opponent")
        options = {n: v for n, v in self._opponent.options.items() if not n.startswith(weakening)}
        with Engine(self._game.name, options | strong) as adviser:
            line = self._best_line(adviser)
        chances = "win {}, draw {}, loss {}".format(*percentages(line))
        self._say(f"Hint: {self._board.write_move(line.moves[0])} ({score_text(line)}; {chances})")

    @_command("moves")
    def moves(self, _: str) -> None:
        """list the legal moves"""
        self._require_game()
        self._say(", ".join(sorted(map(self._board.write_move, self._board.legal_moves()))))

    @_command("history")
    def history(self, _: str) -> None:
        """list the moves so far"""
        start = self._game.board_class()(self._board.start, self._board.variant)
        self._say(start.write_line(self._board.moves) or "No move has been played.")

    @_command("board")
    def board(self, _: str) -> None:
        """show the board again"""
        self._console.print()
        drawn = board_text(self._board, self._console, turned=self._turned, threats=self._threats)
        self._console.print(drawn, end="\n\n")

    @_command("flip")
    def flip(self, _: str) -> None:
        """turn the board round"""
        if not self._board.TURNS_ROUND:
            raise InputError("this board looks the same to both players")
        self._turned = not self._turned
        self.board("")

    @_command("resign")
    def resign(self, _: str) -> None:
        """give the game up"""
        self._require_game()
        self._resigned = True
        self._go_on()

    @_command("save")
    def save(self, name: str) -> None:
        """write the game's record; a file's name may follow"""
        usual = Path(f"{self._game.name}-{date.today()}.{self._board.RECORD_FORMAT}")
        path = shared.path(name.strip("\"'")) if name else None
        path = path or [shared.unused_path(usual), *self._own_files][-1]
        shared.check_writable(path)
        if not path.suffix:
            path = path.with_suffix(usual.suffix)
        if path.suffix.lower()[1:] in set(RECORD_FORMATS) - {usual.suffix[1:]}:
            raise InputError(f"{self._game.name} is saved as {usual.suffix}, not as {path.suffix}")
        if path.exists() and not any(own.resolve() == path.resolve() for own in self._own_files):
            raise InputError(f"{path} already exists; give another name")
        write_file(path, record_text(self._game, self._finished_record()).encode())
        self._own_files.append(path)
        self._saved_moves = self._record.moves
        self._say(f"Saved {path}")

    @_command("new")
    def new(self, _: str) -> None:
        """start again"""
        self._say_how_to_resume()
        self._take_back(len(self._board.moves))
        for move in self._given_moves:
            self._play(move)
        self._resigned, self._own_files = False, []
        self._opponent.new_game()
        self._go_on()

    @_command("help")
    def help(self, _: str) -> None:
        """this list"""
        self._say(f"Type a move, such as {self._board.MOVE_EXAMPLES}; or one of these:")
        for name, handler in _COMMANDS.items():
            self._console.print(f"  {name:8}{handler.__doc__}")

    @_command("quit")
    def quit(self, _: str) -> None:
        """leave"""
        self._quitting = True

    def _play(self, move: str) -> None:
        self._board.play(move)
        self._record.plies.append(Ply(move))

    def _take_back(self, plies: int) -> None:
        for _ in range(plies):
            self._board.undo()
            self._record.plies.pop()

    def _best_line(self, engine: Engine) -> Line:
        start, moves, variant = self._board.setup
        engine.set_position(start, moves, variant=variant)
        with self._console.status("thinking"):
            return engine.search(self._limits).best

    def _outcome(self) -> Outcome | None:
        return Outcome(1 - self._side, "resignation") if self._resigned else self._board.outcome()

    def _require_game(self) -> None:
        if self._outcome():
            raise InputError("the game is over; you can save, undo, start a new game, or quit")

    def _opponent_name(self) -> str:
        options = self._opponent.options
        if options.get("UCI_LimitStrength"):
            return f"pyengines (Elo {options['UCI_Elo']})"
        if options.get("Opponent", "none") != "none":
            return f"pyengines (opponent {options['Opponent']})"
        return f"pyengines (level {options['Level']})"

    def _finished_record(self) -> Record:
        engine, outcome = self._opponent_name(), self._outcome()
        tags = {"Event": "Casual game", "Date": f"{date.today():%Y.%m.%d}"}
        if outcome:
            tags["Termination"] = "resignation" if self._resigned else "normal"
        return dataclasses.replace(
            self._record,
            players=(engine, "Player") if self._side else ("Player", engine),
            points=outcome.points if outcome else None,
            tags=tags,
            properties={},
        )

    def _say_how_to_resume(self) -> None:
        """So that no game is lost by leaving."""
        board = self._board
        if board.moves and board.moves != self._saved_moves:
            start, moves, _ = board.setup
            position = " ".join([*[start, "moves"] * bool(start), *moves])
            command = ["pyengines", "play", self._game.name, "--from", position]
            command += ["--side", board.SIDES[self._side].lower(), *self._flags]
            command += ["--variant", board.variant] * bool(board.variant)
            typed = subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
            self._say(f"This game is not saved. To return to it: {typed}")

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(one_line(text), style=style, soft_wrap=True)
