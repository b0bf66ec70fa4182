"""HATETRIS nets: their shape, and opening whatever `Model` names."""

from __future__ import annotations

import re
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.nets.architecture import Architecture
from pyengines.nets.model import find_model
from pyengines.nets.net_file import NET, check_identity, shipped_net
from pyengines.storage.envelope import Header

IDENTITY = {"game": "hatetris", "features": {"version": core.FEATURES}}

_RECTANGLE = re.compile(r"(\d\d?|W)X(\d\d?)(?::(-?\d\d?))?(?:/(\d\d?))?", re.ASCII | re.IGNORECASE)
_MOST_BITS = 15


def _architecture(rectangles: object) -> str:
    return "patches" if rectangles else "windows"


class WellShape(NamedTuple):
    well_width: int
    well_height: int
    #: Empty for a net of windows.
    rectangles: str
    hidden: int

    @classmethod
    def of(cls, header: Header, path: Path) -> WellShape:
        check_identity(header, IDENTITY, path)
        try:
            architecture = Architecture.read(header, _architecture(header.get("rectangles")))
            well: list[Any] = [header.get(name) for name in cls._fields[:-1]]
            if [type(value) for value in well] != [int, int, str]:
                raise ValueError("its header is damaged")
            if architecture.widths["unit"] != core.UNITS:
                raise ValueError("its layers need a newer pyengines")
        except ValueError as error:
            raise InputError(f"cannot use the net {path}: {error}") from None
        return cls._make([*well, architecture.widths["input"]])

    def header(self) -> Header:
        well = self._asdict()
        widths = {"input": well.pop("hidden"), "unit": core.UNITS}
        return IDENTITY | well | Architecture(_architecture(self.rectangles), widths).header()

    @property
    def geometry(self) -> core.Geometry:
        return core.Geometry(self.well_width, self.well_height)

    def features(self) -> core.Windows | core.Patches:
        if not self.rectangles:
            return core.Windows(self.geometry)
        sizes = []
        for text in self.rectangles.split(","):
            if not (found := _RECTANGLE.fullmatch(text.strip())):
                raise InputError(f"rectangles must be like 3x4,Wx2:-5/12; not {text[:100]!r}")
            width, height, rows, bits = found.groups()
            columns = int(width) if width.isdigit() else self.well_width
            sizes.append((columns, int(height), int(rows or 0), int(bits or _MOST_BITS)))
        return core.Patches(self.geometry, sizes)

    def net(self, body: bytes | memoryview) -> core.WellNet:
        return self.features().net(body, self.hidden)


class WellModel(NamedTuple):
    """Without a net, the hand-written heuristic evaluates."""

    net: core.WellNet | None = None
    shape: WellShape | None = None
    #: Whether its trainer used quiescence, and so whether it should be searched with it.
    quiescence: bool = False
    #: Tells one model from another.
    checksum: int = 0
    is_shipped: bool = False

    def fits(self, geometry: core.Geometry) -> bool:
        return self.shape is None or self.shape.well_width == geometry.width


def open_model(source: str | Path) -> WellModel:
    """A SavedModel is quantised as it loads: a beam needs millions of values a second."""
    path = find_model("hatetris", source)
    if path is None:
        return WellModel()
    body: bytes | memoryview
    if path.is_dir():
        from pyengines.games.hatetris.nets.well_weights import quantise_saved_model

        header, body = quantise_saved_model(path)
    else:
        header, body = NET.read(path)
    shape = WellShape.of(header, path)
    quiescence, is_shipped = bool(header.get("quiescence")), path == shipped_net("hatetris")
    try:
        return WellModel(shape.net(body), shape, quiescence, zlib.crc32(body), is_shipped)
    except InputError as error:
        raise InputError(f"cannot use the net {path}: {error}") from None
