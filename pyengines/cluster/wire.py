"""Requests and answers as bytes, which Ray passes on several times faster than arrays."""

from __future__ import annotations

import numpy as np

from pyengines.cluster.batcher import OWNERS
from pyengines.nets.serving import Answer, Positions

#: Every number in them fits 16 bits. Each list of owners travels as the lengths of its runs.
_PLAIN = ("inputs", "buckets", "moves", "cells", "packed", "codes")
_COLUMNS = {"moves": 5, "cells": 2}


def write_positions(positions: Positions) -> bytes:
    count = len(positions["buckets"])
    parts = [positions[name].ravel() for name in _PLAIN]
    parts += [np.bincount(positions[name], minlength=n * count) for name, n in OWNERS.items()]
    sizes = np.array([len(part) for part in parts], "<u4")
    return sizes.tobytes() + np.concatenate(parts).astype("<u2").tobytes()


def read_positions(request: bytes) -> Positions:
    sizes = np.frombuffer(request, "<u4", len(_PLAIN) + len(OWNERS))
    numbers = np.frombuffer(request, "<u2", offset=sizes.nbytes).astype(np.int32)
    arrays = dict(zip([*_PLAIN, *OWNERS], np.split(numbers, sizes.cumsum()[:-1]), strict=True))
    for name in OWNERS:
        arrays[name] = np.arange(len(arrays[name]), dtype=np.int32).repeat(arrays[name])
    return arrays | {name: arrays[name].reshape(-1, count) for name, count in _COLUMNS.items()}


def write_answer(answer: Answer) -> bytes:
    return b"".join(logits.astype("<f4").tobytes() for logits in answer)


def read_answer(reply: bytes, positions: int) -> Answer:
    logits = np.frombuffer(reply, "<f4")
    return logits[: 3 * positions].reshape(-1, 3), logits[3 * positions :]
