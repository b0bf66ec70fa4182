"""The text of what the engine says."""

from pyengines import Analysis, Line
from pyengines.engine.analysis import rounded_chances
from pyengines.engine.options import Option, OptionValue

EMPTY = "<empty>"


class Button(Option):
    """An option that has no value, and acts when it is set."""


def option_line(option: Option, value: OptionValue) -> str:
    if isinstance(option, Button):
        details = "button"
    elif isinstance(value, bool):
        details = f"check default {str(value).lower()}"
    elif isinstance(value, int):
        details = f"spin default {value} min {option.low} max {option.high}"
    elif option.choices:
        details = f"combo default {value} var {' var '.join(option.choices)}"
    else:
        details = f"string default {value or EMPTY}"
    return f"option name {option.name} type {details}"


def info_lines(analysis: Analysis, show_wdl: bool) -> list[str]:
    if analysis.move is None:
        return [f"info depth 0 {_score(analysis.best, show_wdl)}"]
    effort = (
        f"nodes {analysis.nodes} nps {round(analysis.nodes / max(analysis.time, 1e-6))} "
        f"hashfull {round(1000 * analysis.hash_used)} tbhits {analysis.tablebase_hits} "
        f"time {round(1000 * analysis.time)}"
    )
    return [
        f"info depth {analysis.depth} seldepth {analysis.seldepth} multipv {rank} "
        f"{_score(line, show_wdl)} {effort} pv {' '.join(line.moves)}"
        for rank, line in enumerate(analysis.lines, 1)
    ]


def bestmove_line(analysis: Analysis) -> str:
    moves = analysis.best.moves
    return f"bestmove {' ponder '.join(moves[:2]) or '(none)'}"


def _score(line: Line, show_wdl: bool) -> str:
    score = f"cp {line.centipawns}" if line.mate is None else f"mate {line.mate}"
    win, draw, loss = rounded_chances(line, 1000)
    bound = f" {line.bound}bound" if line.bound else ""
    return f"score {score}{bound}" + (f" wdl {win} {draw} {loss}" if show_wdl else "")
