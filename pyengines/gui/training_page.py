"""A run's curves, live; and a way to start or resume one."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QTextEdit, QWidget

from pyengines import InputError, run_progress
from pyengines.games import GAMES
from pyengines.gui import autosave
from pyengines.gui.charts import CurveChart
from pyengines.gui.controls import FolderField, button, choice, column, form, label, number, row
from pyengines.gui.memory import Memory
from pyengines.gui.page import Page, scrolling
from pyengines.gui.trainer_process import TrainerProcess
from pyengines.records.record import one_line
from pyengines.training.report import STRENGTH, Curve
from pyengines.training.status import STAGE_NAMES

_POLL_MILLISECONDS = 2000
_CHART_WIDTH = 320
_LOG_LINES = 500
_STARTS = {"The shipped net": "shipped", "An untrained net": ""}
_NO_RUN = "No run is open.\nOpen one to see its curves, or train a new one."

Progress = dict[str, Any]


class _Charts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("clear")
        self._shown: object = None
        self._curves: Mapping[str, Curve] = {}
        self._excuse = ""
        #: Those of the strength curve.
        self.margins: list[float] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)

    def show_curves(self, curves: Mapping[str, Curve], excuse: str) -> None:
        """The excuse is shown if there are none."""
        columns = max(1, self.width() // _CHART_WIDTH)
        self._curves, self._excuse = curves, excuse
        if self._shown == (curves, excuse, columns):
            return
        self._shown = curves, excuse, columns
        while (item := self._grid.takeAt(0)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        self._grid.setAlignment(
            Qt.AlignmentFlag.AlignTop if curves else Qt.AlignmentFlag.AlignCenter
        )
        groups = list(dict.fromkeys(name.partition("/")[0] for name in curves))
        names = sorted(curves, key=lambda name: groups.index(name.partition("/")[0]))
        for index, name in enumerate(names):
            title = name.replace("_", " ").replace("/", ": ").capitalize()
            chart = CurveChart(title, curves[name], self.margins if name == STRENGTH else ())
            self._grid.addWidget(chart, *divmod(index, columns))
        if not curves:
            self._grid.addWidget(note := label(excuse, "muted"))
            note.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.show_curves(self._curves, self._excuse)


class TrainingPage(Page):
    def __init__(self, game: str, memory: Memory) -> None:
        super().__init__(memory)
        self._game = game
        #: The folder whose run the fields show.
        self._filled_from: str | None = None
        #: The folder that is being read.
        self._polled: str | None = None
        self._trainer = TrainerProcess(self)
        self._build()
        self._trainer.said.connect(self._say)
        self._trainer.ended.connect(self._on_end)
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(lambda: self._refresh() if self.isVisible() else None)
        self._timer.start()
        self._show_progress(None)

    def _build(self) -> None:
        usual = str(autosave.folder("runs") / self._game)
        self._run = FolderField(str(self._memory.settings.value(f"runs/{self._game}", usual)))
        self._run.chosen.connect(self._open)
        self._start = choice(_STARTS)
        self._games = FolderField("", "Its own games only")
        self._minutes = number(10, 1, 100_000)
        self._fields: dict[str, QWidget] = {"Run": self._run, "Start from": self._start}
        self._fields |= {"Learn from": self._games} if self._game in GAMES else {}
        self._fields |= {"Minutes": self._minutes}
        self._memory.keep({"Minutes": self._minutes})
        self._switch = button("Train", self._toggle, style="primary")
        self._opener = button("Open a run…", self._run.browse, "Ctrl+O")
        self._status, self._figures = label(style="status", wraps=True), label(wraps=True)
        self._log = QTextEdit(readOnly=True)
        self._log.setAccessibleName("Log")
        self._log.setMinimumHeight(60)
        self._log.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._log.document().setMaximumBlockCount(_LOG_LINES)
        self._log.document().setDocumentMargin(0)
        self._charts = _Charts()
        self._lay_out(
            column(scrolling(self._charts)),
            form(self._fields),
            row(self._switch, self._opener),
            self._status,
            self._figures,
            self._log,
        )

    def take_up(self, subject: str) -> None:
        self._games.line.setText(subject)
        self._games.line.setModified(True)

    def carry_on(self) -> None:
        self._polled = None

    def release(self) -> None:
        self._trainer.finish()
        self._worker.finish()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _open(self) -> None:
        self.acted.emit()
        self._memory.settings.setValue(f"runs/{self._game}", path := self._run.path)
        if Path(path).is_dir() and any(Path(path).glob("*")):
            self._worker.run(lambda _: run_progress(path))  # only for what it has to say
        self._refresh()

    def _refresh(self) -> None:
        def show(progress: Progress | None) -> None:
            self._polled = None
            if path == self._run.path:
                self._show_progress(progress)

        if (path := self._run.path) != self._polled:
            self._polled = path
            self._worker.run(lambda _: _progress(path), show)

    def _toggle(self) -> None:
        self.acted.emit()
        path = self._run.path
        if self._trainer.running:
            self._trainer.stop()
        elif not path:
            self._complain("choose a folder for the run")
        else:
            self._worker.run(lambda _: _progress(path), self._train)

    def _train(self, progress: Progress | None) -> None:
        if self._trainer.running:
            return
        minutes = self._minutes.value() + (progress["minutes"] if progress else 0)
        arguments = [
            self._game,
            f"--out={self._run.path}",
            f"--minutes={minutes}",
            "--generations=0",
        ]
        if not progress or progress["stage"] == "start":
            arguments.append(f"--start={self._start.currentData()}")
        if self._game in GAMES:
            arguments.append(f"--learn-from={self._games.path}")
        self._games.line.setModified(False)
        self._log.clear()
        self._trainer.start(arguments)
        self._show_progress(progress)

    def _say(self, line: str) -> None:
        end = self._log.textCursor()
        end.movePosition(end.MoveOperation.End)
        end.insertText(f"{line}\n")
        self._log.setTextCursor(end)

    def _on_end(self, failure: str) -> None:
        if failure:
            self._complain(failure)
        self._refresh()

    def _show_settings(self, progress: Progress | None) -> None:
        """A run's own. Games that the user has chosen to learn from stay."""
        run = self._run.path if progress else None
        if run == self._filled_from:
            return
        self._filled_from, settings = run, progress["settings"] if progress else {}
        self._start.removeItem(len(_STARTS))
        if self._start.findData(start := settings.get("start", "shipped")) < 0:
            self._start.addItem(one_line(start), start)
        self._start.setCurrentIndex(self._start.findData(start))
        if not self._games.line.isModified():
            self._games.line.setText(settings.get("learn_from", ""))

    def _show_progress(self, progress: Progress | None) -> None:
        is_ours = self._trainer.running
        self._show_settings(progress)
        self._switch.setText("Stop" if is_ours else "Train more" if progress else "Train")
        for field in (*self._fields.values(), self._opener):
            field.setEnabled(not is_ours and not (field is self._start and progress))
        if not progress:
            self._status.setText("Starting…" * is_ours)
            self._figures.clear()
            self._charts.show_curves({}, "The run is starting." if is_ours else _NO_RUN)
            return
        stage = STAGE_NAMES[progress["stage"]] if progress["running"] else "not running"
        game = f" of {progress['game']}" * (progress["game"] != self._game)
        self._status.setText(f"Generation {progress['generation']}{game}, {stage}")
        figures = "The best net is generation {best_generation}\n"
        figures += "{positions:,} positions in {minutes:.1f} minutes"
        figures += "\n{games_per_second:,.1f} games a second" * progress["running"]
        self._figures.setText(figures.format_map(progress))
        self._charts.margins = [point["margin"] for point in progress["strength"]]
        self._charts.show_curves(progress["curves"], "No generation has ended yet.")


def _progress(path: str) -> Progress | None:
    try:
        return run_progress(path) if path else None
    except (InputError, OSError):
        return None
