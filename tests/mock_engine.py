"""A quick engine for the match runner's tests, with every way of misbehaving.

It plays chess over UCI or xboard, and Connect4 over GTP or Gomocup, whose rules it keeps by itself.
"""

import argparse
import os
import random
import re
import signal
import sys
import time

parser = argparse.ArgumentParser()
parser.add_argument("protocol", choices=("uci", "xboard", "gtp", "gomocup"))
parser.add_argument("--fault", default="")
parser.add_argument("--after", type=int, default=2, help="good moves in each game before it")
parser.add_argument("--score", default="cp 0")
parser.add_argument("--delay", type=float, default=0)
parser.add_argument("--style", choices=("first", "random"), default="first")
parser.add_argument("--log", help="a file for its process ids and all that it hears")
parser.add_argument("--extended", action="store_true", help="with KataGo's commands")
parser.add_argument("--needs", help="a file without which it does not start")
parser.add_argument("--plain", action="store_true", help="without Chess960, or xboard's features")
parser.add_argument("--suggest", action="store_true", help="asks the manager before each move")
parser.add_argument(
    "--ending", default="\n", type=lambda name: {"cr": "\r", "crlf": "\r\n"}.get(name, name)
)
arguments = parser.parse_args()
moves_made = 0


def log(text):
    if arguments.log:
        with open(arguments.log, "a") as file:  # noqa: PTH123
            print(text, file=file)


def say(text):
    print(text.replace("\n", arguments.ending), end=arguments.ending, flush=True)


def lines():
    for line in sys.stdin:
        log(line.rstrip())
        assert arguments.protocol != "gomocup" or line.endswith("\r\n")
        if words := line.split():
            yield words


def choose(moves):
    return moves[0] if arguments.style == "first" else random.choice(moves)


