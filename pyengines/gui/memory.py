"""What the app remembers from one start to the next."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QSettings, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QWidget

T = TypeVar("T")


class Memory:
    """One page's part of the settings."""

    def __init__(self, settings: QSettings, group: str) -> None:
        self.settings = settings
        self._group = group

    def get(self, key: str, usual: T) -> T:
        """A value of another type than the usual one is forgotten."""
        with suppress(ValueError):
            value = json.loads(str(self.settings.value(f"{self._group}/{key}")))
            if isinstance(value, type(usual)):
                return value
        return usual

    def put(self, key: str, value: object) -> None:
        self.settings.setValue(f"{self._group}/{key}", json.dumps(value))

    def keep(self, fields: Mapping[str, QWidget]) -> None:
        """Gives each field its last value, without a signal, and remembers its changes."""
        for key, field in fields.items():
            with QSignalBlocker(field):
                if isinstance(field, QCheckBox):
                    field.setChecked(self.get(key, field.isChecked()))
                    changed = field.toggled
                elif isinstance(field, QSpinBox):
                    field.setValue(min(abs(self.get(key, field.value())), field.maximum()))
                    changed = field.valueChanged
                else:
                    assert isinstance(field, QComboBox)
                    field.setCurrentText(self.get(key, field.currentText()))
                    changed = field.textActivated
            changed.connect(lambda value, key=key: self.put(key, value))
