"""Gomoku over the Gomocup protocol."""

from pyengines import Engine

from ..program import engine_program
from .requests import Requests
from .yixin import YixinBrain


def main() -> None:
    engine = Engine("gomoku")
    about = "A Gomoku engine that speaks the Gomocup protocol on stdin and stdout."
    with engine_program(about, engine.set_option) as output:
        YixinBrain(engine, Requests(), output).serve()
