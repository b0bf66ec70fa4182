"""A manager's end of Gomocup's pipe."""

import re

import gomoku_rules as rules
from engine_pipe import EnginePipe

MOVE = re.compile("[0-9]+,[0-9]+")
#: Only a limit that is obeyed lets a test with this end.
ENDLESS = "INFO timeout_turn 3600000"


class BrainPipe(EnginePipe):
    def ask(self, commands):
        self.send(commands)
        return self.reply()

    def reply(self):
        while (line := self.line()).startswith(("MESSAGE", "DEBUG")):
            pass
        return line

    def move(self, commands):
        reply = self.ask(commands)
        assert MOVE.fullmatch(reply)
        return reply

    def refuses(self, commands):
        return self.ask(commands).startswith("ERROR ")


def board(moves, command="BOARD"):
    moves = rules.split(moves)
    stones = [(*rules.point(move), 1 + (ply + len(moves)) % 2) for ply, move in enumerate(moves)]
    return "; ".join([command, *(f"{x},{y},{owner}" for x, y, owner in stones), "DONE"])
