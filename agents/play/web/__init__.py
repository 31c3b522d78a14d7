"""The browser game: a server that keeps no state, and the page that it serves."""

from .server.app import create_app
from .server.launch import DEFAULT_PORT, serve

__all__ = ["DEFAULT_PORT", "create_app", "serve"]
