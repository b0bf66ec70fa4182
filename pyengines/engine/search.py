from __future__ import annotations

import threading
import time

from pyengines import _core
from pyengines.engine.analysis import Analysis, Line, Method
from pyengines.engine.extension import Extension
from pyengines.nets.model import Model

#: Python handles Ctrl-C only between calls into the core.
_WAIT_SLICE = 0.05


class Search:
    """A search in the background, from `Engine.start`. Any thread may call its methods."""

    def __init__(
        self,
        searcher: _core.Searcher,
        board: _core.Board,
        model: Model,
        limits: _core.SearchLimits,
        extension: Extension,
    ) -> None:
        self._searcher: _core.Searcher | None = searcher
        self._board = board
        self._model = model
        self._extension = extension
        self._lines = limits.lines
        self._method: Method = "alphabeta" if limits.method == _core.Method.alphabeta else "mcts"
        self._final: _core.Report | None = None
        self._lock = threading.Lock()

    def stop(self) -> None:
        with self._lock:
            if self._searcher:
                self._searcher.stop()

    def ponder_hit(self) -> None:
        """The expected move was played: the limits count from now."""
        with self._lock:
            if self._searcher:
                self._searcher.ponder_hit()

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the search has ended, after waiting up to `timeout` seconds for it."""
        deadline = time.perf_counter() + (float("inf") if timeout is None else timeout)
        while searcher := self._searcher:
            left = deadline - time.perf_counter()
            if searcher.wait(max(0, min(left, _WAIT_SLICE))):
                break
            if self._model.has_failed:
                searcher.stop()
            if left <= _WAIT_SLICE:
                return False
        return True

    def analysis(self, *, every_move: bool = False) -> Analysis:
        """What the search has found so far. `every_move` adds the lines past `MultiPV`, which have
        had only the effort that the search saw fit to give them."""
        with self._lock:
            report = self._searcher.report(every_move) if self._searcher else self._final
        assert report is not None
        return Analysis(
            lines=tuple(map(self._line, report.lines[: None if every_move else self._lines])),
            method=self._method,
            nodes=report.nodes,
            time=report.seconds,
            depth=report.depth,
            seldepth=max(report.seldepth, len(report.lines[0].moves)),
            hash_used=report.hashfull / 1000,
            tablebase_hits=report.tablebase_hits,
            notes=tuple(report.notes),
        )

    def result(self) -> Analysis:
        """Waits for the end. Raises InputError if the model failed on the way."""
        self.wait()
        self._model.check()
        return self.analysis()

    def _detach(self) -> None:
        """Ends the search and keeps its result, so that the engine can use the searcher again."""
        self.stop()
        self.wait()
        with self._lock:
            if self._searcher:
                self._final, self._searcher = self._searcher.report(True), None

    def _line(self, line: _core.Line) -> Line:
        outcome, plies = line.proof or (0, 0)
        return Line(
            moves=tuple(self._board.format_line(line.moves)),
            **self._extension.assess(line, self._board)._asdict(),
            bound=line.bound,
            mate=outcome * ((plies + 1) // 2) if outcome else None,
            proven=line.proven,
            visits=line.visits,
            prior=line.prior,
        )
