"""Makes the page that plays one game on its board."""

import warnings
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.values import as_bool
from simulator.records.record import Record
from simulator.records.tallies import BY_TURNS
from vm_sim.pipeline.experts import judge_of
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.request import RUN

if TYPE_CHECKING:
    from simulator.engine.one_game import OneGame


def check_page_path(given: object) -> Path:
    return free_path(given, [".html", ".htm"])


def save_page(
    game: "OneGame", path: Path, names: Sequence[str] | None = None, expert: bool = True
) -> None:
    """The game as far as it has been played. `names` are by seat, in place of the bots' own."""
    write_new(path, page_of(game, names, expert))


def replay_maker(replays: object, expert: object) -> Callable[[Record], dict[str, bytes]] | None:
    """What `run` needs for its --replays and --no-expert."""
    with_expert = as_bool(expert, "expert")
    if as_bool(replays, "replays"):
        return partial(_pages_of_run, expert=with_expert)
    if not with_expert:
        raise InputError("--no-expert is about replay pages. Add --replays, or leave it out.")
    return None


def _pages_of_run(record: Record, expert: bool) -> dict[str, bytes]:
    from reports.wording.replays import games_to_watch
    from simulator.engine.one_game import OneGame
    from strategies.loading.binding import bind

    played, pages = record.arms[RUN], {}
    for each in games_to_watch(played):
        game = OneGame.of_run(played.arm, played.seed, each.number, bind).start()
        deque(game.play_out(), 0)
        pages[each.file] = page_of(game, expert=expert, title=each.title).encode()
    if not pages:
        why = "no game finished" if BY_TURNS in played.tallies else "an older vm-sim began this run"
        message = f"There are no replays, as {why}. `replay DIR --game 0 --html FILE` makes one."
        warnings.warn(message, VmSimWarning, stacklevel=2)
    return pages


def page_of(
    game: "OneGame", names: Sequence[str] | None = None, expert: bool = True, title: str = ""
) -> str:
    from reports.output.replay import Moment, WatchedGame, replay_page
    from reports.wording.experts import doubts_about
    from simulator.engine.one_game import OneGame, steps_of
    from vm_sim.commands.replay.commentary import with_commentary

    origin, judge = game.origin, judge_of(game.rules) if expert else None
    again = OneGame.of_run(origin.arm, origin.seed, origin.number, origin.bind)
    watched = WatchedGame(
        game.rules,
        origin.seed,
        origin.number,
        names or [bot.name for bot in origin.seated],
        with_commentary(again, game.history, judge)
        if judge
        else map(Moment, steps_of(again, game.history)),
        title,
        doubts_about(judge.net) if judge else (),
        origin.arm.people.seated(origin.number) if origin.arm.people else (),
    )
    return replay_page(watched)
