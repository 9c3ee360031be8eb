"""Where pawns end their turns, and how often each rule comes into play."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from reports.charts.chart import Chart
from reports.charts.plots import heatmap
from reports.measures.findings import Finding, judged, worst
from reports.measures.statistics import Estimate, bonferroni, rate_in, spread
from reports.measures.totals import Values, ratio, total
from reports.measures.units import PER_GAME, Unit
from reports.wording.words import in_words, listed
from simulator.game.events import spins_of, uses_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb
from simulator.rules.keys import KEYS, value_of
from simulator.rules.model import Ending, Rules
from vm_sim.commands.audit.output import AT_ONCE, face_in_words, table
from vm_sim.commands.audit.questions import Answer, Evidence, Question

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SHARE = Unit("%", 2, 100, "%")
OFTEN = Unit("per game", 3)


class Rule(NamedTuple):
    number: int  # 0 for an edition's own
    words: str
    tally: str
    needs: tuple[str, ...] = ()  # keys that switch it off when they are 0
    is_fallback: bool = False  # it only says what to do in a rare spot, so it need never fire
    is_off: Callable[[Rules], bool] = lambda rules: False  # where `needs` cannot say it
    is_obstacle: bool = False  # an edition may well spare its players this, and lose nothing


def _no_cards(rules: Rules) -> bool:
    return not (rules.hand_limit and any(card.weight for card in effects_of(rules).cards))


def _can_happen(rules: Rules, verb: Verb) -> bool:
    """Whether a card in the deck, a face on the wheel or a house rule has such a step."""
    effects = effects_of(rules)
    live = [*(each for each in (*effects.cards, *effects.faces) if each.weight), *effects.house]
    return any(step.verb == verb for effect in live for step in effect.steps)


def _no_island_turns(rules: Rules) -> bool:
    return not _can_happen(rules, Verb.TURN_ISLAND)


def _no_launcher_needed(rules: Rules) -> bool:
    is_given = rules.start_launcher and value_of(rules, "readings.launcher") == "kept"
    return is_given or _no_launches(rules)


def _no_fights(rules: Rules) -> bool:
    on_islands = rules.islands.kuro and not _no_island_turns(rules)
    return not (on_islands or _can_happen(rules, Verb.FIGHT))


def _no_launches(rules: Rules) -> bool:
    return rules.ending == Ending.COLLECT


def _number(key: str) -> int:
    return KEYS[key].rule if key in KEYS else 0


RULES = (
    Rule(8, "buying a card", "events.cards_bought", is_off=_no_cards),
    Rule(
        8,
        "buying meat",
        "events.meat_bought",
        ("launch.meat",),
        is_off=_no_launches,
        is_obstacle=True,
    ),
    Rule(
        8,
        "buying a launcher",
        "events.launchers_bought",
        is_off=_no_launcher_needed,
        is_obstacle=True,
    ),
    Rule(8, "the limit on actions", "events.action_limits_reached", is_fallback=True),
    Rule(9, "exploring an island", "events.explorations"),
    Rule(9, "waiting at sea", "events.turns_at_sea", is_obstacle=True),
    Rule(14, "an empty deck", "events.empty_deck", is_fallback=True),
    Rule(15, "a spare token going back", "events.tokens_returned", is_obstacle=True),
    Rule(15, "an empty bag", "events.empty_bag", is_fallback=True),
    Rule(19, "the youngest playing Kuro on a tie", "events.kuro_chosen_by_age", is_fallback=True),
    Rule(21, "winning a fight", "events.fights_won", is_off=_no_fights),
    Rule(
        21, "losing a token to Kuro", "events.tokens_forfeited", is_off=_no_fights, is_obstacle=True
    ),
    Rule(31, "a launch", "events.launches", is_off=_no_launches),
    Rule(32, "a launch that hits", "events.hits", is_off=_no_launches),
)


def _rules(rules: Rules) -> list[Rule]:
    """In the rulebook's order, with an edition's own last."""
    effects = effects_of(rules)
    every = list(RULES)
    for face in effects.faces:
        # A designed face comes into play only if it passes its conditions.
        key, counter = f"wheel.{face.id}", uses_of(face) if face.designed else spins_of(face)
        every.append(Rule(_number(key), face_in_words(face), f"events.{counter}", (key,)))
    for name, _ in rules.islands:
        words, needs = f"an island that hides {in_words(name)}", (f"islands.{name}",)
        every.append(Rule(16, words, f"events.island_{name}", needs, is_off=_no_island_turns))
    for card in effects.cards:
        key, tally = f"deck.{card.id}", f"cards.{card.id}.played"
        every.append(Rule(_number(key), f"playing {card.name}", tally, (key,)))
    for rule in effects.house:
        every.append(Rule(0, f"the house rule {rule.name}", f"events.{uses_of(rule)}"))
    return sorted(every, key=lambda rule: rule.number or inf)


def _per_game(played: Played, tally: str, confidence: float) -> Estimate:
    if tally.startswith("events."):
        found = spread(lambda samples: samples[tally] / samples["games"], played)
        return found.estimate(1 / played.games, confidence).within(0, inf)
    # Cards are not tallied by batch, so only a count of none has an interval.
    plays = total(played, tally)
    return Estimate(plays / played.games) if plays else rate_in(played, 0, played.games, confidence)


def _draw(ax: Axes, shares: Values) -> None:
    cells = [str(cell) for cell in range(len(shares))]
    heatmap(ax, shares, cells, cells, SHARE, "% of turns that end on the cell")
    ax.set_aspect("equal")


def _map(evidence: Evidence) -> Chart:
    played = evidence.main_arm
    shares = ratio(played.tallies["visits"], total(played, "visits"))
    size = len(shares)
    rim = max(1 - shares[1:-1, 1:-1].sum(), 0)
    cells = 1 - max(size - 2, 0) ** 2 / size**2
    return Chart(
        "board",
        f"{rim:.1%} of turns end on the rim, which is {cells:.0%} of the board",
        "A map of the board, with each cell shaded by the share of turns that end on it.",
        evidence.footer(played, key="Pawns start in the middle, and the ship sails round the rim."),
        [partial(_draw, shares=shares)],
        [5.2],
    )


def answer(evidence: Evidence) -> Answer:
    played, threshold = evidence.main_arm, evidence.thresholds["rare_rule"]
    in_force, rules = evidence.rules, _rules(evidence.rules)
    rates = {rule: _per_game(played, rule.tally, bonferroni(len(rules))) for rule in rules}
    findings: dict[Rule, Finding] = {}
    verdicts: dict[Rule, str] = {}
    for rule in sorted(rules, key=lambda rule: rates[rule].value):
        if rule.is_off(in_force) or not all(value_of(in_force, key) for key in rule.needs):
            verdicts[rule] = "switched off"
        elif rule.is_fallback or (rule.tally.startswith("cards.") and rates[rule].value):
            verdicts[rule] = "not judged"
        elif rule.is_obstacle and evidence.sees_dullness and rates[rule].value < threshold.watch:
            verdicts[rule] = "made rare"
        else:
            figure = f"{rule.words[0].upper()}{rule.words[1:]}, times a game"
            findings[rule] = judged(
                figure, rates[rule], PER_GAME, threshold, [played], flag_stands=True
            ).named(rule.tally)
            verdicts[rule] = findings[rule].verdict
    finding = worst(findings.values())
    flagged = [rule for rule, each in findings.items() if each.is_flagged]
    never = listed(rule.words for rule in flagged if not rates[rule].value)
    seldom = listed(rule.words for rule in flagged if rates[rule].value)
    seen = {"Never": never, "Seldom": seldom}
    faults = " ".join(f"{how} seen in these games: {seen[how]}." for how in seen if seen[how])
    sentence = finding.says("Every main rule comes into play.", faults)

    rows = [
        {"rule": rule.number, "event": rule.words, **rates[rule]._asdict()}
        | {"verdict": verdicts[rule]}
        for rule in rules
    ]
    use = table(
        "rule_use",
        "How often each rule comes into play",
        rows,
        units={"value": OFTEN, "low": OFTEN},
        headings={"value": "per game"},
        caption="All players together. Rule 0 is an edition's own. Rules for a rare spot, such as "
        "an empty bag, are not judged, nor is an obstacle that these rules make rare. Nor is a "
        "card that is played at all, as cards have their own question.",
        interval_heading=AT_ONCE,
    )
    text = (
        "A map is drawn only where the islands have fixed places. "
        "A pawn stops on an island's nearest cell, so the rim can look unused though islands lie "
        "on it. A rule that these bots never use may still be used by people."
    )
    figures = list(findings.values())
    return Answer(
        finding, sentence, [text], [_map(evidence)] if in_force.board.places else [], [use], figures
    )


QUESTION = Question(
    100, "Board", "Where do pawns go, and which rules never fire?", ("rare_rule",), answer
)