def misbehave():
    """Returns whether the move is to be an illegal one."""
    global moves_made
    time.sleep(arguments.delay)
    moves_made += 1
    fault = arguments.fault if moves_made > arguments.after else ""
    if fault == "exit":
        sys.exit("out of cheese")
    if fault == "segfault":
        os.kill(os.getpid(), signal.SIGSEGV)
    if fault == "close":
        os.close(1)
    if fault in ("stall", "close"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        time.sleep(600)
    if fault == "slow":
        time.sleep(1.5)
    if fault == "noise":
        os.write(1, b"\xff\xfe\0 not a command\r\n\n")
        os.write(2, b"x" * 200_000)
    floods = {"flood": (1, b"info string spam\n"), "line": (1, b"x"), "errors": (2, b"oops\n")}
    while fault in floods:
        os.write(floods[fault][0], floods[fault][1] * 4096)
    return fault == "illegal"


def uci():
    import chess

    global moves_made
    board, played, chess960 = chess.Board(), [], False
    for command, *words in lines():
        if command == "uci":
            say("id name Mock\noption name Move Time type spin default 1 min 1 max 9")
            say(
                "option name UCI_Chess960 type check default false\n" * (not arguments.plain)
                + "uciok"
            )
        elif command == "isready":
            say("readyok")
        elif command == "setoption" and words[1] == "UCI_Chess960":
            chess960 = words[3] == "true"
        elif command == "ucinewgame":
            if arguments.fault == "between" and moves_made:
                sys.exit(1)
            moves_made, played = 0, None
        elif command == "position":
            setup, _, moves = " ".join(words).partition(" moves ")
            if played is None:
                fen = chess.STARTING_FEN if setup == "startpos" else setup.removeprefix("fen ")
                board, played = chess.Board(fen, chess960=chess960), []
            for move in moves.split()[len(played) :]:
                played.append(board.push_uci(move))
        elif command == "go":
            move = "a1h7\x1b[2J}" if misbehave() else choose(sorted(map(str, board.legal_moves)))
            answer = f"bestmove {move}\n" * (2 if arguments.fault == "twice" else 1)
            for score in arguments.score.split(","):
                say(f"info depth 3 score {score} nodes 42 pv {move}")
            say(answer.strip())
        elif command == "quit" and arguments.fault != "stay":
            return


def xboard():
    import chess

    board, side, editing = chess.Board(), None, None
    for command, *words in lines():
        command, words = (words[0], []) if command == "usermove" else (command, words)
        if editing is not None:
            if command in ("c", "."):
                editing = not editing if command == "c" else None
            elif command != "#":
                piece = chess.Piece.from_symbol(command[0] if editing else command[0].lower())
                board.set_piece_at(chess.parse_square(command[1:]), piece)
        elif command == "protover" and not arguments.plain:
            say('feature myname="Mock X" ping=1 variants="normal,fischerandom"')
            say('feature option="Style -spin 1 1 9" memory=1 setboard=1 usermove=1 done=1')
        elif command == "ping":
            say(f"pong {words[0]}")
        elif command in ("new", "variant"):
            board, side = chess.Board(chess960=command == "variant"), chess.BLACK
        elif command == "setboard":
            board.set_fen(" ".join(words))
        elif command == "edit":
            editing, turn = True, board.turn
            board.clear()
            board.turn = turn
        elif command in ("force", "go"):
            side = board.turn if command == "go" else None
        elif re.fullmatch("[a-h][1-8][a-h][1-8].?|O-O.*", command):
            board.push_san(command)
        elif command == "quit":
            return
        if (
            side == board.turn
            and (command == "go" or board.move_stack)
            and not board.is_game_over()
        ):
            move = choose(sorted(board.legal_moves, key=str))
            text = board.san(move) if board.is_castling(move) else move.uci()
            board.push(move)
            say(f"4 -31 0 99 {text}\n5 -900 0 99 {text}?")
            say(f"1. ... {text}" if arguments.plain else f"move {text}")


class Grid:
    def __init__(self):
        global moves_made
        self.heights, moves_made = [0] * 7, 0

    def drop(self, column, row):
        assert self.heights[column] == row
        self.heights[column] += 1

    def move(self):
        """A column, and a row from the bottom."""
        if misbehave():
            return 3, 5 if self.heights[3] < 5 else 0
        column = choose([column for column in range(7) if self.heights[column] < 6])
        self.drop(column, self.heights[column])
        return column, self.heights[column] - 1


def gtp():
    grid, known = Grid(), "name boardsize clear_board play genmove time_settings time_left quit"
    known += " kata-set-param kata-time_settings lz-genmove_analyze" * arguments.extended
    for command, *words in lines():
        reply = {"name": "Mock GTP", "list_commands": known.replace(" ", "\n")}.get(command, "")
        if command.startswith("#"):
            continue
        if command not in [*known.split(), "list_commands"] or words[:2] == ["7", "6"]:
            say("? unknown command\n")
            continue
        if command == "clear_board":
            grid = Grid()
        elif command == "play":
            grid.drop("ABCDEFG".index(words[1][0]), int(words[1][1]) - 1)
        elif "genmove" in command:
            column, row = grid.move()
            reply = "resign" if arguments.fault == "resign" else f"{'abcdefg'[column]}{row + 1}"
            if command != "genmove":
                reply = f"\ninfo move {reply} visits 9 winrate 7500 order 0\nplay {reply}"
        say(f"= {reply}\r\n\r")
        if command == "quit":
            return


def gomocup():
    """Like some real ones, it never answers ABOUT."""
    grid = Grid()
    for command, *words in lines():
        if command == "RECTSTART" and words == ["7,6"]:
            grid = Grid()
            say("OK")
        if command == "TURN" or "," in command:
            x, y, *_ = map(int, [command, *words][-1].split(","))
            grid.drop(x, 5 - y)
        if command in ("TURN", "BEGIN", "DONE"):
            column, row = grid.move()
            say(f"MESSAGE Depth 4-9 | Eval -35\n{'SUGGEST ' * arguments.suggest}{column},{5 - row}")
        if command == "PLAY":
            say(words[0])
        if command == "END":
            return


sys.stdin.reconfigure(newline="")
log(f"process {os.getpid()}")
if arguments.needs:
    os.stat(arguments.needs)  # noqa: PTH116
if arguments.fault == "mute":
    time.sleep(600)
if arguments.fault == "stay" and os.fork() == 0:  # a daemon, out of reach of its process group
    os.setsid()
    if os.fork() == 0:
        log(f"process {os.getpid()}")
        time.sleep(600)
    os._exit(0)
globals()[arguments.protocol]()
if arguments.fault == "stay":
    time.sleep(600)
