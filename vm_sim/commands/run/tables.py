"""The tables of `run`. Cards and events come from the tallies' names, whatever they are."""

from collections.abc import Sequence
from math import nan, sqrt

import numpy as np
import pandas as pd

from reports.measures.flows import PURCHASES, Flow, flows_of
from reports.measures.lengths import in_minutes, mean_minutes, minutes_histogram, minutes_within
from reports.measures.metrics import METRICS, feel_metrics
from reports.measures.statistics import Estimate, bot_win_rate, measure, wilson
from reports.measures.totals import Samples, card_names, event_names, finished_games, ratio, total
from reports.wording.words import in_words
from simulator.game.counters import FLOW_WORDS, full_id, spins_of, uses_of
from simulator.records.people import Person
from simulator.records.tallies import KEPT_ROUNDS, LONGEST, Played, Tally
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect

PERCENTILES = {"p5": 5, "p50": 50, "p95": 95, "p99": 99, "max": 100}
HOLDINGS = ("berrys", "meat", "cards", "crew")
CARD_FATES = {"drawn": "drawn", "played": "played", "mirrored": "mirrored", "held": "left_in_hand"}


def _win_rates(
    column: str,
    names: Sequence[object],
    appearances: Sequence[int],
    wins: Sequence[int],
    rates: Sequence[Estimate],
) -> pd.DataFrame:
    counts = pd.DataFrame({column: names, "appearances": appearances, "wins": wins})
    return counts.join(pd.DataFrame(rates, columns=["win_rate", "low", "high"]))


def _places(played: Played, column: str, tally: str) -> pd.DataFrame:
    wins = played.tallies[tally].sum(axis=0).tolist()
    rates = [wilson(won, played.games) for won in wins]
    return _win_rates(column, range(1, len(wins) + 1), [played.games] * len(wins), wins, rates)


def seats(played: Played) -> pd.DataFrame:
    return _places(played, "seat", "seat_wins")


def ages(played: Played) -> pd.DataFrame:
    return _places(played, "age_rank", "age_wins")


def people(played: Played, persons: Sequence[Person]) -> pd.DataFrame:
    """In the order of the line-up. An age that was not given is undefined."""
    frame, entrants = _places(played, "player", "person_wins"), played.arm.entrants
    frame.insert(1, "bot", [entrants[entrant].name for entrant in played.arm.seatings[0]])
    frame.insert(2, "age", [person.age or nan for person in persons])
    frame.insert(3, "dexterity", [person.dexterity for person in persons])
    return frame


def bots(played: Played) -> pd.DataFrame:
    names = [entrant.name for entrant in played.arm.entrants]
    seated, wins = (played.tallies[name].sum(axis=0).tolist() for name in ("bot_seats", "bot_wins"))
    rates = [bot_win_rate(played, entrant) for entrant in range(len(names))]
    return _win_rates("bot", names, seated, wins, rates)


def length(played: Played) -> pd.DataFrame:
    rules, in_turns = played.arm.rules, _spread_of_turns(played)

    def scaled(factor: float) -> dict[str, float]:
        return {name: value * factor for name, value in in_turns.items()}

    flat = scaled(rules.seconds_per_turn / 60)
    spreads = {
        "turns": in_turns,
        "rounds": scaled(1 / rules.players),
        "minutes": flat if rules.flat_clock else _spread_of_minutes(played),
    }
    return pd.DataFrame(
        {"unit": unit}
        | dict(zip(("mean", "low", "high"), measure(METRICS[unit], played), strict=True))
        | spread
        for unit, spread in spreads.items()
    )


