"""Turns what the driver wrote into tallies by name. All of it is vectorised."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.game.events import Event, Fate
from simulator.records.arms import Arm
from simulator.records.tallies import BATCHES, Tallies, Tally, widened
from simulator.rules.pieces import NOBODY, Card

Records = NDArray[Any]


def tally_pass(arm: Arm, outcomes: Records, totals: Records) -> Tallies:
    """`outcomes` is an array of workspace.Outcome, and `totals` one workspace.PassSums."""
    tallies = _tally_outcomes(arm, outcomes) | _name_totals(arm, totals)
    kept = tallies if arm.keep is None else arm.keep
    return {name: widened(np.array(tallies[name], np.int64)) for name in kept}


def _sums(batches: Records, amounts: Records | int) -> Tally:
    sums = np.zeros(BATCHES, np.int64)
    np.add.at(sums, batches, amounts)
    return sums


def _counts(batches: Records, values: Records, width: int) -> Tally:
    cells = (batches * width + values).ravel()
    return np.bincount(cells, minlength=BATCHES * width).reshape(BATCHES, width)


def _tally_outcomes(arm: Arm, outcomes: Records) -> Tallies:
    players, entrants = arm.rules.players, len(arm.entrants)
    batches, seated = outcomes["batch"], outcomes["entrants"][:, :players]
    finished = outcomes["winner"] != NOBODY
    won, winners, turns = (outcomes[name][finished] for name in ("batch", "winner", "turns"))
    in_order = np.sort(seated)
    games, seats = np.nonzero(np.diff(in_order, prepend=-1))
    holdings = outcomes["holdings"][:, :players]
    return {
        "games": _sums(batches, 1),
        "unfinished": _sums(batches[~finished], 1),
        "turns": _sums(won, turns),
        "turns_squared": _sums(won, turns * turns),
        "lengths": _counts(won, turns, turns.max(initial=0) + 1),
        "seat_wins": _counts(won, winners, players),
        "age_wins": _counts(won, outcomes["winner_age_rank"][finished] - 1, players),
        "bot_wins": _counts(won, seated[finished, winners], entrants),
        "bot_seats": _counts(batches[:, None], seated, entrants),
        "bot_games": _counts(batches[games], in_order[games, seats], entrants),
        "comebacks": _sums(won, outcomes["comeback"][finished]),
        "behind_at_half": _sums(won, outcomes["behind_at_half"][finished]),
        "lead_changes": _sums(won, outcomes["lead_changes"][finished]),
        "berrys_left": _sums(batches, holdings["berrys"].sum(axis=1)),
        "meat_left": _sums(batches, holdings["meat"].sum(axis=1)),
    }


def _name_totals(arm: Arm, totals: Records) -> Tallies:
    events, cards = totals["events"], totals["cards"][: len(arm.entrants)]
    tallies = {f"events.{event.key}": events[:, event] for event in Event}
    for card in Card:
        for fate in Fate:
            tallies[f"cards.{card.key}.{fate.key}"] = cards["fates"][:, fate, card]
        for name in ("held", "drawers", "drawer_wins"):
            tallies[f"cards.{card.key}.{name}"] = cards[name][:, card]
    rounds, size = np.count_nonzero(totals["games"]), arm.rules.board.size
    for name in ("games", "led", "leader_wins"):
        tallies[f"rounds.{name}"] = totals[name][:rounds]
    for name in ("berrys", "meat", "cards", "crew"):
        winners = tallies[f"rounds.winners.{name}"] = totals["winners"][name][:rounds]
        tallies[f"rounds.losers.{name}"] = totals["everyone"][name][:rounds] - winners
    tallies["visits"] = totals["visits"][:size, :size]
    return tallies


def game_rows(arm: Arm, first_game: int, outcomes: Records) -> dict[str, Records]:
    """A row for each game, as columns. Seats count from 1, and 0 stands for no winner."""
    rows = {
        "game": first_game + np.arange(len(outcomes)),
        "winner_seat": outcomes["winner"] + 1,
        "turns": outcomes["turns"].copy(),
    }
    for seat in range(arm.rules.players):
        held = outcomes["holdings"][:, seat]
        rows[f"seat{seat + 1}_entrant"] = outcomes["entrants"][:, seat].copy()
        rows |= {f"seat{seat + 1}_{name}": held[name].copy() for name in held.dtype.names or ()}
    return rows
