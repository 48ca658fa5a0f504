"""Run a module as `python -m` would, with discord.py's base URLs set to a loopback port.

Usage: launch.py PORT MODULE [module.NAME=number ...]
"""

import importlib
import runpy
import sys

import discord
import yarl

if __name__ == "__main__":
    _, port, module, *overrides = sys.argv
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.Asset.BASE = f"http://127.0.0.1:{port}/cdn"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    for override in overrides:
        target, value = override.split("=")
        module_name, _, name = target.rpartition(".")
        setattr(importlib.import_module(module_name), name, float(value))
    del sys.argv[1:]
    runpy.run_module(module, run_name="__main__", alter_sys=True)
