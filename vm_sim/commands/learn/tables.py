"""The tables of `bots learn`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest

import numpy as np
import pandas as pd

from reports.measures.metrics import METRICS
from reports.measures.statistics import difference, jackknife, measure, wilson
from reports.measures.totals import Samples, Values, card_names, fair_share, ratio, total
from simulator.records.nets import Net
from simulator.records.tallies import Played
from vm_sim.commands.learn.options import EXPERTS, USUAL

# Events that are counted for each player and game.
COUNTED = ("cards_bought", "meat_bought", "launchers_bought", "launches", "attacks", "turns_at_sea")


def strength(against: Sequence[Played]) -> pd.DataFrame:
    rows = [
        (
            played.arm.entrants[1].name,
            played.games,
            fair_share(played),
            *wilson(int(played.tallies["bot_wins"][:, 0].sum()), played.games),
        )
        for played in against
    ]
    columns = ["table_of", "games", "fair_share", "win_rate", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def curve(net: Net) -> pd.DataFrame:
    rows = [(games, score.games, *wilson(score.wins, score.games)) for games, score in net.curve]
    return pd.DataFrame(rows, columns=["games_learned", "games", "win_rate", "low", "high"])


def _per_player(event: str, samples: Samples) -> Values:
    return samples[f"events.{event}"] / samples["games"] / samples.rules.players


def _hit_rate(samples: Samples) -> Values:
    return ratio(samples["events.hits"], samples["events.launches"])


def habits(experts: Played, usual: Played) -> pd.DataFrame:
    """The difference is the expert's figure less allrounder's, paired by deal."""

    def row(name: str, formula: Callable[[Samples], Values]) -> tuple[object, ...]:
        gap = jackknife(lambda one, other: formula(one) - formula(other), experts, usual)
        return name, *(float(formula(Samples(played))[0]) for played in (experts, usual)), *gap

    minutes = METRICS["minutes"]
    lengths = (measure(minutes, played).value for played in (experts, usual))
    rows = [
        *(row(event, partial(_per_player, event)) for event in COUNTED),
        row("hit_rate", _hit_rate),
        ("minutes", *lengths, *difference(minutes, usual, experts)),
    ]
    columns = ["habit", "expert", "allrounder", "difference", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def launch_distances(launches: Mapping[str, Sequence[int]]) -> pd.DataFrame:
    """Each bot's share of launches from each distance."""
    counts = np.array([*zip_longest(launches[EXPERTS], launches[USUAL], fillvalue=0)], np.int64)
    counts = counts.reshape(-1, 2)
    shares = ratio(counts, counts.sum(axis=0))
    columns = {"cells": range(len(counts)), "expert": shares[:, 0], "allrounder": shares[:, 1]}
    return pd.DataFrame(columns)[1:].reset_index(drop=True)  # No cell is the berth's own.


def card_habits(experts: Played, usual: Played) -> pd.DataFrame:
    """Of the copies drawn, the share played, and the share still held at the end."""
    cards = [card for card in card_names(experts) if total(experts, f"cards.{card}.drawn")]
    columns = {
        f"{bot}_{fate}": [
            float(ratio(*(total(played, f"cards.{card}.{name}") for name in (fate, "drawn"))))
            for card in cards
        ]
        for fate in ("played", "held")
        for bot, played in (("expert", experts), ("allrounder", usual))
    }
    return pd.DataFrame({"card": cards} | columns)
