"""Spells the commands that messages tell the user to type, quoted for their shell."""

import os
import shlex
import subprocess
from pathlib import Path

from simulator.engine.bot_interface import BotError
from simulator.records.record import Settings
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.storage.folder import Folder


def resume_command(folder: Folder, cluster: str | None = None) -> str:
    return _typed(
        "--resume", "--out", _argument(folder.path), *(["--cluster", cluster] if cluster else [])
    )


def check_command(bot_file: Path) -> str:
    return _typed("bots", "check", _argument(bot_file))


def replay_advice(error: BotError, settings: Settings, folder: Folder | None) -> str:
    """How to watch the game in which a bot failed."""
    is_run = settings.command == "run"
    if folder is None and not is_run:
        return "To watch that game, run this again with out=, and it will say how."
    if folder is None:
        call = f"game={error.game}, seed={settings.seed}, bots=..."
        if changes := differences(Rules(), settings.rules):
            call += f", rules={changes}"
        if settings.fixed_seats:
            call += ", fixed_seats=True"
    elif any(bot.origin == "live" for bot in settings.bots):
        call = f"{str(folder.path)!r}, game={error.game}, arm={error.arm!r}, bots=..."
    else:
        arm = [] if is_run else ["--arm", error.arm]
        command = _typed("replay", _argument(folder.path), "--game", str(error.game), *arm)
        return f"To watch that game: {command}"
    return f"To watch that game, with the same bots: vm_sim.replay({call})"


def _argument(given: Path) -> str:
    path = str(given)
    return f".{os.sep}{path}" if path.startswith("-") else path


def _typed(*words: str) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["vm-sim", *words])
