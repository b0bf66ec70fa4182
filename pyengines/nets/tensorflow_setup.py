"""Imports TensorFlow quietly, or says how to get it."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyengines.errors import missing_library

__all__ = ["Tensor", "has_gpu", "keras", "tf", "use_threads"]

Tensor = Any


@contextmanager
def _native_stderr_discarded() -> Iterator[None]:
    """TensorFlow's libraries announce themselves before they read their log level."""
    sys.stderr.flush()
    original = os.dup(2)
    with Path(os.devnull).open("wb") as sink:
        os.dup2(sink.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(original, 2)
            os.close(original)


os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# Otherwise the first process takes a GPU's whole memory, and each new size of batch is tuned on the
# game's clock.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
os.environ.setdefault("TF_CUDNN_USE_AUTOTUNE", "0")
os.environ["KERAS_BACKEND"] = "tensorflow"
try:
    with _native_stderr_discarded():
        import keras
        import tensorflow as tf
except ImportError as error:
    raise missing_library("TensorFlow", error) from None
tf.get_logger().setLevel("ERROR")


def has_gpu() -> bool:
    return bool(tf.config.get_visible_devices("GPU"))


def use_threads(within_an_operation: int, across_operations: int) -> None:
    """Before TensorFlow has run anything."""
    tf.config.threading.set_intra_op_parallelism_threads(within_an_operation)
    tf.config.threading.set_inter_op_parallelism_threads(across_operations)
