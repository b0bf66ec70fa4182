"""What a net file says of its layers."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from pyengines import _core
from pyengines.storage.envelope import Header

#: Each architecture's hidden layers, in order, and their activations.
_LAYERS = {
    "perspectives": {"input": "screlu", "policy": "crelu", "value": "crelu"},
    "cells": {"input": "screlu", "mixing": "screlu", "first": "crelu", "second": "crelu"},
    "windows": {"input": "screlu", "unit": "crelu"},
    "patches": {"input": "screlu", "unit": "crelu"},
}
_OPTIONAL_LAYERS = {"value", "mixing"}


class Architecture(NamedTuple):
    name: str
    #: The units of each hidden layer.
    widths: Mapping[str, int]

    @classmethod
    def for_game(
        cls,
        shape: _core.FeatureShape,
        hidden: int,
        policy_hidden: int,
        value_hidden: int = 0,
        mixing: bool = False,
    ) -> Architecture:
        """From a run's settings."""
        if shape.has_cells:
            widths = {"input": hidden, "first": policy_hidden, "second": policy_hidden}
            return cls("cells", widths | ({"mixing": hidden} if mixing else {}))
        value = {"value": value_hidden} if value_hidden else {}
        return cls("perspectives", {"input": hidden, "policy": policy_hidden, **value})

    @classmethod
    def read(cls, header: Header, wanted: str) -> Architecture:
        """Raises ValueError unless this version can build the header's layers."""
        try:
            name, layers = header["architecture"], header["layers"]
            widths = {layer["name"]: layer["units"] for layer in layers}
        except (KeyError, TypeError):
            raise ValueError("its header is damaged") from None
        if name != wanted:
            raise ValueError(f"its architecture, {str(name)[:100]!r}, needs a newer pyengines")
        if not all(type(units) is int and 0 < units < 2**31 for units in widths.values()):
            raise ValueError("its header is damaged")
        architecture = cls(name, widths)
        if architecture.header()["layers"] != layers:
            raise ValueError("its layers need a newer pyengines")
        if missing := _LAYERS[name].keys() - widths.keys() - _OPTIONAL_LAYERS:
            raise ValueError(f"it lacks the layer {min(missing)!r}")
        return architecture

    def header(self) -> Header:
        # A mixing layer comes between the input layer's clipping and its squaring.
        activations = _LAYERS[self.name] | ({"input": "clip"} if "mixing" in self.widths else {})
        layers = [
            {"name": layer, "units": self.widths[layer], "activation": activation}
            for layer, activation in activations.items()
            if layer in self.widths
        ]
        return {"architecture": self.name, "layers": layers}

    def settings(self) -> dict[str, int]:
        """The inverse of `for_game`."""
        widths = self.widths
        if self.name == "cells":
            units = max(widths["first"], widths["second"])
            return {"hidden": widths["input"], "policy_hidden": units, "mixing": "mixing" in widths}
        return {
            "hidden": widths["input"],
            "policy_hidden": widths["policy"],
            "value_hidden": widths.get("value", 0),
        }
