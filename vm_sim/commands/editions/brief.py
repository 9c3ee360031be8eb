"""Puts the brief together, in one language."""

from collections.abc import Iterator
from typing import NamedTuple

from reports.contents import Brief, Cell, Chapter, Grid, Shift
from reports.measures.metrics import METRICS
from reports.measures.variants import arm_for, opinions_in
from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.model import Rules, TimeUp
from simulator.rules.wording import sentence
from simulator.rules.wording.rulebook import Changes, assumed_in_words, changes_in_words, notes_on
from vm_sim.commands.editions.cautions import cautions
from vm_sim.commands.editions.charts import topics
from vm_sim.commands.editions.comparison import WORSE, Verdict
from vm_sim.commands.editions.options import PRINTED
from vm_sim.commands.editions.words import Words, is_printed_game

AT_A_GLANCE = ("minutes", "dry_turns", "hobbled", "first_seat_edge", "youngest_edge", "skill")
# These mount up as a game goes on, so they fall when it is merely cut short.
GROW_WITH_LENGTH = ("droughts", "setbacks")


class Finding(NamedTuple):
    metric: str
    only_with: str  # the bots that show it, if the quoted ones do not
    shift: Shift


def brief(words: Words) -> Brief:
    comparison, say = words.comparison, words.say
    settings = comparison.record.settings
    rules, editions = settings.rules, comparison.arms[1:]
    title = "brief.title_of_one" if len(editions) == 1 else "brief.title"
    return Brief(
        say,
        title=say(title, n=len(editions), name=words.named(editions[:1]), base=words.base),
        opening=_opening(words),
        glance=_glance(words),
        key=say("brief.key", who=words.players(comparison.main), base=words.base),
        cautions=list(cautions(words)),
        start=Changes([], []) if is_printed_game(rules) else changes_in_words(Rules(), rules, say),
        chapters=[chapter(words, arm) for arm in editions],
        topics=topics(words),
        assumed=[
            *assumed_in_words(rules, say),
            say("brief.finer_points", n=len(unkeyed_assumptions(rules))),
        ],
        method=[say("brief.method"), say("brief.repeat", seed=str(settings.seed))],
        figures=[_all_figures(words, bots) for bots in comparison.figures],
    )


def _opening(words: Words) -> str:
    comparison, say = words.comparison, words.say
    record = comparison.record
    games = sum(played.games for played in record.arms.values())
    said = [say("brief.opening", n=games, players=record.settings.rules.players)]
    if len(comparison.figures) > 1:
        said.append(say("brief.three_levels"))
    else:
        said.append(say("brief.one_level", who=words.players(comparison.main)))
    if ages := record.settings.ages:
        said.append(say("brief.ages", ages=say.listed(map(say.number, ages))))
    if dexterity := record.settings.dexterity:
        said.append(say("brief.dexterity", shares=say.listed(map(say.percent, dexterity))))
    return " ".join(said)


def _glance(words: Words) -> Grid:
    comparison, say = words.comparison, words.say
    metrics = [name for name in AT_A_GLANCE if comparison.quoted(PRINTED, name)]

    def cell(arm: str, metric: str) -> Cell:
        figure = comparison.quoted(arm, metric)
        mark = figure.verdict if figure and figure.verdict in ("better", "worse") else ""
        return Cell(words.figure(figure), mark=mark)

    return Grid(
        say("brief.glance"),
        [Cell(say(f"glance.{name}")) for name in metrics],
        [(words.name(arm), [cell(arm, name) for name in metrics]) for arm in comparison.arms],
    )


