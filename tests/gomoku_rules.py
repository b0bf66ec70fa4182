"""Gomoku's rules, written plainly. Stones are a dict from (x, y) to 0 for Black or 1 for White."""

import re

DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def point(move):
    return ord(move[0]) - ord("a"), int(move[1:]) - 1


def name(x, y):
    return f"{chr(ord('a') + x)}{y + 1}"


def split(moves):
    return re.findall("[a-z][0-9]+", moves)


def stones_of(moves):
    return {point(move): ply % 2 for ply, move in enumerate(moves)}


def step(at, direction, count):
    return at[0] + count * direction[0], at[1] + count * direction[1]


def run(stones, at, direction):
    """The unbroken line of the stone at `at`."""
    line = {at}
    for sign in (1, -1):
        count = sign
        while stones.get(step(at, direction, count)) == stones[at]:
            line.add(step(at, direction, count))
            count += sign
    return line


def wins(stones, at, rule, length=5):
    exact = rule.startswith("exact") or (rule == "renju" and stones[at] == 0)

    def counts(direction):
        line = sorted(run(stones, at, direction))
        ends = [stones.get(step(line[0], direction, -1)), stones.get(step(line[-1], direction, 1))]
        return not (rule.endswith("caro") and len(line) == length and ends == [1 - stones[at]] * 2)

    runs = [len(run(stones, at, direction)) for direction in DIRECTIONS if counts(direction)] or [0]
    return length in runs if exact else max(runs) >= length


def empty_near(stones, at, direction, size):
    points = (step(at, direction, count) for count in range(-4, 5))
    return [p for p in points if p not in stones and min(p) >= 0 and max(p) < size]


def fours(stones, at, direction, size):
    """Each four through `at`, once for each point that makes it exactly five."""
    lines = [
        (end, run(stones | {end: 0}, at, direction))
        for end in empty_near(stones, at, direction, size)
    ]
    return [frozenset(line - {end}) for end, line in lines if len(line) == 5 and end in line]


def is_forbidden(stones, at, size):
    stones = stones | {at: 0}
    if wins(stones, at, "renju"):
        return False
    if wins(stones, at, "freestyle"):
        return True
    made = [set(fours(stones, at, direction, size)) for direction in DIRECTIONS]
    if sum(map(len, made)) > 1:
        return True

    def straightening(direction):
        for end in empty_near(stones, at, direction, size):
            found = fours(stones | {end: 0}, at, direction, size)
            if len(found) == 2 and found[0] == found[1] and end in found[0]:
                yield end

    threes = [list(straightening(direction)) for direction in DIRECTIONS]
    if sum(map(bool, threes)) < 2:
        return False
    real = [
        any(
            not wins(stones | {end: 0}, end, "renju") and not is_forbidden(stones, end, size)
            for end in ends
        )
        for ends in threes
    ]
    return sum(real) > 1
