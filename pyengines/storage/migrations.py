"""Turns the header of a format's old version into that of the next, as a file is read.

Each function holds what was true of its version, so none may use the code of today's.
"""

from typing import Any

Header = dict[str, Any]


def label_1_to_2(header: Header) -> Header:
    """`features` was their version alone, beside `clues`, the number of threat inputs."""
    rest = {name: value for name, value in header.items() if name != "clues"}
    threats = {"threat_inputs": header["clues"]} if "clues" in header else {}
    return rest | {"features": {"version": header.get("features"), **threats}}


def net_1_to_2(header: Header) -> Header:
    """The game implied the architecture, and `hidden` and `policy_hidden` gave its widths."""
    rest = label_1_to_2(header)
    hidden, policy_hidden = rest.pop("hidden", None), rest.pop("policy_hidden", None)
    if header.get("game") == "hatetris":
        architecture, later = "patches", {"unit": 32}
    elif header.get("game") == "gomoku":
        architecture, later = "cells", {"first": policy_hidden, "second": policy_hidden}
    else:
        architecture, later = "perspectives", {"policy": policy_hidden}
    layers = [{"name": "input", "units": hidden, "activation": "screlu"}]
    layers += [{"name": n, "units": units, "activation": "crelu"} for n, units in later.items()]
    return rest | {"architecture": architecture, "layers": layers}


def model_label_1_to_2(header: Header) -> Header:
    """A HATETRIS model's label is its net's header."""
    return net_1_to_2(header) if header.get("game") == "hatetris" else label_1_to_2(header)


def beam_1_to_2(header: Header) -> Header:
    """A model's setting was always its checksum."""
    return header | {"checksum": header["settings"]["model"]}


def run_1_to_2(header: Header) -> Header:
    """Stages were not timed, and no generation was the last. A gate did not name its opponent,
    which was the latest net to be promoted, and each opponent had an Elo curve of its own."""
    best, untimed = 0, {"is_last": False, "seconds_per_position": None}
    for record in header["history"]:
        record["stage_seconds"] = {}
        if "opponents" in record:
            record |= untimed
            record["gate"]["opponent"] = best
            record["curves"] = {n: v for n, v in record["curves"].items() if n[:4] != "elo/"}
            best = record["generation"] if record["promoted"] else best
    if header["current"]:
        header["current"] |= untimed
    return header