def chapter(words: Words, arm: str) -> Chapter:
    record, say = words.comparison.record, words.say
    rules = record.arms[arm].arm.rules
    verdicts: tuple[Verdict, ...] = ("better", "worse", "perhaps worse", "open")
    better, worse, unsure, open_ = ([*_findings(words, arm, verdict)] for verdict in verdicts)
    summary = []
    for which, found in (("better", better), ("worse", worse)):
        if found:
            summary.append(
                say(f"brief.{which}_in_short", topics=say.listed(_in_short(words, found)))
            )
            summary += _owed_to_length(words, arm, which, found)
    if not worse:
        summary.append(say("brief.none_shown_worse" if unsure or open_ else "brief.none_worse"))
    harmed = {say(f"about.{each.metric}") for each in worse}
    open_ = [each for each in open_ if say(f"about.{each.metric}") not in harmed]
    return Chapter(
        words.name(arm),
        " ".join([sentence(_length(words, arm, words.comparison.main)), *_time_up(words, arm)]),
        " ".join(
            say("brief.with", what=_length(words, arm, bots, "other_"), who=words.players(bots))
            for bots in words.comparison.bots_for("minutes")[1:]
        ),
        " ".join(summary),
        changes_in_words(record.settings.rules, rules, say),
        notes_on(rules, say),
        [each.shift for each in better],
        [each.shift for each in worse],
        [each.shift for each in unsure if each.metric not in {known.metric for known in worse}],
        say("brief.open", topics=say.listed(_in_short(words, open_))) if open_ else "",
    )


def _time_up(words: Words, arm: str) -> Iterator[str]:
    """Where the last round cuts games off, their length says little of the race itself."""
    played = words.comparison.record.arms[arm]
    rules = played.arm.rules
    if rules.time_up == TimeUp.LEADER:
        games = played.tallies["lengths"][:, rules.limits.rounds * rules.players :].sum()
        if (share := games / played.games) >= 0.01:
            yield words.say("brief.to_the_last_turn", share=words.say.percent(share, 0))


def _owed_to_length(words: Words, arm: str, which: str, found: list[Finding]) -> Iterator[str]:
    say, rounds = words.say, words.comparison.quoted(arm, "rounds")
    if rounds and rounds.matters == "yes" and (rounds.change.value < 0) == (which == "better"):
        metrics = [each.metric for each in found if each.metric in GROW_WITH_LENGTH]
        if what := say.listed(say(f"brief.time_to.{metric}") for metric in metrics):
            yield say(f"brief.{which}_by_length", what=what)


def _in_short(words: Words, findings: list[Finding]) -> list[str]:
    topics: dict[str, str] = {}
    for each in sorted(findings, key=lambda each: bool(each.only_with)):
        topic = words.say(f"about.{each.metric}")
        topics.setdefault(topic, _qualified(words, topic, each.only_with))
    return list(topics.values())


def _qualified(words: Words, what: str, bots: str) -> str:
    return words.say("brief.only_with", what=what, who=words.players(bots)) if bots else what


def _length(words: Words, arm: str, bots: str, kind: str = "") -> str:
    by_arm = words.comparison.figures[bots]
    now, was = (words.figure(by_arm[each]["minutes"]) for each in (arm, PRINTED))
    return words.say(f"brief.{kind}{'same_length' if now == was else 'length'}", now=now, was=was)


def _findings(words: Words, arm: str, verdict: Verdict) -> Iterator[Finding]:
    """Harm to any kind of player is told. A gain or a doubt is told only of the quoted ones."""
    comparison = words.comparison
    for metric in WORSE:
        judges = comparison.bots_for(metric)
        for bots in judges if verdict == "worse" else judges[:1]:
            before, after = (comparison.figures[bots][each].get(metric) for each in (PRINTED, arm))
            if after and after.verdict == verdict:
                fine = words.figure(before) == words.figure(after)
                was, now = words.figure(before, fine), words.figure(after, fine)
                only_with = "" if bots == judges[0] else bots
                what = _qualified(words, words.label(metric), only_with)
                yield Finding(metric, only_with, Shift(what, was, now))
                break


def _all_figures(words: Words, bots: str) -> Grid:
    comparison = words.comparison
    by_arm = comparison.figures[bots]
    arms = opinions_in(comparison.record).get(bots, comparison.record).arms
    played = arms[PRINTED]

    def label(metric: str) -> str:
        games = arm_for(METRICS[metric], arms, PRINTED).games
        if games == played.games:
            return words.label(metric)
        return words.say("brief.in_games", what=words.label(metric), n=games)

    rows = [
        (
            label(metric),
            [
                Cell(words.figure(of[metric], True), words.luck(of[metric]))
                for of in by_arm.values()
            ],
        )
        for metric in WORSE
        if metric in by_arm[PRINTED] and bots in comparison.bots_for(metric)
    ]
    title = words.say("brief.figures_of", who=words.players(bots), n=played.games)
    return Grid(title, [Cell(words.name(arm)) for arm in by_arm], rows)
