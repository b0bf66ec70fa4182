"""Imports Ray with authentication on and its reports off, or says how to get it."""

import os

from pyengines.errors import missing_library

__all__ = ["ray"]

# Ray reads these as it is imported, and hands them on to each process that it starts.
os.environ["RAY_AUTH_MODE"] = "token"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
# Even so, it would ask for a cloud's metadata and report that reports are off. Those are its only
# HTTP requests, and they fail before they connect if the proxy has no host.
os.environ |= {"http_proxy": "http://", "https_proxy": "http://", "no_proxy": "none.invalid"}
os.environ["grpc_proxy"] = ""  # noqa: SIM112 (or gRPC would complain of that proxy)
try:
    import ray
except ImportError as error:
    raise missing_library("Ray", error) from None
