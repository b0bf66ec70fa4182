"""A bare pipe to a real engine program, for what a polite client would never send."""

import os
import queue
import shutil
import subprocess
import sysconfig
import threading

#: Only a hang takes this long; no test asserts a speed.
PATIENCE = 120


def program(name):
    return shutil.which(name, path=sysconfig.get_path("scripts"))


class EnginePipe:
    def __init__(self, name, *arguments, **popen):
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
        self.process = subprocess.Popen(
            [program(name), *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            **popen,
        )
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self._lines.put(line.decode().removesuffix("\n"))
        self._lines.put(None)

    def send(self, commands):
        """Writes them all at once. In text, "; " separates lines."""
        if isinstance(commands, str):
            commands = (commands.replace("; ", "\n") + "\n").encode()
        self.process.stdin.write(commands)
        self.process.stdin.flush()

    def line(self):
        """None once the engine has exited."""
        return self._lines.get(timeout=PATIENCE)

    def until(self, prefix):
        """The lines up to and including the first that starts with `prefix`."""
        lines = []
        while not lines or not lines[-1].startswith(prefix):
            lines.append(self.line())
            assert lines[-1] is not None, f"the engine exited after {lines}"
        return lines

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
