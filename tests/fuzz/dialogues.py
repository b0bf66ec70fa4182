"""Fuzz targets that feed a protocol's own loop, from standard input to its replies."""

import os
import re
import threading
from pathlib import Path

from pyengines.protocols.gomocup.brain import Brain
from pyengines.protocols.gomocup.requests import Requests
from pyengines.protocols.gtp.player import Player
from pyengines.protocols.hatetris import Runner
from pyengines.protocols.pipes import input_lines
from pyengines.protocols.uci.commands import Commands
from pyengines.protocols.uci.dispatcher import Dispatcher

from pyengines import Engine
from pyengines.engine.options import Option
from pyengines.games import GAMES

#: These would read files that are not the fuzzer's, load TensorFlow, or cut the dialogue short.
AVOIDED = re.compile(rb"(?i)(model|loadsgf).*[/~]|alpha4|quit|\bend\b")
CEILINGS = {"Hash": 1, "Threads": 2, "MoveTime": 2}


def keep_searches_small():
    """Once a command has been read and checked, its cost is cut."""
    parse, limits, perft = Option.parse, Engine._core_limits, Engine._perft

    def parse_small(option, value):
        parsed = parse(option, value)
        return min(parsed, CEILINGS[option.name]) if option.name in CEILINGS else parsed

    def small_limits(engine, given):
        core = limits(engine, given)
        core.nodes, core.infinite, core.ponder = min(core.nodes, 12), False, False
        core.time.move_time = min(core.time.move_time or 0.005, 0.005)
        return core

    Option.parse, Engine._core_limits = parse_small, small_limits
    Engine._perft = lambda engine, depth, cancel: perft(engine, min(depth, 2), cancel)
    os._exit = lambda _: os.abort()  # how an engine ends after a bug


class Transcript(list):
    def send(self, *lines):
        self.extend(lines)


def dialogue(last_request, last_reply):
    """Whatever came before it, the last request gets its reply."""

    def decorate(serve):
        def target(data):
            if AVOIDED.search(
                data.translate(None, bytes(range(10)) + bytes(range(11, 32)) + b"\x7f")
            ):
                return
            Path("input").write_bytes(data + b"\n" + last_request + b"\n")
            with Path("input").open("rb") as file:
                os.dup2(file.fileno(), 0)
            serve(replies := Transcript())
            for thread in threading.enumerate():
                if thread is not threading.current_thread():
                    thread.join()
            assert any(map(re.compile(last_reply).match, replies)), replies

        return target

    return decorate


@dialogue(b"isready", "readyok")
def uci(replies):
    commands = Commands()
    commands.set_option("Hash", "1")
    commands.connect(replies)
    dispatcher = Dispatcher(commands)
    dispatcher.serve(input_lines(dispatcher.refuse_overlong))


def gtp(new_server, *small):
    @dialogue(b"987654 protocol_version", "=987654 2")
    def serve(replies):
        server = new_server()
        for name in small:
            server.set_option(name, "1")
        server.serve(replies)
        answers = "\n".join(replies).removesuffix("\n").split("\n\n")
        assert all(answer.startswith(("=", "?")) for answer in answers), replies

    return serve


@dialogue(b"DONE\nABOUT", "name=")
def gomocup(replies):
    Brain(Engine("gomoku", {"Hash": 1}), Requests(), replies).serve()


UCI = [
    "uci\nsetoption name MultiPV value 3\nsetoption name UCI_ShowWDL value true\nucinewgame\n"
    "position startpos moves e2e4 e7e5\ngo wtime 100 btime 100 winc 1 binc 1 movestogo 2",
    "setoption name UCI_Chess960 value true\nsetoption name Threads value 2\n"
    "position fen rk5r/pP6/8/3pP3/8/8/8/RK5R w HAha d6 0 1 moves b1a1\ngo perft 2\ngo mate 2",
    "setoption name Level value 2\nsetoption name Model value builtin\n"
    "position fen 7k/8/5KQ1/8/8/8/8/8 w - - 99 80\n"
    "go ponder nodes 5 depth 2 movetime 9 searchmoves g6g7\nponderhit\ngo infinite\nstop",
]
GTP = [
    "1 boardsize 7\nclear_board\nkomi 0\nplay b D1\ngenmove w\nundo\nshowboard\nfinal_score",
    "time_settings 1 1 2\ntime_left b 1 0\nkata-time_settings fischer 1 0.1\nlz-analyze b 1\n"
    "kata-genmove_analyze b interval 1 maxmoves 2\n# interrupt\nloadsgf input 2",
    "pyengines-param Level 3\npyengines-param\ngogui-rules_board_size\ngogui-rules_board\n"
    "gogui-rules_legal_moves\ngogui-rules_side_to_move\ngogui-rules_final_result\nplay b pass",
    "rectangular_boardsize 7 6\n" + "genmove b\ngenmove w\n" * 8,
]
GOMOKU = [
    "pyengines-param Rule renju\nboardsize 5\n" + "genmove b\ngenmove w\n" * 13,
    "boardsize 22\npyengines-param RunLength 3\nplay b W22\ngenmove w\npyengines-param Rule exact",
]
GOMOCUP = [
    "START 15\nINFO timeout_turn 5\nINFO timeout_match 99\nINFO time_left 50\nINFO rule 4\n"
    "INFO max_memory 70000000\nBEGIN\nTURN 0,14\nTAKEBACK 0,14\nRESTART",
    "RECTSTART 5,5\nINFO max_node 3\nINFO max_depth 2\nINFO thread_num 2\nINFO RunLength 4\n"
    "BOARD\n1,1,1\n2,2,2\n1,2,1\n3,3,2\n1,3,1\n4,4,2\nDONE",
    "START 20\nINFO timeout_turn 2\nSWAP2BOARD\n7,7\n8,7\n9,9\nDONE\nSWAP2BOARD\nDONE",
]
HATETRIS = [
    "next_piece\nplacements T\nplay 3\ngenmove 1\nundo\nreplay\nscore\nshowboard\ngame_over",
    "pyengines-param WellWidth 4\npyengines-param WellHeight 6\nset_well 0 0 0 0 1 7\n"
    "play LDDD\npyengines-param LoopPrevention false\nload_replay 56AA AAAA\nget_well",
]
TARGETS = {
    "uci": (uci, UCI),
    "connect4": (gtp(lambda: Player(GAMES["connect4"]), "Hash"), GTP),
    "gomoku": (gtp(lambda: Player(GAMES["gomoku"]), "Hash"), GTP + GOMOKU),
    "gomocup": (gomocup, GOMOCUP),
    "hatetris": (gtp(Runner, "MoveTime"), HATETRIS),
}
