"""A run's files. Each appears whole or not at all, and `run.state` says which stage is next."""

from __future__ import annotations

import dataclasses
import io
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pyengines.errors import InputError
from pyengines.nets.quantise import Weights
from pyengines.storage import migrations
from pyengines.storage.envelope import Format
from pyengines.storage.files import PARTIAL_SUFFIX, locked, remove, staged, write_file

STATE = Format("run state", b"PYENGRUN", 2, (migrations.run_1_to_2,))
CHECKPOINT = Format("checkpoint", b"PYENGCKP", 1)

Stage = Literal["start", "play", "train", "gate"]
Record = dict[str, Any]


@dataclass
class RunState:
    game: str
    settings: Record
    generation: int = 0
    stage: Stage = "start"
    best: int = 0
    #: Whether self-play uses the best net; until then the built-in evaluator is the better teacher.
    net_plays: bool = False
    seconds: float = 0
    cpu_seconds: float = 0
    #: The time on the clock that each stage of the generation under way has taken.
    stage_seconds: dict[str, float] = field(default_factory=dict)
    #: What the starting net had already cost.
    inherited_positions: int = 0
    inherited_cpu_seconds: float = 0
    #: What has been measured in the generation under way, and in each finished one.
    current: Record = field(default_factory=dict)
    history: list[Record] = field(default_factory=list)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.shards = path / "shards"
        self.tensorboard = path / "tensorboard"
        self.status = path / "run.status"
        self._state = path / "run.state"

    def has_state(self) -> bool:
        return self._state.exists()

    def read_state(self) -> RunState | None:
        """None if no run has started here."""
        if self.has_state():
            return RunState(**STATE.read(self._state)[0])
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is not a folder")
        ours = {"run.lock", "lost+found", self._state.name + PARTIAL_SUFFIX}
        if any(item.name not in ours for item in self.path.glob("*")):
            raise InputError(f"{self.path} holds other files and no run; give an empty folder")
        return None

    def write_state(self, state: RunState) -> None:
        STATE.write(self._state, dataclasses.asdict(state))

    @contextmanager
    def locked(self) -> Iterator[None]:
        with locked(self.path / "run.lock", f"another process is training in {self.path}"):
            for folder in (self.path, self.shards, self.path / "nets"):
                for partial in folder.glob(f"*{PARTIAL_SUFFIX}"):
                    remove(partial)
            yield

    def net_folder(self, generation: int) -> Path:
        return self.path / "nets" / f"{generation:04}"

    def model(self, generation: int) -> Path:
        """The fastest form of a generation's net."""
        nnue = self.net_folder(generation) / "net.nnue"
        return nnue if nnue.exists() else nnue.with_name("saved_model")

    def publish_best(self, generation: int) -> Path:
        source = self.net_folder(generation)
        if not (source / "saved_model").is_dir():
            raise InputError(f"the run's best net, {source}, is missing")
        with staged(self.path / "best") as partial:
            shutil.copytree(source / "saved_model", partial)
        if not (source / "net.nnue").exists():
            return self.path / "best"
        write_file(self.path / "best.nnue", (source / "net.nnue").read_bytes())
        return self.path / "best.nnue"


def write_checkpoint(folder: Path, weights: Weights) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **weights)
    CHECKPOINT.write(folder / "weights.checkpoint", {}, buffer.getvalue())


def read_checkpoint(folder: Path) -> Weights:
    _, body = CHECKPOINT.read(folder / "weights.checkpoint")
    return dict(np.load(io.BytesIO(body), allow_pickle=False))


def join_nets(nets: dict[str, Weights]) -> Weights:
    """For one checkpoint that holds several."""
    return {f"{net}:{name}": array for net in nets for name, array in nets[net].items()}


def split_nets(checkpoint: Weights) -> dict[str, Weights]:
    nets: dict[str, Weights] = {}
    for key, array in checkpoint.items():
        net, _, name = key.partition(":")
        nets.setdefault(net, {})[name] = array
    return nets
