"""Chess over the Universal Chess Interface."""

import os
import signal

from pyengines.protocols.arguments import apply_arguments
from pyengines.protocols.pipes import Output, input_lines
from pyengines.protocols.uci.commands import Commands
from pyengines.protocols.uci.dispatcher import Dispatcher


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    commands = Commands()
    apply_arguments("A chess engine that speaks UCI on stdin and stdout.", commands.set_option)
    commands.connect(Output())
    lines = (part for line in input_lines(commands.inform) for part in line.split("\r"))
    Dispatcher(commands).serve(lines)
    # Nothing is left to flush, and shutting TensorFlow down could keep a manager waiting.
    os._exit(0)
