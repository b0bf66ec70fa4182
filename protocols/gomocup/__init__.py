"""Gomoku over the Gomocup protocol."""

import os
import signal

from pyengines import Engine
from pyengines.protocols.arguments import apply_arguments
from pyengines.protocols.gomocup.brain import Brain
from pyengines.protocols.gomocup.requests import Requests
from pyengines.protocols.pipes import Output


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    engine = Engine("gomoku")
    about = "A Gomoku engine that speaks the Gomocup protocol on stdin and stdout."
    apply_arguments(about, engine.set_option)
    Brain(engine, Requests(), Output()).serve()
    os._exit(0)  # the reading thread still holds stdin
