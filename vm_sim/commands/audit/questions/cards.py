"""A card's value, by experiment: the same deals, with one player's copies of it made blank."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf, isnan, nan
from typing import NamedTuple

from reports.charts.chart import Chart
from reports.contents import Table
from reports.measures.findings import Finding, worst
from reports.measures.statistics import UNKNOWN, Estimate, bonferroni, loss_of_lone_bot, spread
from reports.measures.totals import Samples, Values, fair_share, lone_wins, names_in, ratio, total
from reports.measures.units import NUMBER, PERCENT, TIMES, Unit
from reports.wording.words import listed
from simulator.records.arms import Entrant, Handicap
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import Effect, Step
from simulator.rules.model import Rules
from simulator.rules.uses import signs_of
from vm_sim.commands.audit.output import AT_ONCE, NOT_MEASURED, dots
from vm_sim.commands.audit.questions import Answer, Evidence, Question, Run

BLANK = "blank-{}"  # the arm in which that card does nothing for one player
VALUE = Unit("percentage points", 2, 100, signed=True)
# A ratio has no honest interval until what it is divided by is known to within this share.
MEAN_KNOWN_WITHIN = 0.5
MOST_NAMED = 3  # of an edition's own cards, in the verdict's sentence
NO_MEAN = "These games cannot tell the deck's mean value from nothing, so no card can be judged."
NONE_PLAYED = "No card was played in these games, so none is measured."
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


class Card(NamedTuple):
    """It is measured together with any others that differ from it only in name."""

    id: str
    alike: tuple[str, ...]  # the IDs of those others
    name: str
    drawn: float  # copies, by one player in a game
    played: float  # times in a game, all players together
    blank: Played | None  # the arm in which it does nothing
    value: Estimate
    per_copy: float


class Rated(NamedTuple):
    card: Card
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


def _runs(rules: Rules, bot: Entrant, joins_alike: bool = True) -> Iterator[Run]:
    """One card under several names is made blank as one, in the arm of the first."""
    yield Run.main(rules, bot)
    alike: dict[object, list[str]] = {}
    for card in (card for card in effects_of(rules).cards if card.weight):
        alike.setdefault(_essence(card, rules) if joins_alike else card.id, []).append(card.id)
    for ids in alike.values():
        yield Run.handicapped(BLANK.format(ids[0]), rules, bot, Handicap(blank_cards=tuple(ids)))


def _cards(evidence: Evidence) -> Iterator[Card]:
    control, names = evidence.main_arm, {c.id: c.name for c in effects_of(evidence.rules).cards}
    for own in names:
        blank = evidence.record.arms.get(BLANK.format(own))
        ids = blank.arm.entrants[0].handicap.blank_cards if blank else (own,)
        drawn, played = (
            sum(total(control, f"cards.{id}.{fate}") for id in ids) / control.games
            for fate in ("drawn", "played")
        )
        value = loss_of_lone_bot(control, blank) if blank and played else UNKNOWN
        name = " / ".join(names[id] for id in ids)
        drawn /= evidence.rules.players
        yield Card(own, ids[1:], name, drawn, played, blank, value, value.value / (drawn or nan))


def _vital(evidence: Evidence, card: Card, blank: Played, confidence: float) -> Finding:
    control, figure = evidence.main_arm, f"Wins lost without {card.name}"
    found = spread(lambda free, bound: 1 - ratio(lone_wins(bound), lone_wins(free)), control, blank)
    one_game = float(ratio(1, control.games * fair_share(control)))
    lost = found.estimate(one_game, confidence).within(-inf, 1)
    finding = evidence.judged(figure, lost, PERCENT, "vital_card", control, blank)
    return finding.named(f"wins_lost.{card.id}")


def _rate(evidence: Evidence, cards: Sequence[Card]) -> tuple[list[Rated], Estimate]:
    """Each card against the deck's mean value per copy drawn, and that mean."""
    control, confidence = evidence.main_arm, bonferroni(len(cards))
    arms, drawn = [control, *(c.blank for c in cards if c.blank)], [c.drawn for c in cards]

    def deck_mean(free: Samples, *bound: Samples) -> Values:
        return ratio(sum(lone_wins(free) - lone_wins(each) for each in bound), sum(drawn))

    def shares(free: Samples, *bound: Samples) -> Values:
        losses = [lone_wins(free) - lone_wins(each) for each in bound]
        return (ratio(losses, deck_mean(free, *bound)).T / drawn).astype(float)

    mean = spread(deck_mean, *arms).estimate(1 / control.games / sum(drawn))
    is_known = mean.low > MEAN_KNOWN_WITHIN * mean.value > 0
    why_not = ONE_CARD if len(cards) == 1 else ""
    if mean.has_interval and not is_known:
        why_not = NO_MEAN
    found, rated = spread(shares, *arms), []
    for place, card in enumerate(cards):
        share, figure = UNKNOWN, f"{card.name} per copy, against the deck's mean"
        if is_known:
            one_game = 1 / control.games / card.drawn / mean.value
            own = found._replace(value=found.value[place], error=found.error[place])
            share = own.estimate(one_game, confidence)
        pair = [
            evidence.judged(figure, share, TIMES, by, *arms).named(f"per_copy.{card.id}")
            for by in ("strong_card", "weak_card")
        ]
        strong, weak = (f.withheld(f.why_not or why_not) if why_not else f for f in pair)
        rated.append(Rated(card, strong, weak, _vital(evidence, card, arms[place + 1], confidence)))
    return rated, mean


