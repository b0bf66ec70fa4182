"""A match's random numbers. They come from a hash, so that a resumed match meets the same under any
version of Python."""

import hashlib
from collections.abc import Iterator


def random_numbers(seed: int, purpose: object) -> Iterator[int]:
    digest = f"{seed} {purpose}".encode()
    while True:
        digest = hashlib.sha256(digest).digest()
        yield int.from_bytes(digest[:8])
