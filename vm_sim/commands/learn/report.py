"""How strong the expert became, and how its play differs from allrounder's."""

from collections.abc import Iterator

import pandas as pd

from reports.contents import Report, Section, Table
from reports.measures.units import MINUTES, PER_PLAYER, PERCENT, counted
from reports.wording.experts import cards_played_differently, habits_of, rules_learned
from simulator.records.nets import Net
from simulator.records.tallies import Played
from vm_sim.commands.learn import tables
from vm_sim.commands.learn.charts import curve_chart, distance_chart
from vm_sim.commands.learn.options import EXPERTS, USUAL, LearnRecord


def build(record: LearnRecord) -> Report:
    experts, usual = record.arms[EXPERTS], record.arms[USUAL]
    net = experts.arm.entrants[0].net
    assert net is not None
    strength = tables.strength([record.arms[name] for name in record.outcome.against])
    habits, cards = tables.habits(experts, usual), tables.card_habits(experts, usual)
    distances = tables.launch_distances(record.outcome.launches)
    launching = list(_launch_sentence(distances))
    findings = [
        _strength_sentence(strength),
        _learning_sentence(net),
        f"In a game an expert {habits_of(experts)}. Allrounder {habits_of(usual)}.",
        *_length_sentence(habits.set_index("habit")),
        *launching,
        *_card_sentence(experts, usual),
    ]
    launches = sum(map(sum, record.outcome.launches.values()))
    play = Section(
        "How it plays",
        ["A table of experts, beside a table of allrounder on the same deals."],
        [distance_chart(record, title, distances, launches) for title in launching],
        _habit_tables(habits, distances, cards),
    )
    sections = [_strength_section(record, net, strength), play]
    return Report(record, "What the expert learned", findings, sections)


def _strength_section(record: LearnRecord, net: Net, strength: pd.DataFrame) -> Section:
    curve, rates = tables.curve(net), dict.fromkeys(("fair_share", "win_rate", "low"), PERCENT)
    return Section(
        "How strong it is",
        ["The expert sat alone at a table of each bot, on deals that it had not learned from."],
        [curve_chart(record, _learning_sentence(net), curve)],
        [
            Table("strength", "Win rates on fresh deals", strength, rates, headline=True),
            Table("curve", "Win rates against champion while learning", curve, rates, folded=True),
        ],
    )


def _habit_tables(
    habits: pd.DataFrame, distances: pd.DataFrame, cards: pd.DataFrame
) -> list[Table]:
    units = [*[PER_PLAYER] * len(tables.COUNTED), PERCENT, MINUTES]
    changes = [unit.change for unit in units]
    return [
        Table(
            "habits",
            "Habits",
            habits,
            {"expert": units, "allrounder": units, "difference": changes, "low": changes},
            "Counts are for each player and game. The interval is for the difference.",
            headline=True,
            wordy=("habit",),
        ),
        Table(
            "card_habits",
            "Cards played and held",
            cards,
            dict.fromkeys(cards.columns[1:], PERCENT),
            "Shares of the copies drawn. Held means still in a hand when the game ends.",
            wordy=("card",),
        ),
        Table(
            "launch_distances",
            "Launches by distance",
            distances,
            {"expert": PERCENT, "allrounder": PERCENT},
            folded=True,
        ),
    ]


def _strength_sentence(strength: pd.DataFrame) -> str:
    played = strength[strength["fair_share"] > 0]
    if played.empty:
        return "No game was finished, so the expert's strength cannot be told."
    hardest = played.iloc[int((played["win_rate"] / played["fair_share"]).argmin())]
    rate = PERCENT.with_interval(hardest["win_rate"], hardest["low"], hardest["high"])
    return (
        f"Alone at its hardest table, of {hardest['table_of']}, the expert wins {rate}, "
        f"where a fair share is {PERCENT.show(hardest['fair_share'])}."
    )


def _learning_sentence(net: Net) -> str:
    start = "the printed game's net" if net.start else "nothing"
    return (
        f"It learned {rules_learned(net)} from {counted(net.games, 'game')}, starting from {start}."
    )


def _length_sentence(habits: pd.DataFrame) -> Iterator[str]:
    expert, usual = (habits[bot]["minutes"] for bot in ("expert", "allrounder"))
    if not (pd.isna(expert) or pd.isna(usual)):
        yield f"Experts' games last {MINUTES.show(expert)}, and allrounders' {MINUTES.show(usual)}."


def _launch_sentence(distances: pd.DataFrame) -> Iterator[str]:
    expert, usual = ((distances["cells"] * distances[bot]).sum() for bot in distances.columns[1:])
    if expert and usual:
        yield f"It launches {expert:.1f} cells from the ship on average, allrounder {usual:.1f}."


def _card_sentence(experts: Played, usual: Played) -> Iterator[str]:
    if cards := cards_played_differently(experts, usual):
        yield f"Of the cards that it draws, it plays {cards}."