def _verdict(rated: Sequence[Rated]) -> tuple[Finding, str]:
    """`rated` has the strongest first."""
    strong, weak = [each.strong for each in rated], [each.weak for each in reversed(rated)]
    vital = sorted((each.vital for each in rated), key=lambda finding: -finding.estimate.value)
    finding, faults = worst([*(f for f in vital if f.is_flagged), *strong, *weak, *vital]), []
    for rating in ("too strong", "harmful", "nearly useless"):
        if names := [each.card.name for each in rated if each.rating == rating]:
            faults.append(f"{listed(names)} {'is' if len(names) == 1 else 'are'} {rating}")
    flagged = f"For the player who draws it, {'; '.join(faults)}." + "".join(
        f" Without {each.card.name}, a player loses {each.vital.value} of their wins."
        for each in rated
        if each.vital.is_flagged
    )
    fine = "No card that these bots play is far from the deck's mean value."
    return finding, finding.says(fine, flagged)


def _about_own_cards(rules: Rules, rated: Mapping[str, Rated]) -> str:
    """The designer asks about these first, even if a printed card is the worst."""
    own = [card for card in effects_of(rules).cards if card.designed and card.id in rated]
    return "".join(
        f" {card.name} is worth {TIMES.with_interval(*rated[card.id].strong.estimate)} "
        f"the average card: {rated[card.id].rating}."
        for card in own
        if len(own) <= MOST_NAMED and rated[card.id].is_rated_by_the_mean
    )


def _charts(evidence: Evidence, rated: Sequence[Rated], title: str) -> Iterator[Chart]:
    cards = [each.card for each in rated]
    arms = [evidence.main_arm, *(card.blank for card in cards if card.blank)]
    uses = Counter(card.name for card in cards)  # Two rows of a chart may not share a name.
    names = [card.name if uses[card.name] == 1 else f"{card.name} ({card.id})" for card in cards]
    losses = {name: card.value for name, card in zip(names, cards, strict=True)}
    footer, axis = evidence.footer(*arms, key="Bars: 95% intervals."), "Win rate lost, points"
    what = "What a player loses when one kind of card does nothing"
    yield dots("cards", what, footer, losses, VALUE, axis, reference=0)

    band = (evidence.thresholds["weak_card"].watch, evidence.thresholds["strong_card"].watch)
    key = "Dashed: the average card. Shaded: fine. Bars: 95% intervals, all at once."
    shares = {name: each.strong.estimate for name, each in zip(names, rated, strict=True)}
    footer, axis = evidence.footer(*arms, key=key), "Value per copy drawn, times the deck's mean"
    yield dots("cards_per_copy", title, footer, shares, TIMES, axis, reference=1, band=band)


