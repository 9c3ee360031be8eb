"""How strong the expert became, and how its play differs from allrounder's."""

from collections.abc import Iterator

import pandas as pd

from reports.commands.learn import tables
from reports.commands.learn.charts import curve_chart, distance_chart
from reports.contents.report import Report, Section
from reports.contents.table import Table
from reports.measures.units import MINUTES, PER_PLAYER, PERCENT, counted
from reports.wording.experts import rules_learned
from reports.wording.words import in_words
from simulator.records.commands.learn import EXPERTS, USUAL, LearnRecord
from simulator.records.nets import Net

# A card is told apart when the shares of its copies that the two bots play differ by this much.
CARD_GAP, MOST_CARDS_TOLD = 0.15, 3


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
        _habit_sentence(habits.set_index("habit")),
        *launching,
        *_card_sentence(cards),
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


def _habit_sentence(habits: pd.DataFrame) -> str:
    def bought(bot: str) -> str:
        cards, meat = (habits[bot][f"{item}_bought"] for item in ("cards", "meat"))
        return f"{cards:.1f} cards and {meat:.1f} meat"

    said = f"An expert buys {bought('expert')} in a game, and allrounder {bought('allrounder')}."
    lengths = [habits[bot]["minutes"] for bot in ("expert", "allrounder")]
    if pd.isna(lengths).any():
        return said
    return f"{said} Their games last {MINUTES.number(lengths[0])} and {MINUTES.show(lengths[1])}."


def _launch_sentence(distances: pd.DataFrame) -> Iterator[str]:
    expert, usual = ((distances["cells"] * distances[bot]).sum() for bot in distances.columns[1:])
    if expert and usual:
        yield f"It launches {expert:.1f} cells from the ship on average, allrounder {usual:.1f}."


def _card_sentence(cards: pd.DataFrame) -> Iterator[str]:
    gaps = (cards["expert_played"] - cards["allrounder_played"]).abs().astype(float)
    told = [
        f"{in_words(card['card'])} {card['expert_played']:.0%} "
        f"(allrounder {card['allrounder_played']:.0%})"
        for _, card in cards.loc[gaps[gaps >= CARD_GAP].nlargest(MOST_CARDS_TOLD).index].iterrows()
    ]
    if told:
        yield f"Of the cards that it draws, it plays: {', '.join(told)}."
