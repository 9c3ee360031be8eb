"""Turns what the driver wrote into tallies by name. All of it is vectorised."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.game.events import (
    PROFILED,
    Fate,
    designed_effects,
    event_keys,
    events_in_use,
    uses_of,
)
from simulator.records.arms import Arm
from simulator.records.loops import tallies_of_effects
from simulator.records.tallies import (
    ACTIVITIES,
    BATCHES,
    BY_DEFICIT,
    BY_TURNS,
    DURATION_EDGES,
    GAIN_TALLIES,
    LONGEST,
    MILESTONES,
    PAST_ALL_GAMES,
    Tallies,
    Tally,
    widened,
)
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import HOUSE, group_of
from simulator.rules.effects import Effect, Opcode, Operation, Verb, When, parts_of
from simulator.rules.pieces import NOBODY

Records = NDArray[Any]
OPERATIONS_IN_A_CHORE = 3  # so that a sum as short as `2 * crew + 1` adds none


# The names, or their beginnings, of the tallies that a game's last state is enough for.
FROM_THE_END = (
    *("games", "unfinished", "turns", "lengths", "milliseconds", "durations", LONGEST),
    *("seat_wins", "age_wins", "person_wins", "bot_", "events.", "cards."),
)


def needs_history(arm: Arm) -> bool:
    """Watching every turn takes a tenth of the time, and most arms of an experiment need not."""
    if arm.keep is None or arm.followed or counts_gains(arm):
        return True
    return not all(name.startswith(FROM_THE_END) for name in arm.keep)


def counts_gains(arm: Arm) -> bool:
    return arm.counts_gains or not GAIN_TALLIES.isdisjoint(arm.keep or ())


def tally_pass(arm: Arm, first_game: int, outcomes: Records, totals: Records) -> Tallies:
    """`outcomes` is an array of workspace.Outcome, and `totals` one workspace.PassSums."""
    tallies = _tally_outcomes(arm, outcomes) | _name_totals(arm, totals)
    tallies |= _examples(first_game, outcomes)
    if counts_gains(arm):
        tallies |= _name_gains(arm, totals)
    kept = tallies if arm.keep is None else arm.keep | tallies_of_effects(arm.rules)
    return {name: widened(np.array(tallies[name], np.int64, order="C")) for name in kept}


def _sums(batches: Records, amounts: Records) -> Tally:
    sums = np.zeros(BATCHES, np.int64)
    np.add.at(sums, batches, amounts)
    return sums


def _counts(batches: Records, values: Records, width: int) -> Tally:
    cells = (batches * width + values).ravel()
    return np.bincount(cells, minlength=BATCHES * width).reshape(BATCHES, width)


def _tally_outcomes(arm: Arm, outcomes: Records) -> Tallies:
    finished = outcomes["winner"] != NOBODY
    won, winners, turns = (outcomes[name][finished] for name in ("batch", "winner", "turns"))
    milliseconds = np.rint(outcomes["seconds"][finished] * 1000).astype(np.int64)
    durations = np.searchsorted(DURATION_EDGES, milliseconds, side="right") - 1
    tallies = {
        "lengths": _counts(won, turns, turns.max(initial=0) + 1),
        "milliseconds": _sums(won, milliseconds),
        "durations": _counts(won, durations, durations.max(initial=0) + 1),
        LONGEST: np.array([milliseconds.max(initial=0)]),
    }
    if arm.people:
        persons = outcomes["persons"][finished, winners]
        tallies["person_wins"] = _counts(won, persons, len(arm.people.persons))
    return tallies


def _examples(first_game: int, outcomes: Records) -> Tallies:
    finished = np.flatnonzero(outcomes["winner"] != NOBODY)
    examples = {}
    for name, field in ((BY_TURNS, "turns"), (BY_DEFICIT, "deficit")):
        values = outcomes[field][finished]
        examples[name] = np.zeros(values.max(initial=0) + 1, np.int64)
        np.maximum.at(examples[name], values, PAST_ALL_GAMES - first_game - finished)
    return examples


def _name_totals(arm: Arm, totals: Records) -> Tallies:
    events, keys = totals["events"], event_keys(arm.rules)
    wanted = set(events_in_use(arm.rules) if arm.keep is None else keys)
    tallies = {f"events.{key}": events[:, at] for at, key in enumerate(keys) if key in wanted}
    batches, entrants = totals["batches"], totals["entrants"][: len(arm.entrants)]
    tallies |= {name: batches[name] for name in batches.dtype.names or ()}
    left, counters = tallies.pop("counters_left"), effects_of(arm.rules).counters
    tallies |= {f"{counter.key}_left": left[:, at] for at, counter in enumerate(counters)}
    tallies |= {name: batches[name][:, : arm.rules.players] for name in ("seat_wins", "age_wins")}
    tallies |= {name: entrants[name].swapaxes(0, 1) for name in entrants.dtype.names or ()}
    for group, pattern, names in (
        ("bot_events", "bot_events.{}", [event.key for event in PROFILED]),
        ("time", "time.{}", ACTIVITIES),
        ("first_players", "firsts.{}.players", MILESTONES),
        ("first_turns", "firsts.{}.turns", MILESTONES),
    ):
        columns = tallies.pop(group)
        tallies |= {pattern.format(name): columns[..., at] for at, name in enumerate(names)}
    players = totals["players"][:, : arm.rules.players]
    tallies |= {f"players.{name}": players[name] for name in players.dtype.names or ()}
    for card, effect in enumerate(effects_of(arm.rules).cards):
        sums = totals["cards"][: len(arm.entrants), card]
        for fate in Fate:
            tallies[f"cards.{effect.id}.{fate.key}"] = sums["fates"][:, fate]
        for name in ("held", "drawers", "drawer_wins"):
            tallies[f"cards.{effect.id}.{name}"] = sums[name]
    rounds, size = np.count_nonzero(totals["games"]), arm.rules.board.size
    for name in ("games", "led", "leader_wins"):
        tallies[f"rounds.{name}"] = totals[name][:rounds]
    for name in ("berrys", "meat", "cards", "crew"):
        winners = tallies[f"rounds.winners.{name}"] = totals["winners"][name][:rounds]
        tallies[f"rounds.losers.{name}"] = totals["everyone"][name][:rounds] - winners
    tallies["visits"] = totals["visits"][:size, :size]
    return tallies


def _name_gains(arm: Arm, totals: Records) -> Tallies:
    gains, keys = totals["gains"], event_keys(arm.rules)
    tallies = {name: gains[name.removeprefix("fortune.")] for name in GAIN_TALLIES - {"chores"}}
    for name in ("empty_turns", "empty_streaks"):
        tallies[f"players.{name}"] = gains[name][:, : arm.rules.players]
        tallies[name] = gains[name].sum(axis=1)
    chores = {uses_of(effect): _chores(effect) for effect in designed_effects(arm.rules)}
    weights = [chores.get(key, 0) for key in keys]
    return tallies | {"chores": totals["events"][:, : len(keys)] @ weights}


def _chores(effect: Effect) -> int:
    """Steps of counting. A printed card or face has one too, so the first of those is free."""
    steps = sum(step.good is not None or step.verb == Verb.ROLL for step in effect.steps)
    operations = {each for each in parts_of(*effect.sums) if isinstance(each, Operation)}
    arithmetic = sum(Opcode.ADD <= each.opcode <= Opcode.MAX for each in operations)
    steps += arithmetic // OPERATIONS_IN_A_CHORE
    return (
        steps * (effect.when != When.GAME_START) if group_of(effect) is HOUSE else max(steps - 1, 0)
    )


def game_rows(arm: Arm, first_game: int, outcomes: Records) -> dict[str, Records]:
    """A row for each game, as columns. Seats count from 1, and 0 stands for no winner."""
    rows = {
        "game": first_game + np.arange(len(outcomes)),
        "winner_seat": outcomes["winner"] + 1,
        "turns": outcomes["turns"].copy(),
    }
    if not arm.rules.flat_clock:
        rows["minutes"] = outcomes["seconds"] / 60 * arm.rules.pace
    effects = effects_of(arm.rules)
    for seat in range(arm.rules.players):
        held = outcomes["holdings"][:, seat]
        rows[f"seat{seat + 1}_entrant"] = outcomes["entrants"][:, seat].copy()
        rows |= {f"seat{seat + 1}_{name}": held[name].copy() for name in held.dtype.names or ()}
        for at, counter in enumerate(effects.counters):
            rows[f"seat{seat + 1}_counter_{counter.id}"] = outcomes["counters"][:, seat, at].copy()
        if ids := [role.id for role in effects.roles]:
            rows[f"seat{seat + 1}_role"] = np.array(ids)[outcomes["roles"][:, seat]]
        if arm.people:
            for trait in ("age", "dexterity"):
                values = np.array([getattr(person, trait) for person in arm.people.persons])
                rows[f"seat{seat + 1}_{trait}"] = values[outcomes["persons"][:, seat]]
    return rows
