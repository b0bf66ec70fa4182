"""The settings of HATETRIS training."""

import re
from dataclasses import dataclass

from pyengines._core import hatetris as core
from pyengines.errors import InputError
from pyengines.games.hatetris.nets.well_net import WellShape
from pyengines.training.settings import RunSettings, setting

#: Where the published recipe differs from the default one.
PUBLISHED = {
    "rectangles": "Wx1/10,Wx2/13,Wx3/15,Wx1:-5/10,Wx1:2/10",
    "master_width": 10_000,
    "training_width": 64,
    "training_depth": 10,
    "min_positions": 2000,
    "max_positions": 200_000,
    "epochs": 10.0,
    "minibatch": 512,
    "optimism": 0.5,
}


@dataclass(frozen=True)
class HatetrisSettings(RunSettings):
    aeon: str = setting(
        "", "the run's name; it is kept in a folder of that name within --out", local=True
    )
    recipe: str = setting(
        "backups", "how wells are labelled", choices=("backups", "published"), fixed=True
    )
    well_width: int = setting(10, "columns", *core.WIDTH_LIMITS, fixed=True)
    well_height: int = setting(
        20, "rows, four of them above the bar", *core.HEIGHT_LIMITS, fixed=True
    )
    rectangles: str = setting(
        "",
        "patches to use in place of windows, each WIDTHxHEIGHT[:ROWS][/BITS]",
        fixed=True,
    )
    hidden: int = setting(64, "accumulator width", 32, 2048, multiple_of=32, fixed=True)

    master_width: int = setting(100, "width of the beams whose wells are sampled", 1, 1e7)
    master_pieces: int = setting(400, "the most pieces in a master beam", 1, 1e6)
    training_width: int = setting(12, "width of the beams that label wells", 1, 1e4)
    training_depth: int = setting(40, "their depth", 1, 1000)
    min_positions: int = setting(
        500_000, "wells labelled in the smallest generation", 100, local=True
    )
    max_positions: int = setting(10_000_000, "wells labelled in the largest generation", 100)

    rounds: int = setting(50, "backups: how often in a generation labels use a newer net", 1, 1e6)
    funnel_share: float = setting(0.5, "backups: the share of beams from made-up wells", 0, 1)
    discount: float = setting(0.98, "backups: the weight of waste a piece later", 0, 1)
    trace: float = setting(0.8, "backups: the share of a label that its parents take", 0, 1)
    open_row_waste: float = setting(0.1, "backups: waste in an open row; a buried one is 1", 0, 1)
    extra_gap_waste: float = setting(1.0, "backups: waste in each more gap of an open row", 0, 10)
    scout_share: float = setting(
        0.0, "backups: the scouts' share of the wells that are searched", 0, 0.9
    )
    scout_width: int = setting(3000, "backups: width of their beams", 1, 1e7)
    scout_depth: int = setting(5000, "backups: the most pieces in their games", 1, 1e6)
    replay: str = setting("", "backups: a game to learn as well, or a folder of games", local=True)

    minibatch: int = setting(1024, "wells in a training step", 1, 65_536)
    epochs: float = setting(1.0, "passes over each well", 0.01, 1000)
    learning_rate: float = setting(0.003, "peak rate; it falls as the run's data grows", 0, 1)
    optimism: float = setting(
        0.95, "the expectile of labels to learn; 0.5 is the mean", 0.01, 0.999
    )

    gate_beams: int = setting(32, "beams whose mean score judges a net", 2, 1e5)
    gate_width: int = setting(50, "their width", 1, 1e7)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"(\w[\w.-]{0,99})?", self.aeon):
            raise InputError(f"aeon must be letters, digits, '.', '_' and '-'; not {self.aeon!r}")
        self.shape.features()

    @property
    def shape(self) -> WellShape:
        return WellShape(self.well_width, self.well_height, self.rectangles, self.hidden)

    def backups(self) -> core.BackupSettings:
        wastes = self.open_row_waste, self.extra_gap_waste
        return core.BackupSettings(self.training_depth, self.discount, self.trace, *wastes)
