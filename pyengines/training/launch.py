"""Starts or resumes a run. Mistakes are reported before TensorFlow is imported."""

from __future__ import annotations

import dataclasses
import errno
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path

from pyengines._storage import user_path
from pyengines.errors import InputError
from pyengines.nets.model import SHIPPED
from pyengines.nets.quantise import Weights
from pyengines.training.courses import Course
from pyengines.training.crew import Crew
from pyengines.training.run_folder import Record, RunFolder, RunState
from pyengines.training.settings import RunSettings, Values, resumed
from pyengines.training.status import Pulse

#: Takes a run's settings, and what to call with a warning.
Hire = Callable[[RunSettings, Callable[[str], None]], AbstractContextManager[Crew]]


def train(course: Course, out: Path, given: Values, hire: Hire) -> Record:
    """Returns a summary of the whole run."""
    folder = RunFolder(course.folder(out, given))
    _plan(course, folder, given)

    from pyengines.nets.tensorflow_setup import has_gpu, tf
    from pyengines.training.progress import Display
    from pyengines.training.recipe import Workshop

    with folder.locked(), Display() as display, ExitStack() as stack:
        state, weights = _plan(course, folder, given)  # another process may have held the lock
        crew = stack.enter_context(hire(course.settings(**state.settings), display.warn))
        folder.write_state(state)
        pulse = stack.enter_context(Pulse(folder, crew))
        if state.stage != "start":
            display.say(
                f"resuming generation {state.generation} after {state.seconds / 60:.1f} minutes"
            )
        if has_gpu():
            display.say("learning on the GPU")
        generations = len(state.history)
        try:
            best = course.recipe(Workshop(folder, state, display, crew, pulse)).run(weights)
        except tf.errors.OpError as error:
            raise OSError(errno.EIO, " ".join(error.message.split())[:300]) from None
        if len(state.history) == generations >= state.settings["generations"] > 0:
            display.say(f"the run has its {generations} generations; raise --generations to go on")
        elif state.stage == "gate":
            display.say("time ran out before the last net was judged; raise --minutes to go on")
        elif len(state.history) == generations:
            display.say("the run has used its time; raise --minutes to go on")
    return {
        "best": str(best),
        "best_generation": state.best,
        "minutes": state.seconds / 60,
        "core_hours": state.cpu_seconds / 3600,
        "generations": state.history,
    }


def _plan(course: Course, folder: RunFolder, given: Values) -> tuple[RunState, Weights | None]:
    """The run's state, and the weights that it starts from if it has yet to save them."""
    state = folder.read_state()
    weights = None
    if state is None or state.stage == "start":
        state, weights = _new_run(course, given)
    elif state.game != course.game:
        raise InputError(f"{folder.path} holds a {state.game} run, not a {course.game} one")
    else:
        state.settings = dataclasses.asdict(resumed(course.settings, state.settings, given))
    state.settings = dict(course.settle(state.settings, given))
    return state, weights


def _new_run(course: Course, given: Values) -> tuple[RunState, Weights | None]:
    values = {**course.defaults(given), **given}
    start = values.get("start")
    if not start:
        return RunState(course.game, dataclasses.asdict(resumed(course.settings, {}, values))), None

    path = course.shipped(given) if start == SHIPPED else user_path(start)
    if path is None:
        raise InputError(f"{course.game} has no shipped net")
    cost, shape, weights = course.read_start(path, given)
    return RunState(
        course.game,
        dataclasses.asdict(resumed(course.settings, {}, {**values, **shape})),
        net_plays=True,
        inherited_positions=cost.get("positions", 0),
        inherited_cpu_seconds=cost.get("cpu_seconds", 0),
    ), weights
