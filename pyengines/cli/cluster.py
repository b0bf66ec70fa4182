"""Start a cluster for training, or add this machine to one. Ctrl-C takes it out again."""

import argparse
import sys

from pyengines.cli import arguments as shared
from pyengines.cluster import access, machine
from pyengines.engine.options import usable_cores


def configure(parser: argparse.ArgumentParser) -> None:
    roles = parser.add_subparsers(dest="role", required=True)
    head = roles.add_parser("head", help="start a cluster", allow_abbrev=False)
    head.add_argument(
        "--listen",
        dest="address",
        default=access.LOOPBACK,
        metavar="IP[:PORT]",
        help=f"this machine's address on a private network (default {access.LOOPBACK})",
    )
    join = roles.add_parser("join", help="add this machine to a cluster", allow_abbrev=False)
    join.add_argument("address", metavar="HOST[:PORT]", help="the head's")
    for role in (head, join):
        role.add_argument(
            "--cores",
            type=shared.number(0, 4096, int),
            default=usable_cores(),
            metavar="N",
            help="workers on this machine (default one for each core)",
        )
        role.add_argument("--inference", action="store_true", help="run the inference server here")


def run(arguments: argparse.Namespace) -> None:
    take_part = machine.lead if arguments.role == "head" else machine.join
    take_part(
        access.Address.read(arguments.address),
        arguments.cores,
        arguments.inference,
        lambda text: print(text, file=sys.stderr, flush=True),
    )
