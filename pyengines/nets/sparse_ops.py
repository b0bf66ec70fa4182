"""Sparse sums with gradients that are several times faster on a CPU than TensorFlow's own."""

from typing import Any

import numpy as np

from pyengines.nets.tensorflow_setup import has_gpu, tf

Tensor = Any


def sum_rows(table: Tensor, rows: Tensor, owners: Tensor, count: Tensor) -> Tensor:
    """For each of `count` owners, the sum of its rows of `table`. `owners` is sorted."""
    if has_gpu():
        return tf.sparse.segment_sum(table, rows, owners, num_segments=count)

    def forward(source: Tensor) -> tuple[Tensor, Any]:
        def gradient(upstream: Tensor) -> Tensor:
            # The same sum with rows and owners swapped. NumPy sorts 16-bit keys in linear time.
            order = tf.numpy_function(
                lambda keys: np.argsort(keys.astype(np.uint16), kind="stable"), [rows], tf.int64
            )
            order.set_shape([None])
            return tf.sparse.segment_sum(
                upstream,
                tf.gather(owners, order),
                tf.gather(rows, order),
                num_segments=table.shape[0],
            )

        return tf.sparse.segment_sum(source, rows, owners, num_segments=count), gradient

    return tf.custom_gradient(forward)(tf.convert_to_tensor(table))


def sum_picked(numbers: Tensor, places: Tensor) -> Tensor:
    """The sum of `numbers` over each row of `places`."""
    if has_gpu():  # its Bincount takes no weights
        return tf.reduce_sum(tf.gather(numbers, places), 1)

    def forward(source: Tensor) -> tuple[Tensor, Any]:
        flat = tf.reshape(tf.transpose(places), [-1])

        def gradient(upstream: Tensor) -> Tensor:
            weights = tf.concat([upstream] * places.shape[1], 0)
            return tf.raw_ops.Bincount(arr=flat, size=tf.size(source), weights=weights)

        return tf.add_n(tf.split(tf.gather(source, flat), places.shape[1])), gradient

    return tf.custom_gradient(forward)(tf.convert_to_tensor(numbers))
