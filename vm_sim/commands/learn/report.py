"""How strong the expert became, and how its play differs from allrounder's."""

from collections.abc import Callable
from functools import partial
from itertools import zip_longest

import numpy as np
import pandas as pd

from reports.charts.chart import Axes, Chart
from reports.charts.plots import legend
from reports.charts.style import MEASURED, REFERENCE, SOFT
from reports.contents import Report, Section, Table
from reports.measures.metrics import METRICS
from reports.measures.statistics import difference, jackknife, measure, wilson
from reports.measures.totals import Samples, Values, fair_share, names_in, ratio, total
from reports.measures.units import MINUTES, PER_PLAYER, PERCENT, counted
from reports.wording.captions import footer
from reports.wording.experts import cards_played_differently, habits_of, rules_learned
from simulator.records.tallies import Played
from vm_sim.commands.learn import EXPERTS, USUAL, LearnRecord

BOTS = ["expert", "allrounder"]
# Events that are counted for each player and game.
COUNTED = ("cards_bought", "meat_bought", "launchers_bought", "launches", "attacks", "turns_at_sea")
BAR_WIDTH = 0.4


def build(record: LearnRecord) -> Report:
    (of_strength, strength), (of_play, play) = _strength(record), _play(record)
    return Report(record, "What the expert learned", of_strength + of_play, [strength, play])


def _strength(record: LearnRecord) -> tuple[list[str], Section]:
    net, rate = record.arms[EXPERTS].arm.entrants[0].net, ["win_rate", "low", "high"]
    assert net is not None
    rows = []
    for played in (record.arms[name] for name in record.outcome.against):
        won = wilson(int(played.tallies["bot_wins"][:, 0].sum()), played.games)
        rows.append((played.arm.entrants[1].name, played.games, fair_share(played), *won))
    strength = pd.DataFrame(rows, columns=["table_of", "games", "fair_share", *rate])
    stages = [(games, score.games, *wilson(score.wins, score.games)) for games, score in net.curve]
    curve = pd.DataFrame(stages, columns=["games_learned", "games", *rate])
    games, start = counted(net.games, "game"), "the printed game's net" if net.start else "nothing"
    learned = f"It learned {rules_learned(net)} from {games}, starting from {start}"
    alt = "The expert's win rate against champions, by the games that it had learned from."
    credit = footer(record, int(curve["games"].sum()))
    credit = f"Alone at a table of champion, on the same deals at each stage.\n{credit}"

    def draw(ax: Axes) -> None:
        games, fair = curve["games_learned"], 1 / record.settings.rules.players
        rate, low, high = (100 * curve[name] for name in ("win_rate", "low", "high"))
        ax.fill_between(games, low, high, color=MEASURED, alpha=0.15, lw=0, label="95% interval")
        ax.plot(games, rate, color=MEASURED, marker="o", label="Expert")
        ax.axhline(100 * fair, color=SOFT, linestyle="--", label="A fair share")
        ax.set(xlabel="Games learned from", ylabel="Win rate, %", ylim=(0, None))
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.locator_params(axis="x", nbins=4, integer=True)
        ax.grid(axis="y")
        legend(ax)

    chart = Chart("curve", learned, alt, credit, [draw], [3.6])
    units = dict.fromkeys(("fair_share", "win_rate", "low"), PERCENT)
    tables = [
        Table("strength", "Win rates on fresh deals", strength, units, headline=True),
        Table("curve", "Win rates against champion while learning", curve, units, folded=True),
    ]
    how = "The expert sat alone at a table of each bot, on deals that it had not learned from."
    section = Section("How strong it is", [how], [chart], tables)
    return [_strength_sentence(strength), f"{learned}."], section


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


def _play(record: LearnRecord) -> tuple[list[str], Section]:
    experts, usual = record.arms[EXPERTS], record.arms[USUAL]
    distances, charts = _launch_distances(record)
    said = [f"In a game an expert {habits_of(experts)}. Allrounder {habits_of(usual)}."]
    minutes = [measure(METRICS["minutes"], played).value for played in (experts, usual)]
    if not np.isnan(minutes).any():
        theirs, ours = map(MINUTES.show, minutes)
        said.append(f"Experts' games last {theirs}, and allrounders' {ours}.")
    said += [f"{chart.title}." for chart in charts]
    if cards := cards_played_differently(experts, usual):
        said.append(f"Of the cards that it draws, it plays {cards}.")
    how = "A table of experts, beside a table of allrounder on the same deals."
    tables = [_habits(experts, usual), _card_habits(experts, usual), distances]
    return said, Section("How it plays", [how], charts, tables)


