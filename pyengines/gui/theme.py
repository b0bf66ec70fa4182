"""The light and the dark theme. Widgets that paint themselves ask for `colours`."""

from __future__ import annotations

from pathlib import Path
from string import Template
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication


class Theme(NamedTuple):
    ground: str
    panel: str
    control: str
    hover: str
    border: str
    text: str
    muted: str
    accent: str
    #: The accent, faint enough to lie behind text.
    wash: str
    warning: str


THEMES = {
    "light": Theme(
        ground="#edeef1",
        panel="#ffffff",
        control="#f4f5f7",
        hover="#e4e7ec",
        border="#d3d7de",
        text="#1d2129",
        muted="#636a76",
        accent="#2266d1",
        wash="#dbe8fc",
        warning="#fdeccb",
    ),
    "dark": Theme(
        ground="#16181c",
        panel="#212429",
        control="#2c3037",
        hover="#383d46",
        border="#3b404a",
        text="#e4e6ea",
        muted="#9aa1ad",
        accent="#3574dc",
        wash="#29436c",
        warning="#544017",
    ),
}

#: By a move's sign: its colour, and a lighter one for text in the dark theme.
_MARKS = {
    "!!": ("#12805c", "#4cc79c"),
    "!": ("#12805c", "#4cc79c"),
    "!?": ("#8a4bc9", "#bd93e8"),
    "?!": ("#2678b0", "#6db6e8"),
    "?": ("#ab6400", "#e8a83e"),
    "??": ("#cc2f2a", "#f2766f"),
}

_in_use = THEMES["light"]

_SHEET = Template("""
#bar { background: $panel; border-bottom: 1px solid $border }
#panel { background: $panel; border-radius: 8px }
#notice { background: $wash; border-radius: 6px }
#notice[problem=true] { background: $warning }
#muted, #heading { color: $muted }
#heading, #status { font-weight: bold }
#clock { background: $panel; color: $muted; border: 2px solid transparent; border-radius: 6px;
    padding: 1px 10px }
#clock[running=true] { color: $text; border-color: $accent; font-weight: bold }
QScrollArea, QScrollArea > QWidget > #clear, QTextEdit, QTableView {
    background: transparent; border: none }
QPushButton, QComboBox, QLineEdit, QSpinBox, QPlainTextEdit { background: $control; color: $text;
    border: 1px solid $border; border-radius: 5px; padding: 5px 8px }
QSpinBox { padding: 3px 6px }
QPlainTextEdit { padding: 0 3px }
QPushButton:hover, QComboBox:hover { background: $hover }
QPushButton:pressed, QPushButton:checked { background: $wash }
QPushButton:focus, QComboBox:focus, QLineEdit:focus, QSpinBox:focus, QPlainTextEdit:focus {
    border-color: $accent }
QPushButton { outline: none }
QPushButton:checked { border-color: $accent }
#primary { background: $accent; border-color: $accent; color: white; font-weight: bold }
#primary:hover, #primary:focus { border-color: $text }
QPushButton:disabled, QComboBox:disabled, QLineEdit:disabled, QSpinBox:disabled, #primary:disabled {
    background: transparent; border-color: $hover; color: $faint }
#tab, #flat { background: transparent; border: none; color: $muted }
#tab { border-bottom: 3px solid transparent; border-radius: 0; padding: 11px 9px 8px }
#tab:hover, #tab:focus, #flat:hover, #flat:focus { color: $text; background: $control }
#tab:disabled { color: $faint }
#tab:checked { color: $text; border-color: $accent }
QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button { border: none; width: 22px }
QComboBox::down-arrow, QSpinBox::down-arrow {
    image: url("$icons/down.svg"); width: 11px; height: 11px }
QSpinBox::up-arrow { image: url("$icons/up.svg"); width: 11px; height: 11px }
QCheckBox::indicator { width: 14px; height: 14px; border: 1px solid $muted; border-radius: 4px }
QCheckBox::indicator:checked {
    background: $accent; border-color: $accent; image: url("$icons/tick.svg") }
QTableView { outline: none }
QTableView::item { padding: 0 4px; border-radius: 5px }
QTableView::item:selected { background: $wash; color: $text }
QPushButton::menu-indicator { image: url("$icons/down.svg"); width: 11px; height: 11px;
    subcontrol-position: right center; right: 5px }
QMenu { background: $panel; border: 1px solid $border; padding: 4px }
QMenu::item { padding: 5px 16px; border-radius: 4px }
QMenu::item:selected { background: $wash }
QMenu::item:disabled { color: $faint }
QScrollBar { background: transparent; width: 9px }
QScrollBar::handle { background: $border; border-radius: 4px; min-height: 28px }
QScrollBar::add-line, QScrollBar::sub-line { height: 0 }
QScrollBar::add-page, QScrollBar::sub-page { background: none }
QSlider::groove { height: 4px; background: $border; border-radius: 2px }
QSlider::sub-page { background: $accent; border-radius: 2px }
QSlider::handle { background: $accent; width: 16px; margin: -6px 0; border-radius: 8px }
QToolTip { background: $panel; color: $text; border: 1px solid $border; padding: 4px }
""")


def system_theme() -> str:
    return "dark" if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"


def apply(name: str) -> None:
    global _in_use
    _in_use = theme = THEMES[name]
    app, role = QApplication.instance(), QPalette.ColorRole
    assert isinstance(app, QApplication)
    palette = QPalette(QColor(theme.control), QColor(theme.ground))
    for roles, colour in (
        ((role.Base,), theme.panel),
        ((role.Text, role.WindowText, role.ButtonText, role.HighlightedText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Mid,), theme.border),
        ((role.Accent,), theme.accent),
        ((role.Highlight,), theme.wash),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(palette)
    icons, faint = Path(__file__).with_name("icons").as_posix(), f"#80{theme.muted[1:]}"
    app.setStyleSheet(_SHEET.substitute(theme._asdict(), icons=icons, faint=faint))


def colours() -> Theme:
    return _in_use


def mark_colour(sign: str, *, as_text: bool = False) -> str:
    """Empty for no sign."""
    return _MARKS.get(sign, ("", ""))[as_text and _in_use is THEMES["dark"]]


def font(pixels: float, *, bold: bool = False) -> QFont:
    chosen = QFont(QApplication.font())
    chosen.setPixelSize(max(1, round(pixels)))
    chosen.setBold(bold)
    return chosen
