"""Sparse sums for training. TensorFlow's own are several times slower on a CPU, so there the core
does them. A SavedModel cannot hold that, and takes the plain ones, as a GPU does."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengines import _core
from pyengines.nets.tensorflow_setup import has_gpu, tf

Tensor = Any


def is_fused(training: bool) -> bool:
    return training and not has_gpu()


def run_in_core(function: Callable[..., Any], shape: Tensor, *arguments: Tensor) -> Tensor:
    result = tf.numpy_function(function, arguments, tf.float32, stateful=False)
    return tf.ensure_shape(result, shape)


def sum_rows(table: Tensor, rows: Tensor, owners: Tensor, count: Tensor, fused: bool) -> Tensor:
    """For each of `count` owners, the sum of its rows of `table`. `owners` is sorted."""
    if not fused:
        return tf.sparse.segment_sum(table, rows, owners, num_segments=count)
    unscaled = tf.zeros(0)

    def forward(source: Tensor) -> tuple[Tensor, Any]:
        def gradient(upstream: Tensor) -> Tensor:
            arguments = upstream, owners, rows, unscaled, table.shape[0]
            return run_in_core(_core.add_rows, table.shape, *arguments)

        shape = None, table.shape[1]
        return run_in_core(_core.add_rows, shape, source, rows, owners, unscaled, count), gradient

    return tf.custom_gradient(forward)(tf.convert_to_tensor(table))


def sum_outputs(units: Tensor, table: Tensor, rows: Tensor, owners: Tensor, fused: bool) -> Tensor:
    """For each row of `rows`, the sum of those outputs of a dense layer over its owner's units."""
    if not fused:
        return sum_columns(tf.matmul(units, table, transpose_b=True), rows, owners)

    def outputs(units: Any, table: Any, rows: Any, owners: Any) -> Any:
        return sum(_core.dot_rows(units, owners, table, column)[:, 0] for column in rows.T)

    def unit_gradients(upstream: Any, table: Any, rows: Any, owners: Any, count: int) -> Any:
        return sum(_core.add_rows(table, column, owners, upstream, count) for column in rows.T)

    def table_gradients(upstream: Any, units: Any, rows: Any, owners: Any) -> Any:
        return sum(
            _core.add_rows(units, owners, column, upstream, table.shape[0]) for column in rows.T
        )

    def forward(units: Tensor, table: Tensor) -> tuple[Tensor, Any]:
        def gradient(upstream: Tensor) -> tuple[Tensor, Tensor]:
            return (
                run_in_core(
                    unit_gradients, units.shape, upstream, table, rows, owners, tf.shape(units)[0]
                ),
                run_in_core(table_gradients, table.shape, upstream, units, rows, owners),
            )

        return run_in_core(outputs, [None], units, table, rows, owners), gradient

    return tf.custom_gradient(forward)(units, tf.convert_to_tensor(table))


def sum_columns(outputs: Tensor, columns: Tensor, owners: Tensor) -> Tensor:
    """For each row of `columns`, the sum of those numbers in its owner's row of `outputs`."""
    places = columns + owners[:, None] * outputs.shape[1]
    return sum_picked(tf.reshape(outputs, [-1]), places, fused=False)


def sum_picked(numbers: Tensor, places: Tensor, fused: bool) -> Tensor:
    """The sum of `numbers` over each row of `places`."""
    if not fused:
        return tf.reduce_sum(tf.gather(numbers, places), 1)

    def sums(numbers: NDArray[np.float32], places: NDArray[np.int32]) -> Any:
        return sum(numbers.take(column) for column in places.T)

    def spread(upstream: NDArray[np.float32], places: NDArray[np.int32], count: int) -> Any:
        return np.float32(sum(np.bincount(column, upstream, count) for column in places.T))

    def forward(source: Tensor) -> tuple[Tensor, Any]:
        def gradient(upstream: Tensor) -> Tensor:
            return run_in_core(spread, source.shape, upstream, places, tf.size(source))

        return run_in_core(sums, [None], source, places), gradient

    return tf.custom_gradient(forward)(tf.convert_to_tensor(numbers))
