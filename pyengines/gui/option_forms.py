"""Fields made from the engine's table of options."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLayout, QWidget

from pyengines.engine.options import Option, OptionValue, options_of
from pyengines.games.game import Game
from pyengines.gui.controls import button, choice, column, number, row
from pyengines.gui.look import look_of
from pyengines.records.board import Board, StoneBoard

#: The pages have their own fields for these, or no use for them.
_ELSEWHERE = re.compile("Model|Level|Opponent$|Move Overhead|UCI_")
#: By the first word of an option's help.
_UNITS = {"MiB": " MiB", "Milliseconds": " ms"}


class OptionFields:
    def __init__(
        self,
        options: Iterable[Option],
        values: Mapping[str, OptionValue],
        changed: Callable[[], object] = lambda: None,
    ) -> None:
        self.widgets: dict[str, QWidget] = {}
        self._readers: dict[str, Callable[[], OptionValue]] = {}
        for option in options:
            value = values.get(option.name, option.default)
            field: QWidget
            if isinstance(value, bool):
                field = box = QCheckBox()
                box.setChecked(value)
                self._readers[option.name], signal = box.isChecked, box.toggled
            elif isinstance(value, int):
                field = spin = number(value, option.low, option.high)
                spin.setSuffix(_UNITS.get(option.help.partition(" ")[0], ""))
                self._readers[option.name], signal = spin.value, spin.valueChanged
            else:
                field = combo = choice({c.capitalize(): c for c in option.choices}, value)
                self._readers[option.name], signal = combo.currentData, combo.activated
            signal.connect(lambda _: changed())
            field.setToolTip(option.help.replace("`", ""))
            words = re.sub("(?<=[a-z])[A-Z](?=[a-z])", lambda m: f" {m[0].lower()}", option.name)
            self.widgets[words] = field

    def values(self) -> dict[str, OptionValue]:
        return {name: read() for name, read in self._readers.items()}


class RuleFields(OptionFields):
    """Those that choose a variant."""

    def __init__(self, game: Game, changed: Callable[[], object] = lambda: None) -> None:
        names = {part.option for part in game.rule_parts}
        super().__init__((o for o in options_of(game) if o.name in names), {}, changed)
        self._game = game
        if variants := look_of(game.name).VARIANTS:
            self.widgets["Variant"] = combo = choice(variants)
            self._readers["Variant"] = combo.currentData
            combo.activated.connect(lambda _: changed())

    def show_rules(self, board: Board) -> None:
        rules = board.rule_options if isinstance(board, StoneBoard) else {"Variant": board.variant}
        for name, field in zip(self._readers, self.widgets.values(), strict=True):
            with QSignalBlocker(field):
                if isinstance(field, QComboBox):
                    field.setCurrentIndex(field.findData(rules[name]))
                elif name in rules:
                    field.setProperty("value", rules[name])

    @property
    def variant(self) -> str:
        values = self.values()
        return str(values.get("Variant") or self._game.variant(values))


def ask(
    parent: QWidget, title: str, fields: QLayout, verb: str, done: Callable[[], object]
) -> None:
    dialog = QDialog(parent, modal=True)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(340)
    accept = button(verb, dialog.accept, style="primary")
    accept.setDefault(True)
    layout = column(fields, row(1, button("Cancel", dialog.reject), accept))
    layout.setContentsMargins(16, 16, 16, 16)
    dialog.setLayout(layout)
    dialog.accepted.connect(done)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def engine_fields(game: Game, values: Mapping[str, OptionValue]) -> OptionFields:
    rules = {part.option for part in game.rule_parts}
    options = [o for o in options_of(game) if not (o.name in rules or _ELSEWHERE.match(o.name))]
    return OptionFields(options, values)
