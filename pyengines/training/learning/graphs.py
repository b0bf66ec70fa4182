"""Calls TensorFlow graphs with little overhead, since a training step takes a few milliseconds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyengines.nets.tensorflow_setup import Tensor, tf


def graph_of(function: Callable[..., Any], specs: Sequence[Tensor]) -> Callable[..., list[Tensor]]:
    """Its arguments are tensors or arrays that fit `specs`, and its results come as a list.
    A `tf.function` would spend longer on matching them to its signature than on small layers."""
    concrete = tf.function(function).get_concrete_function(*specs)

    def call(*arguments: Any) -> list[Tensor]:
        tensors = map(_as_tensor, arguments)
        return list(concrete.inference_fn.call_flat(*tensors, *concrete.captured_inputs) or ())

    return call


def _as_tensor(array: Any) -> Tensor:
    """Without a copy, if it starts on a cache line."""
    if isinstance(array, np.ndarray) and array.size and array.ctypes.data % 64 == 0:
        return tf.experimental.dlpack.from_dlpack(array.__dlpack__())
    return tf.convert_to_tensor(array)


def as_array(tensor: Tensor) -> Any:
    """Without a copy."""
    return np.asarray(memoryview(tensor))
