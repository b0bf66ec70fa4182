"""Gradient descent on a CPU, for a net whose largest weights are sparse tables."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from pyengines import _core
from pyengines.nets.keras_model import NO_PLANES, NamedModel, SparseTable
from pyengines.nets.quantise import Weights
from pyengines.nets.tensorflow_setup import Tensor, tf
from pyengines.training.learning.graphs import graph_of
from pyengines.training.learning.optimiser import Optimiser

T = TypeVar("T")
#: Takes the net's tables, a part's number and the whole batch. Calls each table's `backward` for
#: that part's share, and returns the gradients of the `dense_weights`. The loss is a sum.
Backpropagate = Callable[[list[_core.SparseLayer], int, Any], list[Tensor]]


def dense_weights(net: NamedModel) -> list[Tensor]:
    sparse = {name for table in net.tables for name in (table.weights, table.biases)}
    return [weight for weight in net.trainable_weights if weight.name not in sparse]


def sparse_layers(
    net: NamedModel, floor: float = 1, parts: int = 1, factorise: bool = False
) -> list[_core.SparseLayer]:
    """The core's copies of the net's tables."""

    def layer(table: SparseTable) -> _core.SparseLayer:
        rows = np.vstack([getattr(net, name) for name in (table.weights, table.biases) if name])
        limit, planes = net.limits[table.weights], table.planes if factorise else NO_PLANES
        return _core.SparseLayer(
            rows, bool(table.biases), table.is_screlu, limit, floor, parts, planes, "auto"
        )

    return [layer(table) for table in net.tables]


class SparseOptimiser(Optimiser):
    """The core sums and moves the tables' rows, and TensorFlow does the dense layers. Each of
    `parts` threads takes a share of every step."""

    def __init__(
        self,
        net: NamedModel,
        backpropagate: Backpropagate,
        floor: float,
        parts: int = 1,
        factorise: bool = False,
    ) -> None:
        super().__init__(dense_weights(net))
        self._net, self._backpropagate = net, backpropagate
        self._parts = parts
        self._copy_tables = partial(sparse_layers, net, floor, parts, factorise)
        self._layers: list[_core.SparseLayer] = []
        self._moving = threading.Lock()
        self._helpers = ThreadPoolExecutor(max(1, parts - 1))
        gradients = [tf.TensorSpec(weight.shape) for weight in self._weights] * parts
        self._move_dense = graph_of(
            tf.function(self._apply_sum, jit_compile=True), [tf.TensorSpec([2]), *gradients]
        )

    def run(self, *arguments: Any) -> int:
        self._layers = self._copy_tables()
        steps = super().run(*arguments)
        self._net.import_weights(self.weights())
        return steps

    def weights(self) -> Weights:
        """All the net's, as they are during a run. Any thread may ask."""
        with self._moving:
            weights = {weight.name: weight.numpy() for weight in self._weights}
            for table, layer in zip(self._net.tables, self._layers, strict=True):
                weights[table.weights] = rows = layer.weights()
                if table.biases:
                    weights |= {table.weights: rows[:-1], table.biases: rows[-1]}
        return weights

    def _step(self, batch: Any, rate: float, decay: float) -> None:
        gradients = self._in_parts(lambda part: self._backpropagate(self._layers, part, batch))

        def descend(part: int) -> None:
            if part == 0:
                self._move_dense(np.array([rate, decay], np.float32), *chain(*gradients))
            for table, layer in zip(self._net.tables, self._layers, strict=True):
                layer.descend(part, table.rate * rate, decay)

        with self._moving:
            self._in_parts(descend)

    def _in_parts(self, work: Callable[[int], T]) -> list[T]:
        others = self._helpers.map(work, range(1, self._parts))
        return [work(0), *others]

    def _apply_sum(self, rate_and_decay: Tensor, *gradients: Tensor) -> None:
        count = len(self._weights)
        sums = [tf.add_n(gradients[index::count]) for index in range(count)]
        self._apply(sums, *tf.unstack(rate_and_decay))
