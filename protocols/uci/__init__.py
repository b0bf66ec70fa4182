"""Chess over the Universal Chess Interface."""

from ..pipes import input_lines
from ..program import engine_program
from .commands import Commands
from .dispatcher import Dispatcher


def main() -> None:
    commands = Commands()
    about = "A chess engine that speaks UCI on stdin and stdout."
    with engine_program(about, commands.set_option, commands.bench_lines) as output:
        commands.connect(output)
        dispatcher = Dispatcher(commands)
        lines = input_lines(dispatcher.refuse_overlong)
        dispatcher.serve(part for line in lines for part in line.split("\r"))
