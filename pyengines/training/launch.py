"""Starts or resumes a run. Mistakes are reported before TensorFlow is imported."""

from __future__ import annotations

import dataclasses
import errno
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from pyengines.errors import InputError
from pyengines.nets.model import SHIPPED
from pyengines.nets.quantise import Weights
from pyengines.storage.files import user_path
from pyengines.training.plan import TrainingPlan
from pyengines.training.run_folder import Record, RunFolder, RunState
from pyengines.training.settings import RunSettings, Values, inherited, resumed
from pyengines.training.status import Heartbeat
from pyengines.training.strength import gate_share
from pyengines.training.worker_pool import WorkerPool
from pyengines.values import number, read_named

#: Takes a run's settings, and what to call with a warning.
OpenWorkers = Callable[[RunSettings, Callable[[str], None]], AbstractContextManager[WorkerPool]]


def train(plan: TrainingPlan, out: Path, given: Values, open_workers: OpenWorkers) -> Record:
    """Returns a summary of the whole run."""
    folder = RunFolder(plan.folder(out, given))
    _prepare(plan, folder, given)

    from pyengines.nets.tensorflow_setup import has_gpu, tf
    from pyengines.training.progress import Display
    from pyengines.training.recipe import RunContext

    with folder.locked(), Display() as display, ExitStack() as stack:
        state, weights = _prepare(plan, folder, given)  # another process may have held the lock
        workers = stack.enter_context(open_workers(plan.settings(**state.settings), display.warn))
        folder.write_state(state)
        heartbeat = stack.enter_context(Heartbeat(folder, workers))
        if state.stage != "start":
            display.say(
                f"resuming generation {state.generation} after {state.seconds / 60:.1f} minutes"
            )
        if has_gpu():
            display.say("learning on the GPU")
        generations = len(state.history)
        try:
            best = plan.recipe(RunContext(folder, state, display, workers, heartbeat)).run(weights)
        except tf.errors.OpError as error:
            raise OSError(errno.EIO, " ".join(error.message.split())[:300]) from None
        if len(state.history) == generations >= state.settings["generations"] > 0:
            display.say(f"the run has its {generations} generations; raise --generations to go on")
        elif state.stage == "gate":
            display.say("time ran out before the last net was judged; raise --minutes to go on")
        elif len(state.history) == generations:
            display.say("too little time is left for another generation; raise --minutes to go on")
    return {
        "best": str(best),
        "best_generation": state.best,
        "minutes": state.seconds / 60,
        "core_hours": state.cpu_seconds / 3600,
        "gate_share": gate_share(state.history),
        "generations": state.history,
    }


def _prepare(
    plan: TrainingPlan, folder: RunFolder, given: Values
) -> tuple[RunState, Weights | None]:
    """The run's state, and the weights that it starts from if it has yet to save them."""
    state = folder.read_state()
    weights = None
    if state is None or state.stage == "start":
        state, weights = _new_run(plan, given)
    elif state.game != plan.game:
        raise InputError(f"{folder.path} holds a {state.game} run, not a {plan.game} one")
    else:
        state.settings = dataclasses.asdict(resumed(plan.settings, state.settings, given))
    state.settings = dict(plan.settle(state.settings, given))
    return state, weights


def _new_run(plan: TrainingPlan, given: Values) -> tuple[RunState, Weights | None]:
    values = {**plan.defaults(given), **given}
    start = values.get("start")
    if not start:
        return RunState(plan.game, dataclasses.asdict(resumed(plan.settings, {}, values))), None

    path = plan.shipped(given) if start == SHIPPED else user_path(start)
    if path is None:
        raise InputError(f"{plan.game} has no shipped net")
    training, shape, weights = plan.read_start(path, given)
    try:
        if not isinstance(training, dict):
            raise InputError("its header is damaged")
        passed_on = inherited(plan.settings, training.get("settings", {}), given)
        positions = read_named("positions", number(0, 1e15, int), training.get("positions", 0))
        seconds = read_named("cpu_seconds", number(0, 1e15), training.get("cpu_seconds", 0))
    except InputError as error:
        raise InputError(f"cannot start from the net {path}: {error}") from None
    settings = resumed(plan.settings, {}, {**values, **passed_on, **given, **shape})
    return RunState(
        plan.game,
        dataclasses.asdict(settings),
        net_plays=True,
        inherited_positions=positions,
        inherited_cpu_seconds=seconds,
    ), weights
