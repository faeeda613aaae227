"""Listening for browsers."""

import socket
from contextlib import suppress
from pathlib import Path

import uvicorn
from threadpoolctl import threadpool_limits

from phraseo import progress
from phraseo.errors import PhraseoError
from phraseo.interface import option
from phraseo.lexicon.front import Lexicon
from phraseo.web.access import Access
from phraseo.web.app import create_app

GRACE_SECONDS = 5
"""How long a stopping server waits for requests under way, such as an upload."""


class Server:
    """The workbench on a socket. A `port` of 0 takes any that is free."""

    def __init__(self, lexicon: Lexicon | Path, access: Access, port: int) -> None:
        self.app = create_app(lexicon, access)
        config = uvicorn.Config(
            self.app,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)
        family = socket.AF_INET6 if ":" in access.host else socket.AF_INET
        try:
            self._socket = socket.create_server((access.host, port), family=family)
        except OSError as error:
            raise PhraseoError(
                f"Cannot listen on {access.host}, port {port}: {error.strerror}. "
                f"Choose another port with {option('port')}, or another host."
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        host = f"[{access.host}]" if family == socket.AF_INET6 else access.host
        self.address = f"http://{host}:{self._socket.getsockname()[1]}/"

    def run(self) -> None:
        """Serve until `stop` or Ctrl+C."""
        progress.shown.set(False)
        # Between the small products of a page, idle BLAS threads would keep a core busy.
        with self._socket, threadpool_limits(1), suppress(KeyboardInterrupt):
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True
