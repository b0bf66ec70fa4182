"""Uses a build that has docs/tictactoe added to it: `python tests/added_game.py`."""

import os
import tempfile
from pathlib import Path

from installed import faults, program, report, run

from pyengines import Engine, Limits


def check_both_searches():
    """By the usual theory, only the centre holds against a corner."""
    for method in ("alphabeta", "mcts"):
        with Engine("tictactoe", {"Search": method}) as engine:
            analysis = engine.search(Limits(nodes=20_000), "x../.../...")
            assert (analysis.method, analysis.move) == (method, "b2")


def check_commands(folder):
    assert report("analyse", "tictactoe", "a1 b1 a2 b2", "--nodes", 100)["move"] == "a3"
    played = run("pyengines", "play", "tictactoe", "--from", "a1 b1 a2 b2", typed="a3\nquit\n")
    assert "three in a row" in played
    engine = [f"cmd={program('pyengines-tictactoe')}", "st=60", "option.Nodes=2000"]
    assert faults(folder / "match", "tictactoe", engine, engine) == [{}, {}]
    reviewed = report("review", folder / "match" / "games.sgf", "--nodes", 100)["out"]
    assert Path(reviewed).read_text().count("RU[Tictactoe]") == 2


def check_training(folder):
    flags = "--generations 1 --min-positions 2000 --playouts 8 --gate-pairs 2 --gate-playouts 8"
    summary = report("train", "tictactoe", "--out", folder / "run", *flags.split())
    with Engine("tictactoe", {"Model": summary["best"]}) as engine:
        assert engine.search(Limits(nodes=100), "xx./oo./...").move == "c3"


def check_window(folder):
    os.environ |= {"XDG_DATA_HOME": str(folder), "XDG_CONFIG_HOME": str(folder)}
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from desk import Desk
    from PySide6.QtWidgets import QApplication

    app, desk = QApplication([]), Desk("tictactoe")
    desk.wait_until(lambda: desk.page.contest.awaits_person)
    desk.click((0, 0))
    desk.wait_until(lambda: len(desk.page.contest.board.moves) == 2)
    assert desk.page.contest.board.moves[0] == "a3"
    desk.window.close()
    app.shutdown()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_both_searches()
        check_commands(Path(scratch))
        check_training(Path(scratch))
        check_window(Path(scratch))
    print("The added game is played, matched, trained and shown.")
