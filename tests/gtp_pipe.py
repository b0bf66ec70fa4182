"""Talks to a GTP engine."""

from engine_pipe import EnginePipe


class GtpPipe(EnginePipe):
    def reply(self):
        lines = []
        while line := self.line():
            lines.append(line.rstrip())
        assert line == "", "the engine exited"
        return "\n".join(lines)

    def ask(self, commands):
        """The reply to the last command. The others must succeed."""
        self.send(commands)
        *earlier, last = [self.reply() for _ in commands.split("; ")]
        assert all(reply.startswith("=") for reply in earlier), earlier
        return last
