"""Small parts that every page is built from. Each shows its text as it is, never as markup."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePath

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QPen, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QWidget,
)

from pyengines.gui import theme

#: A number is that much stretch.
Part = QWidget | QLayout | int
Action = Callable[[], object]


def label(text: str = "", style: str = "", *, wraps: bool = False) -> QLabel:
    made = QLabel(text, wordWrap=wraps, textFormat=Qt.TextFormat.PlainText)
    made.setObjectName(style)
    if wraps:  # a long path must not widen the window
        made.setMinimumWidth(1)
    return made


def heading(text: str) -> QLabel:
    made = label(text, "heading")
    made.setContentsMargins(0, 12, 0, 0)
    return made


def sentence(message: str) -> str:
    """Messages are written to follow a colon. One that starts with a path keeps its case."""
    first = message.partition(" ")[0]
    return message[:1].upper() + message[1:] if first.isalpha() else message


def button(text: str, action: Action, key: str = "", tip: str = "", style: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setObjectName(style)
    return _wire(made, action, key, tip)


def _wire(made: QPushButton, action: Action, key: str, tip: str) -> QPushButton:
    """The key works while the button is shown and enabled."""
    made.clicked.connect(lambda: action())
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAutoDefault(False)
    if key:
        QShortcut(QKeySequence(key), made).activated.connect(made.click)
        native = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
        tip = f"{tip or made.text().rstrip('…')} ({native})"
    made.setToolTip(tip)
    return made


class _StepButton(QPushButton):
    """A chevron that points one way, with a bar if it goes to the end."""

    def __init__(self, reach: int, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._reach = reach

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, way = theme.colours(), 1 if self._reach > 0 else -1
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(self.width() / 2, self.height() / 2)
            painter.scale(way, 1)
            ink = QColor(colours.text if self.isEnabled() else colours.border)
            painter.setPen(QPen(ink, 2, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            if abs(self._reach) > 1:
                painter.translate(-2, 0)
                painter.drawLine(7, -5, 7, 5)
            painter.drawPolyline([QPointF(-2, -5), QPointF(3, 0), QPointF(-2, 5)])


class Stepper(QHBoxLayout):
    """`step` gets -1 or 1 for one step, and -2 or 2 for all the way."""

    def __init__(self, step: Callable[[int], object], back: str, forward: str) -> None:
        super().__init__()
        self._buttons = {}
        for reach, key, name in (
            (-2, "Home", "First"),
            (-1, back, "Back"),
            (1, forward, "Forward"),
            (2, "End", "Last"),
        ):
            self._buttons[reach] = _wire(_StepButton(reach, name), partial(step, reach), key, name)
            self.addWidget(self._buttons[reach])

    def allow(self, back: bool, forward: bool) -> None:
        for reach, each in self._buttons.items():
            each.setEnabled(forward if reach > 0 else back)


def menu_button(text: str, menu: QMenu, *groups: Mapping[str, tuple[str, Action]]) -> QPushButton:
    """Adds the items, each with its key, which works wherever the menu's parent is shown."""
    for group in groups:
        for name, (key, action) in group.items():
            item = menu.addAction(name, action)
            item.setShortcut(QKeySequence(key))
            if parent := menu.parentWidget():
                parent.addAction(item)
        menu.addSeparator()
    made = button(text, lambda: None)
    made.setMenu(menu)
    return made


def check_box(text: str, key: str, tip: str, changed: Action) -> QCheckBox:
    made = QCheckBox(text)
    made.setToolTip(f"{tip} ({key})")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.toggled.connect(lambda _: changed())
    QShortcut(QKeySequence(key), made).activated.connect(made.toggle)
    return made


def choice(items: Mapping[str, object], current: object = None) -> QComboBox:
    made = QComboBox(minimumContentsLength=6)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for text, value in items.items():
        made.addItem(text, value)
    made.setCurrentIndex(max(0, made.findData(current)))
    return made


def number(value: int, low: int, high: int) -> QSpinBox:
    made = QSpinBox(minimum=low, maximum=high, value=value)
    made.setKeyboardTracking(False)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return made


def row(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, parts)


def column(*parts: Part) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts)


def _box(direction: QBoxLayout.Direction, parts: tuple[Part, ...]) -> QBoxLayout:
    box = QBoxLayout(direction)
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(8)
    for part in parts:
        if isinstance(part, int):
            box.addStretch(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def form(fields: Mapping[str, QWidget]) -> QFormLayout:
    made = QFormLayout(horizontalSpacing=12, verticalSpacing=6)
    made.setContentsMargins(0, 0, 0, 0)
    made.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields.items():
        field.setAccessibleName(name)
        made.addRow(label(name, "muted"), field)
    return made


def restyle(widget: QWidget, flag: str, value: bool) -> None:
    """Sets a property that the style sheet reads."""
    if widget.property(flag) != value:
        widget.setProperty(flag, value)
        widget.style().polish(widget)


class FolderField(QWidget):
    chosen = Signal()

    def __init__(self, path: str, placeholder: str = "") -> None:
        super().__init__()
        self.line = QLineEdit(path, placeholderText=placeholder)
        self.line.editingFinished.connect(self.chosen)
        browse = button("…", self.browse, tip="Choose a folder")
        browse.setAccessibleName("Choose a folder")
        self.setLayout(row(self.line, browse))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def path(self) -> str:
        return self.line.text().strip()

    def browse(self) -> None:
        if path := QFileDialog.getExistingDirectory(self, "Choose a folder", self.path):
            self.line.setText(path)
            self.line.setModified(True)
            self.chosen.emit()


class ModelField(QComboBox):
    """Shows a model only once `accept` is told that it works."""

    asked = Signal(str)

    def __init__(self) -> None:
        super().__init__(minimumContentsLength=6)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.model_source = ""
        self.addItem("Shipped net", "")
        self.addItem("Built-in evaluator", "builtin")
        self.addItems(["A .nnue file…", "A SavedModel folder…"])
        self.activated.connect(self._ask)

    def accept(self, source: str) -> None:
        if self.findData(source) < 0:
            self.insertItem(self.count() - 2, "/".join(PurePath(source).parts[-2:]), source)
        self.model_source = source
        self.setCurrentIndex(self.findData(source))

    def _ask(self, index: int) -> None:
        source = self.itemData(index)
        if index == self.count() - 2:
            source = (
                QFileDialog.getOpenFileName(self, "Choose a net", "", "Nets (*.nnue)")[0] or None
            )
        elif index == self.count() - 1:
            source = QFileDialog.getExistingDirectory(self, "Choose a SavedModel") or None
        self.accept(self.model_source)
        if source is not None:
            self.asked.emit(source)
