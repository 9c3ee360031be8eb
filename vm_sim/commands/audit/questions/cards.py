"""A card's value, by experiment: the same deals, with one player's copies of it made blank."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from math import inf, isnan, nan

from reports.charts.chart import Chart
from reports.measures.findings import Finding, judged, worst
from reports.measures.statistics import (
    Estimate,
    bonferroni,
    loss_of_lone_bot,
    spread,
)
from reports.measures.totals import Samples, Values, card_names, fair_share, lone_wins, ratio, total
from reports.measures.units import NUMBER, PERCENT, TIMES, Unit
from reports.wording.words import listed
from simulator.records.arms import Entrant, Handicap
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Step
from simulator.rules.model import Rules
from simulator.rules.uses import signs_of
from vm_sim.commands.audit.output import AT_ONCE, NOT_MEASURED, dots, table
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

BLANK = "blank-{}"  # the arm in which that card does nothing for one player
VALUE = Unit("percentage points", 2, 100, signed=True)
UNKNOWN = Estimate(nan)
# A ratio has no honest interval until what it is divided by is known to within this share.
MEAN_KNOWN_WITHIN = 0.5
MOST_NAMED = 3  # of an edition's own cards, in the verdict's sentence
NO_MEAN = "These games cannot tell the deck's mean value from nothing, so no card can be judged."
ONE_CARD = "Only one kind of card was played, so there is no other to judge it against."
TEXT = (
    "The same games are played twice. The second time, one player's copies of a card go under the "
    "deck as they are drawn, with no effect, and that player takes each seat in turn. The card's "
    "value is the win rate that this player loses, in percentage points. Cards come in different "
    "numbers, so each is judged by its value per copy drawn, against that of the average card. "
    "A card is also too strong if a player cannot do without it, however many copies it has.",
    "The naive figure is how often players win who drew the card. It misleads: players who explore "
    "more and buy more both draw more cards and win more, so even a blank card would look good. "
    "And where nearly everyone draws a card, its drawers win about a fair share, however strong "
    "it is.",
    "Only winning is measured, and only as these bots play. Bluff, deterrence and fun are not "
    "measured, nor is a card that the bots never play. A card that hits all players alike is worth "
    "nothing to the one who draws it, and may still change the game.",
)


@dataclass(frozen=True)
class CardFindings:
    strong: Finding
    weak: Finding
    vital: Finding  # against an absolute line, as a card can be so strong that it lifts the mean

    @property
    def rating(self) -> str:
        if self.strong.is_flagged or self.vital.is_flagged:
            return "too strong"
        if self.weak.is_flagged:
            return "harmful" if self.weak.estimate.high < 0 else "nearly useless"
        return worst([self.strong, self.weak, self.vital]).verdict

    @property
    def is_rated_by_the_mean(self) -> bool:
        """Whether its ratio to the average card is the reason for its rating."""
        is_known = self.strong.estimate.has_interval and not self.strong.why_not
        return is_known and (self.strong.is_flagged or not self.vital.is_flagged)


def _essence(card: Effect, rules: Rules) -> object:
    """What it does that is of use, in any order. A card that does nothing is only like itself."""

    def counts(step: Step) -> bool:
        return bool(step.amount) and (not step.good or step.thing in signs_of(rules))

    steps = Counter(filter(counts, card.steps))
    is_aimed = any(step.involves_target for step in steps)
    aim = (card.target, card.target_condition, card.mirror) if is_aimed else ()
    return (frozenset(steps.items()), card.when, card.condition, aim) if steps else card.id


def _runs(rules: Rules, bot: Entrant, joins_twins: bool = True) -> Iterator[Run]:
    """One card under several names is made blank as one, in the arm of the first."""
    yield Run.main(rules, bot)
    twins: dict[object, list[str]] = {}
    for card in (card for card in effects_of(rules).cards if card.weight):
        twins.setdefault(_essence(card, rules) if joins_twins else card.id, []).append(card.id)
    for ids in twins.values():
        yield Run.handicapped(BLANK.format(ids[0]), rules, bot, Handicap(blank_cards=tuple(ids)))


def _twins(evidence: Evidence, card: str) -> tuple[str, ...]:
    """The cards that are measured under this one's ID, itself first."""
    blank = evidence.record.arms.get(BLANK.format(card))
    return blank.arm.entrants[0].handicap.blank_cards if blank else (card,)


def _per_game(evidence: Evidence, card: str, fate: str) -> float:
    control = evidence.main_arm
    return (
        sum(total(control, f"cards.{id}.{fate}") for id in _twins(evidence, card)) / control.games
    )


def _drawn(evidence: Evidence, card: str) -> float:
    """Copies that one player draws in a game."""
    return _per_game(evidence, card, "drawn") / evidence.rules.players


