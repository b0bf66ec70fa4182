"""Gomoku over the Gomocup protocol."""

from pyengines import Engine
from pyengines.protocols.gomocup.brain import Brain
from pyengines.protocols.gomocup.requests import Requests
from pyengines.protocols.program import engine_program


def main() -> None:
    engine = Engine("gomoku")
    about = "A Gomoku engine that speaks the Gomocup protocol on stdin and stdout."
    with engine_program(about, engine.set_option) as output:
        Brain(engine, Requests(), output).serve()