def _spread_of_turns(played: Played) -> dict[str, float]:
    games = finished_games(played)
    turns, squares = total(played, "turns"), total(played, "turns_squared")
    found = {"sd": sqrt((games * squares - turns**2) / (games * (games - 1))) if games > 1 else nan}
    so_far = played.tallies["lengths"].sum(axis=0).cumsum()
    for name, percent in PERCENTILES.items():
        rank = -(-games * percent // 100)
        found[name] = float(np.searchsorted(so_far, rank)) if games else nan
    return found


def _spread_of_minutes(played: Played) -> dict[str, float]:
    """The longest game is known exactly, and the others to the width of a bin."""
    if not (finished := finished_games(played)):
        return dict.fromkeys(["sd", *PERCENTILES], nan)
    longest = float(in_minutes(played.arm.rules, played.tallies[LONGEST])[0])
    edges, games = minutes_histogram(played)
    middles = (edges[:-1] + edges[1:]) / 2
    squares = games @ (middles - games @ middles / finished) ** 2
    found = {"sd": sqrt(squares / (finished - 1)) if finished > 1 else nan}
    for name, percent in PERCENTILES.items():
        # Among a few games, a high percentile is the longest one itself.
        is_last = finished * (100 - percent) < 100
        within = longest if is_last else minutes_within(Samples(played), percent / 100)[0]
        found[name] = min(float(within), longest)
    return found


def length_histogram(played: Played) -> pd.DataFrame:
    """By turns. Its minutes are what so many turns take at this run's mean pace."""
    counts, whole = played.tallies["lengths"].sum(axis=0), Samples(played)
    turns = np.flatnonzero(counts)
    return pd.DataFrame(
        {
            "turns": turns,
            "minutes": turns * ratio(mean_minutes(whole), METRICS["turns"].formula(whole))[0],
            "games": counts[turns].astype(np.int64),
            "share": ratio(counts[turns], finished_games(played)),
        }
    )


def duration_histogram(played: Played) -> pd.DataFrame:
    edges, games = minutes_histogram(played)
    bins = np.flatnonzero(games)
    return pd.DataFrame(
        {
            "from_minutes": edges[bins],
            "to_minutes": edges[bins + 1],
            "games": games[bins].astype(np.int64),
            "share": ratio(games[bins], finished_games(played)),
        }
    )


def feel(played: Played) -> pd.DataFrame:
    rows = [(metric.name, *measure(metric, played)) for metric in feel_metrics(played)]
    return pd.DataFrame(rows, columns=["metric", "value", "low", "high"])


def _with_totals(
    played: Played, columns: list[str], rows: Sequence[tuple[object, ...]], totals: Sequence[int]
) -> pd.DataFrame:
    per_game = [amount / played.games for amount in totals]
    return pd.DataFrame(rows, columns=columns).assign(per_game=per_game, total=totals)


def events(played: Played) -> pd.DataFrame:
    """What counts occasions. Amounts of Berrys and meat are in `economy`."""
    amounts = {flow.tally for flow in flows_of(played)} - {each.bought for each in PURCHASES}
    names = [event for event in event_names(played) if f"events.{event}" not in amounts]
    totals = [total(played, f"events.{event}") for event in names]
    return _with_totals(played, ["event"], [(event,) for event in names], totals)


def economy(played: Played) -> pd.DataFrame:
    flows = flows_of(played)
    rows = [(flow.resource, flow.name, flow.kind) for flow in flows]
    totals = [total(played, flow.tally) for flow in flows]
    frame = _with_totals(played, ["resource", "flow", "kind"], rows, totals)
    return frame.assign(words=[_flow_in_words(flow) for flow in flows])


def _flow_in_words(flow: Flow) -> str:
    if not flow.effect:
        return in_words(flow.name)
    place = full_id(flow.effect).partition("_")[0].replace("house", "house rule")
    return f"{in_words(FLOW_WORDS[flow.kind])} {flow.effect.name} ({place})"


def _by_effect(played: Played, column: str, effects: dict[str, Effect]) -> pd.DataFrame:
    """`effects` are by the event that counts each."""
    rows = [(effect.id, effect.name) for effect in effects.values()]
    totals = [total(played, f"events.{event}") for event in effects]
    return _with_totals(played, [column, "name"], rows, totals)


def wheel(played: Played) -> pd.DataFrame:
    faces = effects_of(played.arm.rules).faces
    return _by_effect(played, "face", {spins_of(face): face for face in faces})


def house_rules(played: Played) -> pd.DataFrame:
    house = effects_of(played.arm.rules).house
    return _by_effect(played, "rule", {uses_of(rule): rule for rule in house})


def purchases(played: Played) -> pd.DataFrame:
    totals = [total(played, each.bought) for each in PURCHASES]
    frame = _with_totals(played, ["item"], [(each.item,) for each in PURCHASES], totals)
    return frame.assign(
        berrys_per_game=[total(played, each.paid) / played.games for each in PURCHASES]
    )


def card_use(played: Played) -> pd.DataFrame:
    cards = card_names(played)
    names = {card.id: card.name for card in effects_of(played.arm.rules).cards}
    return pd.DataFrame(
        {"card": cards}
        | {
            column: [total(played, f"cards.{card}.{fate}") / played.games for card in cards]
            for fate, column in CARD_FATES.items()
        }
        | {"name": [names.get(card, card) for card in cards]}
    )


def holdings(played: Played) -> pd.DataFrame:
    """Means per player after each round. The last row may pool all rounds after KEPT_ROUNDS."""
    games = played.tallies["rounds.games"]
    rounds = np.arange(1, len(games) + 1)
    columns: dict[str, Tally] = {"round": rounds, "games": games.astype(np.int64)}
    for name in HOLDINGS:
        for side, players in (("winners", 1), ("losers", played.arm.rules.players - 1)):
            held = played.tallies[f"rounds.{side}.{name}"]
            columns[f"{side}_{name}"] = ratio(held, games * players)
    return pd.DataFrame(columns).assign(and_later=rounds > KEPT_ROUNDS)
