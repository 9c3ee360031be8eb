"""Where pawns end their turns, and how often each rule comes into play."""

from functools import partial
from math import inf
from typing import Literal, NamedTuple

from reports.charts.chart import Axes, Chart
from reports.charts.plots import heatmap
from reports.contents import Table
from reports.measures.findings import Finding, worst
from reports.measures.statistics import Estimate, bonferroni, rate_in, spread
from reports.measures.totals import Values, per_game, ratio, total
from reports.measures.units import PER_GAME, Unit
from reports.wording.words import in_words, listed
from simulator.game.events import spins_of, uses_of
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Verb
from simulator.rules.keys import KEYS, value_of
from simulator.rules.model import Ending, Rules
from simulator.rules.uses import live_effects
from vm_sim.commands.audit.output import AT_ONCE, face_in_words
from vm_sim.commands.audit.questions import Answer, Evidence, Question

SHARE = Unit("%", 2, 100, "%")
OFTEN = Unit("per game", 3)
TEXT = (
    "A map is drawn only where the islands have fixed places. "
    "A pawn stops on an island's nearest cell, so the rim can look unused though islands lie "
    "on it. A rule that these bots never use may still be used by people."
)
CAPTION = (
    "All players together. Rule 0 is an edition's own. Rules for a rare spot, such as an empty "
    "bag, are not judged, nor is an obstacle that these rules make rare. Nor is a card that is "
    "played at all, as cards have their own question."
)


class Rule(NamedTuple):
    number: int  # 0 for an edition's own
    words: str
    tally: str
    is_on: object = True  # false if these rules leave no room for it
    # A fallback only says what to do in a rare spot, so it need never fire. An edition may well
    # spare its players an obstacle, and lose nothing.
    kind: Literal["main", "fallback", "obstacle"] = "main"


def _number(key: str) -> int:
    return KEYS[key].rule if key in KEYS else 0


def _rules(rules: Rules) -> list[Rule]:
    """In the rulebook's order, with an edition's own last."""
    effects, live = effects_of(rules), live_effects(rules)
    verbs = {step.verb for each in live if each not in effects.secrets for step in each.steps}
    if turns_islands := Verb.TURN_ISLAND in verbs:
        verbs |= {step.verb for each in live for step in each.steps}
    fights, launches = Verb.FIGHT in verbs, rules.ending != Ending.COLLECT
    has_cards = rules.hand_limit and any(card.weight for card in effects.cards)
    is_given = rules.start_launcher and value_of(rules, "readings.launcher") == "kept"
    every = [
        Rule(8, "buying a card", "events.cards_bought", has_cards),
        Rule(8, "buying meat", "events.meat_bought", launches and rules.launch.meat, "obstacle"),
        Rule(
            8, "buying a launcher", "events.launchers_bought", launches and not is_given, "obstacle"
        ),
        Rule(8, "the limit on actions", "events.action_limits_reached", kind="fallback"),
        Rule(9, "exploring an island", "events.explorations"),
        Rule(9, "waiting at sea", "events.turns_at_sea", kind="obstacle"),
        Rule(14, "an empty deck", "events.empty_deck", kind="fallback"),
        Rule(15, "a spare token going back", "events.tokens_returned", kind="obstacle"),
        Rule(15, "an empty bag", "events.empty_bag", kind="fallback"),
        Rule(
            19, "the youngest playing Kuro on a tie", "events.kuro_chosen_by_age", kind="fallback"
        ),
        Rule(21, "winning a fight", "events.fights_won", fights),
        Rule(21, "losing a token to Kuro", "events.tokens_forfeited", fights, "obstacle"),
        Rule(31, "a launch", "events.launches", launches),
        Rule(32, "a launch that hits", "events.hits", launches),
    ]
    for face in effects.faces:
        # A designed face comes into play only if it passes its conditions.
        tally = f"events.{uses_of(face) if face.designed else spins_of(face)}"
        every.append(Rule(_number(f"wheel.{face.id}"), face_in_words(face), tally, face.weight))
    for name, count in rules.islands:
        words = f"an island that hides {in_words(name)}"
        every.append(Rule(16, words, f"events.island_{name}", count and turns_islands))
    for card in effects.cards:
        words, tally = f"playing {card.name}", f"cards.{card.id}.played"
        every.append(Rule(_number(f"deck.{card.id}"), words, tally, card.weight))
    for rule in effects.house:
        every.append(Rule(0, f"the house rule {rule.name}", f"events.{uses_of(rule)}"))
    return sorted(every, key=lambda rule: rule.number or inf)


def _rate(played: Played, tally: str, confidence: float) -> Estimate:
    if tally.startswith("events."):
        found = spread(lambda samples: samples[tally] / samples["games"], played)
        return found.estimate(1 / played.games, confidence).within(0, inf)
    # Cards are not tallied by batch, so only a count of none has an interval.
    plays = per_game(played, tally)
    return Estimate(plays) if plays else rate_in(played, 0, played.games, confidence)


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
    title = f"{rim:.1%} of turns end on the rim, which is {cells:.0%} of the board"
    alt = "A map of the board, with each cell shaded by the share of turns that end on it."
    key = "Pawns start in the middle, and the ship sails round the rim."
    draw = partial(_draw, shares=shares)
    return Chart("board", title, alt, evidence.footer(played, key=key), [draw], [5.2])


def answer(evidence: Evidence) -> Answer:
    played, rules = evidence.main_arm, _rules(evidence.rules)
    rates = {rule: _rate(played, rule.tally, bonferroni(len(rules))) for rule in rules}
    findings: dict[Rule, Finding] = {}
    verdicts: dict[Rule, str] = {}
    for rule, rate in sorted(rates.items(), key=lambda each: each[1].value):
        is_rare = evidence.sees_dullness and rate.value < evidence.thresholds["rare_rule"].watch
        if not rule.is_on:
            verdicts[rule] = "switched off"
        elif rule.kind == "fallback" or (rule.tally.startswith("cards.") and rate.value):
            verdicts[rule] = "not judged"
        elif rule.kind == "obstacle" and is_rare:
            verdicts[rule] = "made rare"
        else:
            figure = f"{rule.words[0].upper()}{rule.words[1:]}, times a game"
            found = evidence.judged(figure, rate, PER_GAME, "rare_rule", played, stands=True)
            findings[rule], verdicts[rule] = found.named(rule.tally), found.verdict
    finding = worst(findings.values())
    flagged = [rule for rule, each in findings.items() if each.is_flagged]
    never = listed(rule.words for rule in flagged if not rates[rule].value)
    seldom = listed(rule.words for rule in flagged if rates[rule].value)
    seen = {"Never": never, "Seldom": seldom}
    faults = " ".join(f"{how} seen in these games: {seen[how]}." for how in seen if seen[how])
    sentence = finding.says("Every main rule comes into play.", faults)

    rows = [
        {"rule": rule.number, "event": rule.words, "value": rate, "verdict": verdicts[rule]}
        for rule, rate in rates.items()
    ]
    title, named = "How often each rule comes into play", {"value": "per game"}
    use = Table.of(
        "rule_use", title, rows, OFTEN, CAPTION, headings=named, interval_heading=AT_ONCE
    )
    charts = [_map(evidence)] if evidence.rules.board.places else []
    return Answer(finding, sentence, [TEXT], charts, [use], [*findings.values()])


QUESTION = Question(
    100, "Board", "Where do pawns go, and which rules never fire?", ("rare_rule",), answer
)
