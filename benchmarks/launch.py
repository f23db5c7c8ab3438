"""Runs a bot with discord.py pointed at the stand-in, and with every other host out of reach.

Usage: launch.py PORT MODULE [ARGUMENT…]. It is a script, so that it can also start an installed Tablehand.
"""

import importlib
import sys
from typing import Any

import discord.gateway
import discord.http
import yarl


def only_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    host = None
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event == "socket.connect" and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    if host not in (None, "127.0.0.1", "::1", "localhost"):
        raise RuntimeError(f"refused to reach {host}")


if __name__ == "__main__":
    _, port, module, *rest = sys.argv
    sys.addaudithook(only_loopback)
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    sys.argv = [module, *rest]
    importlib.import_module(module).main()
