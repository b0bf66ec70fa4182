"""Gomoku over the Gomocup protocol."""

from pyengines import Engine

from ..program import engine_program
from .brain import Brain
from .requests import Requests


def main() -> None:
    engine = Engine("gomoku")
    about = "A Gomoku engine that speaks the Gomocup protocol on stdin and stdout."
    with engine_program(about, engine.set_option) as output:
        Brain(engine, Requests(), output).serve()
