"""Gradient descent for a net whose first layer is a large table, of which a batch uses little."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pyengines import _core
from pyengines.nets.architectures import Inputs, NamedModel
from pyengines.nets.quantise import Layer, Weights
from pyengines.nets.sparse_ops import Tensor
from pyengines.nets.tensorflow_setup import tf
from pyengines.training.optimiser import Optimiser


class RowOptimiser(Optimiser):
    """The core sums and moves the table's rows, and TensorFlow does all that follows the sums."""

    def __init__(
        self, net: NamedModel, table: Layer, loss: Callable[[Inputs], Tensor], names: list[str]
    ) -> None:
        """`loss` is a sum over the batch. It gets the table's `sums`, and the arrays named."""
        self._layer, self._names = table, names
        self._variable = getattr(net, table.name)
        super().__init__([each for each in net.trainable_weights if each is not self._variable])
        self._loss = loss
        self._rest = tf.function(self._descend_rest, jit_compile=True)

    def run(self, *arguments: Any) -> int:
        self._table = _core.RowTable(self._variable.numpy(), self._layer.limit)
        steps = super().run(*arguments)
        self._variable.assign(self._table.weights())
        return steps

    def weights(self) -> Weights:
        """All the net's, as they are during a run. Any thread may ask."""
        rest = {weight.name: weight.numpy() for weight in self._weights}
        return rest | {self._layer.name: self._table.weights()}

    def _step(self, batch: Mapping[str, Any], rate: float, decay: float) -> None:
        active = batch["inputs"], batch["input_owners"]
        arrays = {name: batch[name] for name in self._names}
        sums = self._table.sums(*active, len(batch[self._names[0]]))
        sum_gradients = self._rest(arrays | {"sums": sums}, tf.constant([rate, decay]))
        self._table.descend(*active, sum_gradients.numpy(), rate)

    def _descend_rest(self, batch: Inputs, rate_and_decay: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            tape.watch(batch["sums"])
            loss = self._loss(batch)
        sum_gradients, *gradients = tape.gradient(loss, [batch["sums"], *self._weights])
        self._apply(gradients, *tf.unstack(rate_and_decay))
        return sum_gradients
