"""Whether a player who is behind can still win, beside what drawing lots would give."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from reports.charts.chart import Axes, Chart
from reports.charts.plots import say_nothing_to_draw
from reports.charts.style import MEASURED, SOFT
from reports.contents import Table
from reports.measures.metrics import FEWEST_DEALS, METRICS
from reports.measures.statistics import Estimate, jackknife_rate, measure, rate_in
from reports.measures.units import PER_GAME, PERCENT, TIMES
from reports.wording.captions import LEAST_SHARE_PLAYING
from simulator.records.tallies import KEPT_ROUNDS, Played
from vm_sim.commands.audit.questions import Answer, Evidence, Question

KEY = "Of finished games that went on after that round. Dashed: pure luck. Shaded: 95% interval."
TEXT = (
    "The leader has the most progress: one for each crew token in hand, and two for each aboard. "
    "A comeback is a win by a player who was strictly behind the leader at half that game's turns. "
    "If a lead meant nothing, comebacks would be as common as pure luck makes them, and if it "
    "decided everything there would be none. There can also be more than luck gives, where the "
    "rules or the other players turn on the leader. The count is rough: it often ties, and it "
    "leaves out Berrys, gear and cards. The question of tension goes by each player's chance of "
    "winning instead."
)


def _leader_wins(played: Played) -> dict[int, Estimate]:
    games, led, wins = (
        played.tallies[f"rounds.{name}"][:KEPT_ROUNDS].tolist()
        for name in ("games", "led", "leader_wins")
    )
    return {
        done + 1: rate_in(played, wins[done], led[done])
        for done in range(len(games))
        if led[done] >= FEWEST_DEALS and games[done] >= LEAST_SHARE_PLAYING * games[0]
    }


def _draw(ax: Axes, rounds: Mapping[int, Estimate], players: int) -> None:
    if not rounds:
        say_nothing_to_draw(ax, "Too few finished games had a sole leader")
        return
    rates, lows, highs = 100 * np.array(list(rounds.values())).T
    ax.fill_between(list(rounds), lows, highs, color=MEASURED, alpha=0.25, linewidth=0)
    ax.plot(list(rounds), rates, color=MEASURED, marker="o" if len(rounds) < 10 else "")
    ax.axhline(100 / players, color=SOFT, linestyle="--", linewidth=1)
    ax.set(xlabel="After round", ylabel="The sole leader wins, %")
    ax.set(xlim=(0, max(rounds) + 1), ylim=(0, 100))
    ax.locator_params(axis="x", integer=True)
    ax.grid(axis="y")


def answer(evidence: Evidence) -> Answer:
    from reports.subjects.race import comeback_odds, comebacks_by_luck

    played = evidence.main_arm
    comeback, luck = measure(METRICS["comeback"], played), jackknife_rate(comebacks_by_luck, played)
    figure = "Comebacks, against pure luck"
    finding = evidence.judged(figure, comeback_odds(played), TIMES, "comeback_odds", played)
    figures = (
        f"{PERCENT.show(comeback.value)} of games are won from behind at half-time, "
        f"where pure luck would give {PERCENT.show(luck.value)}."
    )
    no = "No, being behind even helps" if finding.estimate.low > 1 else "No"
    sentence = finding.says(f"{no}: {figures}", f"Yes: only {figures}")

    rounds = _leader_wins(played)
    title = "How often the leader goes on to win"
    alt = "A line of how often the sole leader after each round goes on to win."
    draw = partial(_draw, rounds=rounds, players=evidence.rules.players)
    chart = Chart("leader", title, alt, evidence.footer(played, key=KEY), [draw], [2.8])
    race = [
        {"figure": "Won from behind at half-time (comeback)", "value": comeback},
        {"figure": "The same, if the winner were drawn by lot", "value": luck},
        {"figure": "Lead changes in a game", "value": measure(METRICS["lead_changes"], played)},
    ]
    tables = [Table.of("race", "The race", race, (PERCENT, PERCENT, PER_GAME))]
    if rounds:
        rows = [{"round": done, "value": rate} for done, rate in rounds.items()]
        title, named = "The leader after each round", {"value": "leader wins"}
        tables.append(Table.of("leader", title, rows, PERCENT, headings=named, folded=True))
    return Answer(finding, sentence, [TEXT], [chart], tables, [finding])


QUESTION = Question(50, "Leader", "Does the leader run away?", ("comeback_odds",), answer)
