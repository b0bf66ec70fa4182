"""A match by `pyengines match`, as one line."""

import json
import subprocess
import tempfile

from peers import find


def match(game: str, first: list[str], second: list[str], *flags: str) -> str:
    command = [find("pyengines"), "match", game, "--engine", *first, "--engine", *second, *flags]
    if game == "chess":
        command += ["--resign", "movecount=5", "score=500", "twosided"]
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([*command, "--out", folder, "--json"], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    report = json.loads(done.stdout)
    result = report["pairings"][0]
    faults = "".join(
        f", {count} forfeits by {engine['name']} ({kind})"
        for engine in report["engines"]
        for kind, count in engine["faults"].items()
        if count
    )
    score = f"{result['score']:.1%}, {result['elo']:+.0f} ± {result['elo_margin']:.0f} Elo"
    return score + faults
