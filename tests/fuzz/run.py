"""Fuzzes one reader: `python tests/fuzz/run.py TARGET [libFuzzer's flags]`.

A reader may refuse its input with InputError. Any other exception, a crash or a stall is a finding,
which is saved in the current folder; give its path as a flag to run it again.
"""

import os
import sys
import tempfile
import threading
from importlib.machinery import PathFinder
from pathlib import Path

import atheris

# Atheris cannot instrument what an editable install's own finder loads.
sys.meta_path.insert(0, PathFinder)
with atheris.instrument_imports(include=["pyengines"], enable_loader_override=False):
    import dialogues
    import files

TARGETS = dialogues.TARGETS | files.TARGETS


def die(failure):
    threading.__excepthook__(failure)
    os.abort()


def main(name="", *flags):
    if name not in TARGETS:
        sys.exit(f"{__doc__}\nTargets: {' '.join(TARGETS)}")
    target, seeds = TARGETS[name]
    threading.excepthook = die
    dialogues.keep_searches_small()
    findings = f"-artifact_prefix={Path.cwd()}/{name}-"
    inputs = [str(Path(flag).resolve()) for flag in flags if not flag.startswith("-")]
    # libFuzzer ends the process itself, so the caller's TMPDIR is the one to clean up.
    os.chdir(tempfile.mkdtemp(prefix="fuzz-"))
    Path("corpus").mkdir()
    for number, seed in enumerate(seeds):
        Path("corpus", str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())
    options = ["-timeout=20", "-max_len=4096", *(flag for flag in flags if flag.startswith("-"))]
    atheris.Setup([sys.argv[0], findings, *options, *(inputs or ["corpus"])], target)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
