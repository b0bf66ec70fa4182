"""A dialog for a game's players, result and other tags."""

from __future__ import annotations

import re

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit, QWidget

from pyengines.gui import option_forms
from pyengines.gui.controls import Action, choice, column, form, row
from pyengines.gui.game_tree import GameTree
from pyengines.gui.look import Look
from pyengines.gui.page import scrolling
from pyengines.records.record import one_line, result_text

#: Every format has these. PGN may have any other too.
_USUAL = ("Event", "Site", "Date", "Round", "Annotator")
#: They say what was played, or have fields of their own.
_FIXED = re.compile("(?i)Variant|FEN|SetUp|Result|White|Black")
_LONGEST_VALUE = 9999


def ask_for_tags(parent: QWidget, look: Look, tree: GameTree, done: Action) -> None:
    header = tree.record()
    players = [_line("" if name == "?" else name) for name in header.players]
    result = choice({result_text(each): each for each in (None, 1.0, 0.5, 0.0)}, header.points)
    names = [name for name in dict.fromkeys([*_USUAL, *header.tags]) if not _FIXED.fullmatch(name)]
    tags = {name: _line(header.tags.get(name, "")) for name in names}
    new_name, new_value = _line("", "New tag"), _line("", "Its value")
    allowed = QRegularExpression(f"(?!(?:{_FIXED.pattern})$)[A-Za-z][A-Za-z0-9_]{{0,99}}")
    new_name.setValidator(QRegularExpressionValidator(allowed, new_name))

    def apply() -> None:
        values = header.tags | {
            name: f.text().strip() for name, f in tags.items() if f.isModified()
        }
        if new_name.hasAcceptableInput():
            spellings = {name.lower(): name for name in names}
            values[spellings.get(new_name.text().lower(), new_name.text())] = (
                new_value.text().strip()
            )
        first, second = (field.text().strip() or "?" for field in players)
        kept = {name: text for name, text in values.items() if text or header.tags.get(name) == ""}
        tree.set_tags((first, second), result.currentData(), kept)
        done()

    fields: dict[str, QWidget] = dict(zip(look.SIDES, players, strict=True))
    inside = QWidget()
    inside.setObjectName("clear")
    inside.setLayout(column(form(fields | {"Result": result} | tags)))
    area = scrolling(inside)
    area.setMinimumSize(420, min(inside.sizeHint().height(), 420))
    has_any_tags = tree.board.RECORD_FORMAT == "pgn"
    parts = column(area, *[row(new_name, new_value)] * has_any_tags)
    option_forms.ask(parent, "Tags", parts, "Apply", apply)


def _line(text: str, name: str = "") -> QLineEdit:
    field = QLineEdit(one_line(text), placeholderText=name, maxLength=_LONGEST_VALUE)
    field.setAccessibleName(name)
    field.setCursorPosition(0)
    return field