def _tables(
    control: Played, cards: Mapping[str, Card], rated: Mapping[str, Rated], mean: Estimate
) -> Iterator[Table]:
    rows, shares = [], []
    firsts = {other: card for card in cards.values() for other in card.alike}
    for id in dict.fromkeys([*rated, *names_in(control, "cards")]):
        wins, drawers = (total(control, f"cards.{id}.{n}") for n in ("drawer_wins", "drawers"))
        card, first = cards[id], firsts.get(id, cards[id])
        each, note = rated.get(first.id), "never played" if card.blank and not card.played else ""
        rating = each.rating if each else NOT_MEASURED
        rows.append(
            {"card": id, "value": first.value, "naive": float(ratio(wins, drawers))}
            | {"rating": rating, "name": card.name, "played": card.played}
            | {"note": note if card is first else f"judged as one with {first.id}"}
        )
        shares.append(
            {"card": id, "drawn": card.drawn, "per_copy": first.per_copy}
            | {"value": each.strong.estimate if each else UNKNOWN}
            | {"verdict": worst([each.strong, each.weak]).verdict if each else rating}
            | {"name": card.name, "wins_lost": each.vital.estimate.value if each else nan}
        )
    caption = f"A fair share of wins is {PERCENT.show(fair_share(control))}. "
    caption += "Played: times in a game, all players together."
    units = {"naive": PERCENT, "played": NUMBER}
    table = Table.of("cards", "Each card's value", rows, VALUE, caption, units=units)
    named = {"value": "value, points", "naive": "naive: wins when drawn", "name": "card"}
    hidden = ("card",) if any(row["note"] for row in rows) else ("card", "note")
    yield replace(table, headings=named, hidden=hidden, first=("name", "played"))

    caption = "Drawn: copies for one player in a game. "
    caption += f"The average copy is worth {VALUE.with_interval(*mean)} points."
    units = {"drawn": NUMBER, "per_copy": VALUE, "wins_lost": PERCENT}
    table = Table.of("cards_per_copy", "Value per copy drawn", shares, TIMES, caption, units=units)
    named = {"per_copy": "points per copy", "value": "against the mean", "name": "card"}
    named["wins_lost"] = "wins lost without any"
    table = replace(table, headings=named, interval_heading=AT_ONCE)
    yield replace(table, hidden=("card",), first=("name",))


def answer(evidence: Evidence) -> Answer:
    control, cards = evidence.main_arm, {card.id: card for card in _cards(evidence)}
    played = [card for card in cards.values() if card.blank and card.played]
    if not played:
        finding = evidence.unmeasured("Value of a card", TIMES, "strong_card", NONE_PLAYED)
        return Answer(finding, NONE_PLAYED, TEXT, [], [*_tables(control, cards, {}, UNKNOWN)])
    played.sort(key=lambda card: 0 if isnan(card.per_copy) else -card.per_copy)
    rated, mean = _rate(evidence, played)
    by_id = {each.card.id: each for each in rated}
    finding, said = _verdict(rated)
    sentence = said + _about_own_cards(evidence.rules, by_id)
    if unplayed := [card.name for card in cards.values() if card.blank and not card.played]:
        sentence += f" Never played, so not measured: {listed(unplayed)}."
        if finding.verdict == "fine":
            finding = finding.withheld(sentence)
    title = "Each card against the deck's mean"
    if all(each.is_rated_by_the_mean for each in rated):
        title = finding.title(said, title)
    charts, tables = [*_charts(evidence, rated, title)], [*_tables(control, cards, by_id, mean)]
    figures = [figure for each in rated for figure in (each.strong, each.weak)]
    return Answer(finding, sentence, TEXT, charts, tables, figures + [each.vital for each in rated])


JUDGED_BY = ("strong_card", "weak_card", "vital_card")
QUESTION = Question(60, "Cards", "Is a card useless or too strong?", JUDGED_BY, answer, _runs)
EARLIER = replace(QUESTION, runs=partial(_runs, joins_alike=False))