def _names(evidence: Evidence) -> dict[str, str]:
    own = {card.id: card.name for card in effects_of(evidence.rules).cards}
    return {card: " / ".join(own[id] for id in _twins(evidence, card)) for card in own}


def _vital(evidence: Evidence, card: str, blank: Played, confidence: float) -> Finding:
    control = evidence.main_arm
    found = spread(lambda free, bound: 1 - ratio(lone_wins(bound), lone_wins(free)), control, blank)
    one_game = float(ratio(1, control.games * fair_share(control)))
    lost = found.estimate(one_game, confidence).within(-inf, 1)
    figure, line = f"Wins lost without {_names(evidence)[card]}", evidence.thresholds["vital_card"]
    return judged(figure, lost, PERCENT, line, [control, blank]).named(f"wins_lost.{card}")


def _judge(
    evidence: Evidence, blanks: Mapping[str, Played]
) -> tuple[dict[str, CardFindings], Estimate]:
    """Each card against the deck's mean value per copy drawn, and that mean."""
    control, confidence = evidence.main_arm, bonferroni(len(blanks))
    if not blanks:
        return {}, UNKNOWN
    arms, drawn = [control, *blanks.values()], [_drawn(evidence, card) for card in blanks]

    def deck_mean(free: Samples, *bound: Samples) -> Values:
        return ratio(sum(lone_wins(free) - lone_wins(each) for each in bound), sum(drawn))

    def shares(free: Samples, *bound: Samples) -> Values:
        losses = [lone_wins(free) - lone_wins(each) for each in bound]
        return (ratio(losses, deck_mean(free, *bound)).T / drawn).astype(float)

    mean = spread(deck_mean, *arms).estimate(1 / control.games / sum(drawn))
    is_known = mean.low > MEAN_KNOWN_WITHIN * mean.value > 0
    found, cards = spread(shares, *arms), {}
    for place, card in enumerate(blanks):
        share = UNKNOWN
        if is_known:
            own = found.at(place)
            share = own.estimate(1 / control.games / drawn[place] / mean.value, confidence)
        figure = f"{_names(evidence)[card]} per copy, against the deck's mean"
        pair = [
            judged(figure, share, TIMES, evidence.thresholds[name], arms).named(f"per_copy.{card}")
            for name in ("strong_card", "weak_card")
        ]
        if mean.has_interval and not is_known:
            pair = [finding.withheld(finding.why_not or NO_MEAN) for finding in pair]
        elif len(blanks) == 1:
            pair = [finding.withheld(finding.why_not or ONE_CARD) for finding in pair]
        cards[card] = CardFindings(
            pair[0], pair[1], _vital(evidence, card, blanks[card], confidence)
        )
    return cards, mean


def _verdict(evidence: Evidence, cards: Mapping[str, CardFindings]) -> tuple[Finding, str]:
    if not cards:
        threshold = evidence.thresholds["strong_card"]
        finding = judged("Value of a card", UNKNOWN, TIMES, threshold, [])
        why = "No card was played in these games, so none is measured."
        return finding.withheld(why), why
    strongest_first = list(cards.values())
    strong, weak = [c.strong for c in strongest_first], [c.weak for c in reversed(strongest_first)]
    vital = sorted((c.vital for c in strongest_first), key=lambda finding: -finding.estimate.value)
    finding = worst([*(each for each in vital if each.is_flagged), *strong, *weak, *vital])
    faults, called = [], _names(evidence)
    for rating in ("too strong", "harmful", "nearly useless"):
        if names := [called[card] for card, each in cards.items() if each.rating == rating]:
            faults.append(f"{listed(names)} {'is' if len(names) == 1 else 'are'} {rating}")
    fine = "No card that these bots play is far from the deck's mean value."
    outright = "".join(
        f" Without {called[card]}, a player loses {each.vital.value} of their wins."
        for card, each in cards.items()
        if each.vital.is_flagged
    )
    return finding, finding.says(
        fine, f"For the player who draws it, {'; '.join(faults)}.{outright}"
    )


def _about_own_cards(evidence: Evidence, cards: Mapping[str, CardFindings]) -> str:
    """The designer asks about these first, even if a printed card is the worst."""
    own = [card for card in effects_of(evidence.rules).cards if card.designed and card.id in cards]
    return "".join(
        f" {card.name} is worth {TIMES.with_interval(*cards[card.id].strong.estimate)} "
        f"the average card: {cards[card.id].rating}."
        for card in own
        if len(own) <= MOST_NAMED and cards[card.id].is_rated_by_the_mean
    )


