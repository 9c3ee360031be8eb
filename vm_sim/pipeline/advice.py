"""Spells the commands that messages tell the user to type, quoted for their shell."""

from pathlib import Path

from reports.wording.words import command_line
from simulator.engine.bot_interface import BotError
from simulator.records.record import Settings
from simulator.rules.keys import differences
from simulator.rules.model import Rules
from simulator.storage.folder import Folder


def resume_command(folder: Folder, cluster: str | None = None) -> str:
    return command_line(
        "--resume", "--out", folder.path, *(["--cluster", cluster] if cluster else [])
    )


def check_command(bot_file: Path) -> str:
    return command_line("bots", "check", bot_file)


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
        for name, values in (("ages", settings.ages), ("dexterity", settings.dexterity)):
            call += f", {name}={[*values]}" * bool(values)
    elif any(bot.origin == "live" for bot in settings.bots):
        call = f"{str(folder.path)!r}, game={error.game}, arm={error.arm!r}, bots=..."
    else:
        arm = [] if is_run else ["--arm", error.arm]
        command = command_line("replay", folder.path, "--game", str(error.game), *arm)
        return f"To watch that game: {command}"
    return f"To watch that game, with the same bots: vm_sim.replay({call})"
