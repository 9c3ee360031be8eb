"""Checks that a stored run can go on just as it began, and names whatever differs."""

import json
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulator.basics.errors import InputError, warn
from simulator.basics.user_files import expanded, read_text, shown_path
from simulator.basics.values import printable
from simulator.records.arms import Entrant
from simulator.records.record import Settings
from simulator.rules.building import rules_to_json
from simulator.rules.model import Rules
from simulator.storage.folder import RUN, Folder
from strategies.builtin import EARLIER_EXPERT
from strategies.loading.entrants import has_changed
from strategies.loading.modules import changed_file
from vm_sim.pipeline.command import Experiment, Given
from vm_sim.pipeline.options import MAX_GAMES, Shared, dashed
from vm_sim.pipeline.request import read_request

log = logging.getLogger("vm_sim")

FIX = "Leave the option out, or start a new run in another --out."


def resumed_settings(
    experiment: Experiment[Any], given: Given, shared: Shared, folder: Folder
) -> Settings[Any]:
    stored: Settings[Any] = folder.settings()
    try:
        if stored.command != experiment.key:
            raise InputError(
                f"it holds a run of {stored.command}, not of {experiment.key}. "
                "Leave out the command's name, and give only --resume and --out."
            )
        if folder.has_other_engine:
            raise InputError(
                "this version of vm-sim plays other games from the same seed. "
                "Use the version that began the run, or start a new one."
            )
        request = read_request(experiment, given, shared, stored)
        bots = tuple(map(folder.migration.bot, request.bots))
        own = experiment.read_own(replace(request, bots=bots, rules=stored.rules))
        stored = replace(stored, options=experiment.options_from(stored.options, own))
        differences = [
            *_shared_differences(stored, shared, request.rules),
            *(_bot_differences(stored.bots, bots) if bots else ()),
            *_own_differences(experiment, stored, own),
        ]
        if differences:
            raise InputError(f"{'; '.join(differences)}. {FIX}")
        if not bots:
            _refuse_edited_files(stored.bots)
        for bot in stored.bots:
            if changed := changed_file(bot.files_read):
                raise InputError(
                    f"the bot {bot.name} reads {shown_path(Path(changed))}, which is missing or "
                    "has changed since the run began. Put it back as it was, or start a new run."
                )
        for bot in filter(has_changed, stored.bots):
            raise InputError(
                f"the built-in bot {bot.kind} has changed since the run began. "
                "Use the version of vm-sim that began the run, or start a new one."
            )
        bots = with_live_code(stored.bots, bots)
        _tell_of_other_search(stored, experiment.steering_library)
        return replace(stored, games=_games(experiment, shared.games, stored, folder), bots=bots)
    except InputError as error:
        raise InputError(f"Cannot resume {folder.shown}: {error}") from None


def _tell_of_other_search(stored: Settings, installed: str) -> None:
    other = "may try other candidates, and end with another result. Its figures will still hold."
    if installed and not stored.steered_by:
        log.info(f"If this search did not begin with {installed}, it {other}")
    elif installed != stored.steered_by:
        began = f"This search began with {printable(stored.steered_by)}"
        warn(f"{began}. With {installed} it {other}")


def with_live_code(stored: Iterable[Entrant], given: Iterable[Entrant]) -> tuple[Entrant, ...]:
    """The stored bots. A class from a script or notebook is not stored, and must be given."""
    known = {(bot.kind, bot.source_hash): bot for bot in given}
    bots = []
    for bot in stored:
        if bot.origin == "live":
            same = known.get((bot.kind, bot.source_hash), bot)
            bot = replace(bot, live_class=same.live_class, live_digest=same.live_digest)
            if bot.live_class is None:
                raise InputError(
                    f"the bot {bot.name} was defined in a script or notebook, so its code is not "
                    "stored. From Python, pass the same bots again, unchanged, in bots=."
                )
        bots.append(bot)
    return tuple(bots)


def _shared_differences(stored: Settings, shared: Shared, rules: Rules) -> Iterator[str]:
    for name in ("seed", "fixed_seats", "keep_games", "ages", "dexterity"):
        if (given := getattr(shared, name)) is not None:
            yield from _compared(dashed(name), getattr(stored, name), given)
    # No rules file can ask for the flat clock of an old run, so lacking it is no difference.
    rules = rules.model_copy(update={"flat_clock": stored.rules.flat_clock})
    before, now = rules_to_json(stored.rules), rules_to_json(rules)
    for key in before | now:
        yield from _compared(key, before.get(key), now.get(key))


def _own_differences(experiment: Experiment[Any], stored: Settings, own: Given) -> Iterator[str]:
    for name, before in experiment.plain_settings(stored).options.items():
        if own.get(name, before) != before and (message := experiment.own[name].changed):
            raise InputError(message)
        yield from _compared(dashed(name), before, own.get(name, before))


def _bot_differences(stored: tuple[Entrant, ...], given: tuple[Entrant, ...]) -> Iterator[str]:
    before, now = ([bot.name for bot in bots] for bots in (stored, given))
    if before != now:
        yield f"--bots was {','.join(before)}, and is now {','.join(now)}"
        return
    for old, new in {old.name: (old, new) for old, new in zip(stored, given, strict=True)}.values():
        helpers = old.helpers or new.helpers  # An old run stored none.
        code = new.source_hash if old.source_hash == EARLIER_EXPERT else old.source_hash
        if (old.kind, code, helpers) != (new.kind, new.source_hash, new.helpers):
            yield f"the code of the bot {old.name} has changed since the run began"
            continue
        for name, value in new.parameters.items():
            yield from _compared(f"{name} of the bot {old.name}", old.parameters.get(name), value)


def _compared(name: str, before: object, now: object) -> Iterator[str]:
    if before != now:
        was, is_now = (json.dumps(each, ensure_ascii=False) for each in (before, now))
        yield f"{name} was {printable(was, 200)}, and is now {printable(is_now, 200)}"


def _refuse_edited_files(bots: Iterable[Entrant]) -> None:
    """The stored text is what plays, so a file that is gone is no loss, but an edit would be."""
    for bot in bots:
        main = expanded(bot.path)
        texts = {main.parent / name: text for name, text in bot.helpers.items()}
        for path, text in ({main: bot.source} | texts).items():
            if bot.origin == "file" and path.is_file() and read_text(path, "bot file") != text:
                raise InputError(
                    f"{shown_path(path)} has been edited since the run began. Start a new run with "
                    "it, or undo the edit or move the file, to go on with the text stored in "
                    f"{RUN}."
                )


def _games(
    experiment: Experiment[Any], games: int | None, stored: Settings, folder: Folder
) -> int | None:
    if games is None:
        return stored.games
    if stored.games is None and not experiment.stops_early:
        raise InputError(f"the run was begun without --games. {FIX}")
    with closing(folder.store()) as store:
        least = min(stored.games or MAX_GAMES, store.most_games())
        # Where arms stopped at different counts, more games in all need not be more for each.
        if stored.games is None and not stored.keep_games and games < least:
            in_all = experiment.plan(replace(stored, games=games)).games
            least = games if in_all > store.games_asked() else least
    if games < least:
        raise InputError(f"--games cannot shrink a run to {games:,}. Ask for {least:,} or more.")
    return games
