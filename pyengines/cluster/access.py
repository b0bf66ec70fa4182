"""A cluster's address and its token."""

from __future__ import annotations

import ipaddress
import os
import re
import secrets
import socket
from pathlib import Path
from typing import NamedTuple

from pyengines.errors import InputError

DEFAULT_PORT = 6379
LOOPBACK = "127.0.0.1"

_ADDRESS = re.compile(r"(\w[\w.-]{0,252})(?::(\d{1,5}))?", re.ASCII)
_CONNECT_SECONDS = 5
#: One for the whole process, since Ray reads a token only once.
_THROWAWAY_TOKEN = secrets.token_hex(32)


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def read(cls, text: str) -> Address:
        found = _ADDRESS.fullmatch(text.strip())
        if not found or not 0 < int(found[2] or DEFAULT_PORT) < 1 << 16:
            raise InputError(f"a cluster's address is HOST or HOST:PORT, not {text[:100]!r}")
        return cls(found[1], int(found[2] or DEFAULT_PORT))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    def own_ip(self) -> str:
        """This machine's, on the way there. Raises ConnectionError if nothing answers."""
        try:
            with socket.socket() as probe:
                probe.settimeout(_CONNECT_SECONDS)
                probe.connect(self)
                return str(probe.getsockname()[0])
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ConnectionError(f"no cluster answers at {self}: {cause}") from None

    def check_free(self) -> None:
        """Whether a head could listen there."""
        try:
            if ipaddress.IPv4Address(self.host).is_unspecified:
                raise ValueError("give the address at which the other machines reach this one")
            socket.create_server(self).close()
        except ipaddress.AddressValueError:
            raise InputError(f"a head listens on an IPv4 address, not on {self.host!r}") from None
        except (OSError, ValueError) as error:
            cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else error
            raise InputError(f"cannot listen at {self}: {cause}") from None


def keep_to(ip: str) -> None:
    """Call it before Ray is imported. Ray would swap a loopback address for an outward one."""
    os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0" if is_loopback(ip) else "1"


def is_loopback(ip: str) -> bool:
    return ipaddress.ip_address(ip).is_loopback


def token_source() -> str:
    """Where Ray will find the token."""
    return "RAY_AUTH_TOKEN" if os.environ.get("RAY_AUTH_TOKEN") else str(_token_file())


def require_token() -> None:
    if not _has_token():
        raise InputError(
            f"this needs the cluster's token: copy the head's {_token_file()} to this machine, "
            "or put its text in RAY_AUTH_TOKEN"
        )


def make_token() -> None:
    """Unless there is one."""
    if not _has_token():
        _token_file().parent.mkdir(0o700, parents=True, exist_ok=True)
        _token_file().touch(0o600)
        _token_file().write_text(secrets.token_hex(32))


def use_throwaway_token() -> None:
    os.environ["RAY_AUTH_TOKEN"] = _THROWAWAY_TOKEN


def _has_token() -> bool:
    if os.environ.get("RAY_AUTH_TOKEN"):
        return True
    return _token_file().is_file() and bool(_token_file().read_bytes().strip())


def _token_file() -> Path:
    return Path(os.environ.get("RAY_AUTH_TOKEN_PATH") or Path.home() / ".ray" / "auth_token")