def _charts(
    evidence: Evidence,
    blanks: Mapping[str, Played],
    values: Mapping[str, Estimate],
    cards: Mapping[str, CardFindings],
    title: str,
) -> list[Chart]:
    arms, names = [evidence.main_arm, *blanks.values()], _names(evidence)
    uses = Counter(names.values())  # Two rows of a chart may not share a name.
    called = {card: name if uses[name] == 1 else f"{name} ({card})" for card, name in names.items()}
    band = (evidence.thresholds["weak_card"].watch, evidence.thresholds["strong_card"].watch)
    key = "Dashed: the average card. Shaded: fine. Bars: 95% intervals, all at once."
    shares = {called[card]: each.strong.estimate for card, each in cards.items()}
    footer, axis = evidence.footer(*arms, key=key), "Value per copy drawn, times the deck's mean"
    per_copy = dots("cards_per_copy", title, footer, shares, TIMES, axis, reference=1, band=band)

    title = "What a player loses when one kind of card does nothing"
    losses = {called[card]: values[card] for card in cards}
    footer, axis = evidence.footer(*arms, key="Bars: 95% intervals."), "Win rate lost, points"
    return [dots("cards", title, footer, losses, VALUE, axis, reference=0), per_copy]


def answer(evidence: Evidence) -> Answer:
    control, in_deck = evidence.main_arm, evidence.arms(BLANK, _names(evidence))
    blanks = {card: arm for card, arm in in_deck.items() if _per_game(evidence, card, "played")}
    values = {card: loss_of_lone_bot(control, arm) for card, arm in blanks.items()}
    per_copy = {card: value.value / _drawn(evidence, card) for card, value in values.items()}
    order = sorted(blanks, key=lambda card: 0 if isnan(per_copy[card]) else -per_copy[card])
    cards, mean = _judge(evidence, {card: blanks[card] for card in order})
    finding, said = _verdict(evidence, cards)
    sentence, called = said + _about_own_cards(evidence, cards), _names(evidence)
    if cards and (unplayed := [called[card] for card in in_deck if card not in blanks]):
        sentence += f" Never played, so not measured: {listed(unplayed)}."
        if finding.verdict == "fine":
            finding = finding.withheld(sentence)

    rows, shares = [], []
    firsts = {twin: card for card in in_deck for twin in _twins(evidence, card)[1:]}
    for card in [*order, *(card for card in card_names(control) if card not in blanks)]:
        wins, drawers = (total(control, f"cards.{card}.{n}") for n in ("drawer_wins", "drawers"))
        first = firsts.get(card, card)
        each = cards.get(first)
        note = "never played" if first in in_deck and first not in blanks else ""
        rating = each.rating if each else NOT_MEASURED
        rows.append(
            {"card": card, **values.get(first, UNKNOWN)._asdict()}
            | {"naive": float(ratio(wins, drawers)), "rating": rating, "name": called[card]}
            | {"played": _per_game(evidence, card, "played")}
            | {"note": note if card == first else f"judged as one with {first}"}
        )
        shares.append(
            {"card": card, "drawn": _drawn(evidence, card), "per_copy": per_copy.get(first, nan)}
            | (each.strong.estimate if each else UNKNOWN)._asdict()
            | {"verdict": worst([each.strong, each.weak]).verdict if each else rating}
            | {"name": called[card], "wins_lost": each.vital.estimate.value if each else nan}
        )
    tables = [
        table(
            "cards",
            "Each card's value",
            rows,
            units={"value": VALUE, "low": VALUE, "naive": PERCENT, "played": NUMBER},
            headings={"value": "value, points", "naive": "naive: wins when drawn", "name": "card"},
            caption=f"A fair share of wins is {PERCENT.show(fair_share(control))}. "
            "Played: times in a game, all players together.",
            hidden=("card",) if any(row["note"] for row in rows) else ("card", "note"),
            first=("name", "played"),
        ),
        table(
            "cards_per_copy",
            "Value per copy drawn",
            shares,
            units={"drawn": NUMBER, "per_copy": VALUE, "value": TIMES, "low": TIMES}
            | {"wins_lost": PERCENT},
            headings={"per_copy": "points per copy", "value": "against the mean", "name": "card"}
            | {"wins_lost": "wins lost without any"},
            caption="Drawn: copies for one player in a game. The average copy is worth "
            f"{VALUE.with_interval(*mean)} points.",
            hidden=("card",),
            first=("name",),
            interval_heading=AT_ONCE,
        ),
    ]
    title = "Each card against the deck's mean"
    if all(each.is_rated_by_the_mean for each in cards.values()):
        title = finding.title(said, title)
    charts = _charts(evidence, blanks, values, cards, title) if cards else []
    figures = [finding for each in cards.values() for finding in (each.strong, each.weak)]
    figures += [each.vital for each in cards.values()]
    return Answer(finding, sentence, TEXT, charts, tables, figures)


QUESTION = Question(
    60,
    "Cards",
    "Is a card useless or too strong?",
    ("strong_card", "weak_card", "vital_card"),
    answer,
    _runs,
)
EARLIER = replace(QUESTION, runs=partial(_runs, joins_twins=False))
