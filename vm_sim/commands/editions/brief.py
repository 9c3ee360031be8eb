"""Puts the brief together, in one language."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reports.contents import Brief, Cell, Chapter, Grid, Shift
from reports.measures.changes import WORSE, Effect
from reports.measures.judging import failed_to_learn, lengths_mislead, too_few
from reports.measures.totals import total
from reports.measures.variants import skill_arm
from simulator.records.tallies import CUT_SHORT, Played
from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.keys import is_assumed
from simulator.rules.model import Rules, TimeUp
from simulator.rules.wording import sentence
from simulator.rules.wording.rulebook import (
    Changes,
    assumed_in_words,
    changes_in_words,
    notes_on,
    rule_in_words,
)
from vm_sim.commands.editions import PRINTED
from vm_sim.commands.editions.charts import topics
from vm_sim.commands.editions.comparison import Comparison, is_printed_game

AT_A_GLANCE = ("minutes", "dry_turns", "hobbled", "first_seat_edge", "youngest_edge", "skill")
# These mount up as a game goes on, so they fall when it is merely cut short.
GROW_WITH_LENGTH = ("droughts", "setbacks")
FLAWS: dict[str, Callable[[Played], bool]] = {
    "unfinished": lengths_mislead,
    "too_few": lambda played: too_few(played) and not lengths_mislead(played),
    "cut_short": lambda played: CUT_SHORT in played.tallies and total(played, CUT_SHORT) > 0,
    "not_learned": failed_to_learn,
    "hurried": lambda played: any(bot.net and bot.net.effort < 1 for bot in played.arm.entrants),
}


class Remark(NamedTuple):
    """A line of a chapter, on one figure."""

    metric: str
    only_with: str  # the bots that show it, if the quoted ones do not
    shift: Shift


def brief(comparison: Comparison) -> Brief:
    say = comparison.say
    settings = comparison.record.settings
    rules, editions = settings.rules, comparison.arms[1:]
    title = "brief.title_of_one" if len(editions) == 1 else "brief.title"
    return Brief(
        say,
        title=say(
            title, n=len(editions), name=comparison.named(editions[:1]), base=comparison.base
        ),
        opening=_opening(comparison),
        glance=_glance(comparison),
        key=say("brief.key", who=comparison.players(comparison.main), base=comparison.base),
        cautions=list(_cautions(comparison)),
        start=Changes([], []) if is_printed_game(rules) else changes_in_words(Rules(), rules, say),
        chapters=[chapter(comparison, arm) for arm in editions],
        topics=topics(comparison),
        assumed=[
            *assumed_in_words(rules, say),
            say("brief.finer_points", n=len(unkeyed_assumptions(rules))),
        ],
        method=[say("brief.method"), say("brief.repeat", seed=str(settings.seed))],
        figures=[_all_figures(comparison, bots) for bots in comparison.figures],
    )


def _opening(comparison: Comparison) -> str:
    say = comparison.say
    record = comparison.record
    games = sum(played.games for played in record.arms.values())
    said = [say("brief.opening", n=games, players=record.settings.rules.players)]
    if len(comparison.figures) > 1:
        said.append(say("brief.three_levels"))
    else:
        said.append(say("brief.one_level", who=comparison.players(comparison.main)))
    if ages := record.settings.ages:
        said.append(say("brief.ages", ages=say.listed(map(say.number, ages))))
    if dexterity := record.settings.dexterity:
        said.append(say("brief.dexterity", shares=say.listed(map(say.percent, dexterity))))
    return " ".join(said)


def _cautions(comparison: Comparison) -> Iterator[str]:
    say = comparison.say
    record = comparison.record
    rules = record.settings.rules
    if is_assumed(rules, "ending"):
        yield say("cautions.ending", ending=rule_in_words(rules, "ending", say))
    yield say("cautions.simulated")
    tables = comparison.by_bots.values()
    played = {
        arm: [at.arms[name] for at in tables for name in (arm, skill_arm(arm)) if name in at.arms]
        for arm in comparison.arms
    }
    for flaw, has_it in FLAWS.items():
        if arms := [arm for arm in played if any(map(has_it, played[arm]))]:
            yield say(f"cautions.{flaw}", names=comparison.named(arms))
    if arms := [arm for arm in played if record.arms[arm].arm.rules.players != rules.players]:
        yield say("cautions.players", names=comparison.named(arms))


def _glance(comparison: Comparison) -> Grid:
    say = comparison.say
    metrics = [name for name in AT_A_GLANCE if comparison.quoted(PRINTED, name)]

    def cell(arm: str, metric: str) -> Cell:
        figure = comparison.quoted(arm, metric)
        mark = figure.effect if figure and figure.effect in ("better", "worse") else ""
        return Cell(comparison.figure(figure), mark=mark)

    return Grid(
        say("brief.glance"),
        [Cell(say(f"glance.{name}")) for name in metrics],
        [(comparison.name(arm), [cell(arm, name) for name in metrics]) for arm in comparison.arms],
    )


def chapter(comparison: Comparison, arm: str) -> Chapter:
    record, say = comparison.record, comparison.say
    rules = record.arms[arm].arm.rules
    effects: tuple[Effect, ...] = ("better", "worse", "perhaps worse", "open")
    better, worse, unsure, open_ = ([*_remarks(comparison, arm, effect)] for effect in effects)
    summary = []
    for which, found in (("better", better), ("worse", worse)):
        if found:
            summary.append(
                say(f"brief.{which}_in_short", topics=say.listed(_in_short(comparison, found)))
            )
            summary += _owed_to_length(comparison, arm, which, found)
    if not worse:
        summary.append(say("brief.none_shown_worse" if unsure or open_ else "brief.none_worse"))
    harmed = {say(f"about.{each.metric}") for each in worse}
    open_ = [each for each in open_ if say(f"about.{each.metric}") not in harmed]
    return Chapter(
        comparison.name(arm),
        " ".join([sentence(_length(comparison, arm, comparison.main)), *_time_up(comparison, arm)]),
        " ".join(
            say(
                "brief.with",
                what=_length(comparison, arm, bots, "other_"),
                who=comparison.players(bots),
            )
            for bots in comparison.bots_for("minutes")[1:]
        ),
        " ".join(summary),
        changes_in_words(record.settings.rules, rules, say),
        notes_on(rules, say),
        [each.shift for each in better],
        [each.shift for each in worse],
        [each.shift for each in unsure if each.metric not in {known.metric for known in worse}],
        say("brief.open", topics=say.listed(_in_short(comparison, open_))) if open_ else "",
    )


def _time_up(comparison: Comparison, arm: str) -> Iterator[str]:
    """Where the last round cuts games off, their length says little of the race itself."""
    played = comparison.record.arms[arm]
    rules = played.arm.rules
    if rules.time_up == TimeUp.LEADER:
        games = played.tallies["lengths"][:, rules.limits.rounds * rules.players :].sum()
        if (share := games / played.games) >= 0.01:
            yield comparison.say("brief.to_the_last_turn", share=comparison.say.percent(share, 0))


def _owed_to_length(
    comparison: Comparison, arm: str, which: str, found: list[Remark]
) -> Iterator[str]:
    say, rounds = comparison.say, comparison.quoted(arm, "rounds")
    if rounds and rounds.matters == "yes" and (rounds.difference.value < 0) == (which == "better"):
        metrics = [each.metric for each in found if each.metric in GROW_WITH_LENGTH]
        if what := say.listed(say(f"brief.time_to.{metric}") for metric in metrics):
            yield say(f"brief.{which}_by_length", what=what)


def _in_short(comparison: Comparison, remarks: list[Remark]) -> list[str]:
    topics: dict[str, str] = {}
    for each in sorted(remarks, key=lambda each: bool(each.only_with)):
        topic = comparison.say(f"about.{each.metric}")
        topics.setdefault(topic, _qualified(comparison, topic, each.only_with))
    return list(topics.values())


def _qualified(comparison: Comparison, what: str, bots: str) -> str:
    return (
        comparison.say("brief.only_with", what=what, who=comparison.players(bots)) if bots else what
    )


def _length(comparison: Comparison, arm: str, bots: str, kind: str = "") -> str:
    by_arm = comparison.figures[bots]
    now, was = (comparison.figure(by_arm[each]["minutes"]) for each in (arm, PRINTED))
    return comparison.say(
        f"brief.{kind}{'same_length' if now == was else 'length'}", now=now, was=was
    )


def _remarks(comparison: Comparison, arm: str, effect: Effect) -> Iterator[Remark]:
    """Harm to any kind of player is told. A gain or a doubt is told only of the quoted ones."""
    for metric in WORSE:
        judges = comparison.bots_for(metric)
        for bots in judges if effect == "worse" else judges[:1]:
            before, after = (comparison.figures[bots][each].get(metric) for each in (PRINTED, arm))
            if after and after.effect == effect:
                fine = comparison.figure(before) == comparison.figure(after)
                was, now = comparison.figure(before, fine), comparison.figure(after, fine)
                only_with = "" if bots == judges[0] else bots
                what = _qualified(comparison, comparison.label(metric), only_with)
                yield Remark(metric, only_with, Shift(what, was, now))
                break


def _all_figures(comparison: Comparison, bots: str) -> Grid:
    by_arm = comparison.figures[bots]
    games = comparison.by_bots[bots].arms[PRINTED].games

    def label(metric: str) -> str:
        what, its_own = comparison.label(metric), by_arm[PRINTED][metric].sides[0].games
        return what if its_own == games else comparison.say("brief.in_games", what=what, n=its_own)

    rows = [
        (
            label(metric),
            [
                Cell(comparison.figure(of[metric], True), comparison.luck(of[metric]))
                for of in by_arm.values()
            ],
        )
        for metric in WORSE
        if metric in by_arm[PRINTED] and bots in comparison.bots_for(metric)
    ]
    title = comparison.say("brief.figures_of", who=comparison.players(bots), n=games)
    return Grid(title, [Cell(comparison.name(arm)) for arm in by_arm], rows)
