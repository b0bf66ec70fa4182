"""Gradient descent, for any net."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

from pyengines.nets.keras_model import Inputs
from pyengines.nets.tensorflow_setup import Tensor, keras, tf


class Optimiser(ABC):
    """Each `run` anneals its own learning rate from a fresh optimiser, so that a checkpoint needs
    nothing but weights."""

    def __init__(self, weights: list[Tensor]) -> None:
        self._weights = weights
        self._adam = keras.optimizers.Adam(0.0, beta_2=0.99)
        self._adam.build(weights)

    def run(
        self,
        sample: Callable[[], Any],
        steps: int,
        peak_rate: float,
        peak_decay: float,
        deadline: float,
        on_progress: Callable[[float], None],
        on_end: Callable[[], None] = lambda: None,
    ) -> int:
        """Returns the steps taken: fewer if the deadline is near, with the annealing sped up.
        However it ends, it calls `on_end` before it waits for a sample that is under way."""
        for variable in self._adam.variables:
            variable.assign(tf.zeros_like(variable))
        started, done, step = time.monotonic(), 0.0, 0
        warm_up = min(50, 1 + steps // 10)
        with ThreadPoolExecutor(1) as pool, ExitStack() as ending:
            ending.callback(on_end)
            upcoming = pool.submit(sample)
            while done < 1:
                batch, upcoming = upcoming.result(), pool.submit(sample)
                step += 1
                level = min(1, step / warm_up) * (1 - done)
                self._step(batch, level * peak_rate, level * peak_decay)
                hurry = (time.monotonic() - started) / max(1e-3, deadline - started)
                done = max(step / steps, hurry)
                on_progress(done)
        return step

    @abstractmethod
    def _step(self, batch: Any, rate: float, decay: float) -> None: ...

    def _apply(self, gradients: list[Tensor], rate: Tensor, decay: Tensor) -> None:
        for weight in self._weights:
            if len(weight.shape) > 1:  # biases do not decay
                weight.assign(weight * (1 - decay))
        self._adam.learning_rate = rate
        self._adam.apply(gradients, self._weights)


class GraphOptimiser(Optimiser):
    """A whole step is one TensorFlow graph."""

    def __init__(
        self, weights: list[Tensor], loss: Callable[[Inputs], Tensor], specs: Mapping[str, Tensor]
    ) -> None:
        super().__init__(weights)
        self._loss = loss
        scalar = tf.TensorSpec([])
        self._graph = tf.function(self._descend, input_signature=[specs, scalar, scalar])

    def _step(self, batch: Mapping[str, Any], rate: float, decay: float) -> None:
        self._graph(batch, rate, decay)

    def _descend(self, batch: Inputs, rate: Tensor, decay: Tensor) -> None:
        with tf.GradientTape() as tape:
            loss = self._loss(batch)
        gradients = tape.gradient(loss, self._weights, unconnected_gradients="zero")
        dense = [tf.convert_to_tensor(each) for each in gradients]
        tf.function(self._apply, jit_compile=True)(dense, rate, decay)
