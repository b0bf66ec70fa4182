"""The settings of HATETRIS training."""

import re
from dataclasses import dataclass

from pyengines.errors import InputError
from pyengines.nets.well_net import WellShape
from pyengines.training.settings import RunSettings, setting

#: Where the published recipe differs from the default one.
PUBLISHED = {
    "master_beams": 1,
    "master_width": 10_000,
    "training_width": 64,
    "training_depth": 10,
    "min_positions": 2000,
    "max_positions": 200_000,
    "epochs": 10.0,
    "minibatch": 512,
    "quiescent_share": 1.0,
}


@dataclass(frozen=True)
class HatetrisSettings(RunSettings):
    aeon: str = setting("", "the run's name; it is kept in a folder of that name within --out")
    recipe: str = setting(
        "height", "what labels measure", choices=("height", "published"), fixed=True
    )
    well_width: int = setting(10, "columns", 4, 14, fixed=True)
    well_height: int = setting(20, "rows, four of them above the bar", 6, 30, fixed=True)
    rectangles: str = setting(
        "3x4,10x1,10x1:-5,3x2:-4", "patches, each WIDTHxHEIGHT or WIDTHxHEIGHT:ROWS", fixed=True
    )
    hidden: int = setting(64, "accumulator width", 32, 2048, multiple_of=32, fixed=True)

    master_beams: int = setting(40, "master beams at once; more run if wells are lacking", 1, 1e5)
    master_width: int = setting(100, "their width", 1, 1e7)
    master_pieces: int = setting(400, "the most pieces in a master beam", 1, 1e6)
    training_width: int = setting(4, "width of the beam that labels a well", 1, 1e6)
    training_depth: int = setting(6, "its depth", 1, 1000)
    height_share: float = setting(0.05, "recipe height: the height's share of a label", 0.001, 1)
    quiescent_share: float = setting(0.5, "the share of master beams that use quiescence", 0, 1)
    min_positions: int = setting(50_000, "wells labelled in the smallest generation", 100)
    max_positions: int = setting(1_000_000, "wells labelled in the largest generation", 100)

    minibatch: int = setting(2048, "wells in a training step", 1, 65_536)
    epochs: float = setting(2.0, "passes over a generation's wells", 0.01, 1000)
    learning_rate: float = setting(0.003, "peak rate; it falls as the run's data grows", 0, 1)

    gate_beams: int = setting(32, "beams whose mean score judges a net", 2, 1e5)
    gate_width: int = setting(50, "their width", 1, 1e7)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(\w[\w.-]{0,99})?", self.aeon):
            raise InputError(f"aeon must be letters, digits, '.', '_' and '-'; not {self.aeon!r}")
        self.shape.patches()

    @property
    def shape(self) -> WellShape:
        return WellShape(self.well_width, self.well_height, self.rectangles, self.hidden)
