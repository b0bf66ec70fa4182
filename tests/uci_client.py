from engine_pipe import EnginePipe


class UciClient(EnginePipe):
    def __init__(self, *arguments, **popen):
        super().__init__("pyengines-uci", *arguments, **popen)

    def sync(self, commands=""):
        """What the engine says before it answers an `isready` sent after `commands`."""
        self.send(commands + "; isready")
        return self.until("readyok")[:-1]

    def go(self, commands):
        self.send(commands)
        return Reply(self.until("bestmove"))

    def moves(self):
        self.send("go perft 1")
        *lines, total = self.until("Nodes searched: ")
        assert total == f"Nodes searched: {len(lines)}"
        return {line.removesuffix(": 1") for line in lines}


class Reply:
    def __init__(self, lines):
        self.lines = lines
        self.bestmove = lines[-1]
        self.move = self.bestmove.split()[1]
        self.info = lines[-2]
        self.pv = self.info.partition(" pv ")[2].split()
        assert self.info.startswith("info depth")
        self.score = " ".join(self.info.partition(" score ")[2].split()[:2])

    def number(self, name):
        words = self.info.split()
        return int(words[words.index(name) + 1])
