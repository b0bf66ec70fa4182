"""Reports a measurement that was repeated."""

import statistics


def print_medians(rounds: list[dict[str, float]]) -> None:
    for name in rounds[0]:
        values = [figures[name] for figures in rounds]
        print(
            f"{name:30} {statistics.median(values):7.2f}  ({min(values):.2f} to {max(values):.2f})"
        )
