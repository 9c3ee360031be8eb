"""Makes the page that plays one game on its board."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from vm_sim.pipeline.new_files import free_path, write_new

if TYPE_CHECKING:
    from simulator.engine.one_game import OneGame


def check_page_path(given: object) -> Path:
    return free_path(given, [".html", ".htm"])


def save_page(
    game: "OneGame", path: Path, names: Sequence[str] | None = None, expert: bool = True
) -> None:
    """The game as far as it has been played. `names` are by seat, in place of the bots' own."""
    write_new(path, page_of(game, names, expert))


def page_of(
    game: "OneGame", names: Sequence[str] | None = None, expert: bool = True, title: str = ""
) -> str:
    from reports.output.replay import replay_page
    from reports.output.replay.watched import Moment, WatchedGame
    from simulator.engine.one_game import OneGame
    from simulator.engine.telling import steps_of

    origin = game.origin
    again = OneGame.of_run(origin.arm, origin.seed, origin.number, origin.bind)
    moments = map(Moment, steps_of(again, game.history))
    names = names or [bot.name for bot in origin.seated]
    return replay_page(WatchedGame(game.rules, origin.seed, origin.number, names, moments, title))
