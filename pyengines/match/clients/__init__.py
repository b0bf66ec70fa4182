"""The manager's side of each protocol."""

from pyengines.match.clients.client import Client
from pyengines.match.clients.gomocup import GomocupClient
from pyengines.match.clients.gtp import GtpClient
from pyengines.match.clients.uci import UciClient
from pyengines.match.clients.xboard import XboardClient

CLIENTS: dict[str, type[Client]] = {
    "uci": UciClient,
    "xboard": XboardClient,
    "gtp": GtpClient,
    "gomocup": GomocupClient,
}
