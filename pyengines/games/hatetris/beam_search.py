"""A whole game of HATETRIS at one width."""

from __future__ import annotations

import hashlib
import json
import time
from pathlib import Path

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.games.hatetris.game import Hatetris
from pyengines.games.hatetris.nets.well_net import WellModel, open_model
from pyengines.storage import migrations
from pyengines.storage.envelope import Format, Header

CHECKPOINT = Format("search checkpoint", b"PYENGBEM", 2, (migrations.beam_1_to_2,))
#: Stands in a checkpoint's settings, and so in its usual name, for whichever net is shipped.
#: It is the checksum of version 0.1.0's, which that version's checkpoints hold.
_SHIPPED_MODEL = 0x3F054888
WIDEST_BEAM = 100_000_000
USUAL_WIDTH = 10_000
#: Of a search by time. It takes about 3 GiB.
USUAL_WIDEST = 4_000_000


def model_for(source: str, geometry: core.Geometry) -> WellModel:
    return fitted(open_model(source), source, geometry)


def fitted(model: WellModel, source: str, geometry: core.Geometry) -> WellModel:
    """The heuristic stands in for the default model in a well of another width."""
    if model.fits(geometry):
        return model
    if not source:
        return WellModel()
    assert model.shape is not None
    raise InputError(
        f"the net {source} is for a well {model.shape.well_width} wide, not {geometry.width}"
    )


def _described(name: str, settings: Header) -> str:
    """A setting of a checkpoint, so that the user can tell what to give."""
    match name, settings.get(name):
        case _, bool(is_on):
            return f"{'with' if is_on else 'without'} {name}"
        case "width", int(width):
            return f"at the fixed width {width}"
        case "width", _:
            return "by time, with --minutes"
        case "well", [int(width), int(height)]:
            return f"in a well {width} wide and {height} high"
        case _:
            return f"with another {name}"


class BeamSearch:
    """Searches on from a game's present well. The game is not changed."""

    def __init__(
        self, game: Hatetris, model: WellModel, width: int, threads: int, quiescence: bool | None
    ) -> None:
        """`quiescence` is by default the model's."""
        quiescence = model.quiescence if quiescence is None else quiescence
        self._beam_settings = core.BeamSettings(model.net, width, threads, quiescence)
        self._begin(game.until(game.placed))
        self.seconds = 0.0
        path = json.dumps([turn.well for turn in game.turns()])
        self._checksum = model.checksum
        #: What a checkpoint has to match. The number of threads does not change the result.
        self.settings: Header = {
            "width": width,
            "model": _SHIPPED_MODEL if model.is_shipped else model.checksum,
            "quiescence": quiescence,
            "loop prevention": game.core.prevents_loops,
            "well": [game.geometry.width, game.geometry.height],
            "start": hashlib.sha256(path.encode()).hexdigest(),
        }

    def advance(self) -> bool:
        started = time.perf_counter()
        try:
            return self.beam.advance()
        except MemoryError:
            raise InputError("there is not enough memory for this width") from None
        finally:
            self.seconds += time.perf_counter() - started

    def game(self, *, ended: bool) -> Hatetris:
        """The one with the best score if the search has ended, and else one that can go on."""
        game = self._start.until(self._start.placed)
        game.place(self.beam.best_line() if ended else self.beam.leading_line())
        if ended and not self.beam.found_loop:
            game.drop_to_the_end()
        return game

    @property
    def piece(self) -> int:
        return self._start.placed + self.beam.depth

    def progress(self) -> str:
        score, height, size = self.beam.best_score, self.beam.height, self.beam.size
        return f"piece {self.piece:,}: score {score}, height {height}, {size:,} wells"

    def save(self, path: Path) -> None:
        CHECKPOINT.write(path, self._header(), self.beam.save())

    def restore(self, path: Path) -> bool:
        """Returns whether the net is the same, which the shipped one is not after an upgrade."""
        header, body = CHECKPOINT.read(path, mapped=True)
        stored, is_same_net = header.get("settings", {}), header.get("checksum") == self._checksum
        if is_same_net:
            stored["model"] = self.settings["model"]
        for name, value in self.settings.items():
            if stored.get(name) != value:
                raise InputError(f"the checkpoint {path} is of a search {_described(name, stored)}")
        try:
            self._resume(header, body)
        except InputError as error:
            raise InputError(f"cannot use the checkpoint {path}: {error}") from None
        except (KeyError, TypeError):
            raise InputError(f"cannot use the checkpoint {path}: its header is damaged") from None
        return is_same_net

    def _begin(self, start: Hatetris, saved: memoryview | None = None) -> None:
        beam = core.Beam(start.core, self._beam_settings)
        if saved is not None:
            beam.restore(saved)
        self._start, self.beam = start, beam

    def _header(self) -> Header:
        return {"settings": self.settings, "checksum": self._checksum, "seconds": self.seconds}

    def _resume(self, header: Header, body: memoryview) -> None:
        self._begin(self._start, body)
        self.seconds = header["seconds"]