def _habits(experts: Played, usual: Played) -> Table:
    """The difference is the expert's figure less allrounder's, paired by deal."""

    def row(name: str, formula: Callable[[Samples], Values]) -> tuple[object, ...]:
        gap = jackknife(lambda one, other: formula(one) - formula(other), experts, usual)
        return name, *(float(formula(Samples(played))[0]) for played in (experts, usual)), *gap

    def per_player(event: str, samples: Samples) -> Values:
        return samples[f"events.{event}"] / samples["games"] / samples.rules.players

    lengths = (measure(METRICS["minutes"], played).value for played in (experts, usual))
    rows = [
        *(row(event, partial(per_player, event)) for event in COUNTED),
        row("hit_rate", lambda samples: ratio(samples["events.hits"], samples["events.launches"])),
        ("minutes", *lengths, *difference(METRICS["minutes"], usual, experts)),
    ]
    frame = pd.DataFrame(rows, columns=["habit", *BOTS, "difference", "low", "high"])
    plain = [*[PER_PLAYER] * len(COUNTED), PERCENT, MINUTES]
    signed = [unit.change for unit in plain]
    units = {"expert": plain, "allrounder": plain, "difference": signed, "low": signed}
    caption = "Counts are for each player and game. The interval is for the difference."
    return Table("habits", "Habits", frame, units, caption, headline=True, wordy=("habit",))


def _card_habits(experts: Played, usual: Played) -> Table:
    cards = [card for card in names_in(experts, "cards") if total(experts, f"cards.{card}.drawn")]
    shares = {
        f"{bot}_{fate}": [
            float(ratio(*(total(played, f"cards.{card}.{name}") for name in (fate, "drawn"))))
            for card in cards
        ]
        for fate in ("played", "held")
        for bot, played in zip(BOTS, (experts, usual), strict=True)
    }
    frame, units = pd.DataFrame({"card": cards} | shares), dict.fromkeys(shares, PERCENT)
    caption = "Shares of the copies drawn. Held means still in a hand when the game ends."
    return Table("card_habits", "Cards played and held", frame, units, caption, wordy=("card",))


def _launch_distances(record: LearnRecord) -> tuple[Table, list[Chart]]:
    """Each bot's share of launches from each distance. There is no chart unless both launch."""
    pairs = zip_longest(*(record.outcome.launches[arm] for arm in (EXPERTS, USUAL)), fillvalue=0)
    counts = np.array([*pairs], np.int64).reshape(-1, 2)
    frame = pd.DataFrame(ratio(counts, counts.sum(axis=0)), columns=BOTS)
    frame, units = frame[1:].reset_index(names="cells"), dict.fromkeys(BOTS, PERCENT)
    table = Table("launch_distances", "Launches by distance", frame, units, folded=True)

    def draw(ax: Axes) -> None:
        for bot, colour, side in zip(BOTS, (MEASURED, REFERENCE), (-0.5, 0.5), strict=True):
            places = frame["cells"] + side * BAR_WIDTH
            ax.bar(places, 100 * frame[bot], BAR_WIDTH, color=colour, label=bot)
        ax.set(xlabel="Cells from the ship", ylabel="Share of launches, %")
        ax.locator_params(axis="x", integer=True)
        ax.grid(axis="y")
        legend(ax)

    expert, usual = ((frame["cells"] * frame[bot]).sum() for bot in BOTS)
    title = f"It launches {expert:.1f} cells from the ship on average, allrounder {usual:.1f}"
    alt = "The share of each bot's launches that were made from each distance."
    _, about_run = footer(record).split(" · ", 1)  # Its count of games is not this chart's.
    credit = f"From the {counts.sum():,} launches of the first games at each table.\n{about_run}"
    return table, [Chart(table.name, title, alt, credit, [draw])] if expert and usual else []
