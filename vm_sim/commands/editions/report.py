"""Which of my editions is best, and what do I send the publisher? The brief, and its tables."""

from collections.abc import Callable, Iterator

import pandas as pd

from reports.contents import Brief, Cell, Chapter, Grid, Report, Section, Table
from reports.measures.changes import Effect, dullness
from reports.measures.findings import failed_to_learn, lengths_mislead, too_few
from reports.measures.metrics import METRICS
from reports.measures.totals import total
from reports.measures.variants import metrics_of, skill_arm
from reports.output.kit.contents import characters, pieces_in, shapes
from reports.subjects.opinions import one_kind_of_player
from reports.wording.rule_changes import terse, variant_warnings
from simulator.records.arms import Entrant
from simulator.records.tallies import CUT_SHORT, Played
from simulator.rules.assumptions import unkeyed_assumptions
from simulator.rules.keys import is_assumed, value_of
from simulator.rules.model import Rules, TimeUp
from simulator.rules.wording import ENGLISH, LANGUAGES, Catalogue, rulebook, sentence
from simulator.rules.wording.rulebook import Changes, changes_in_words
from strategies.loading.entrants import builtin, description_of
from vm_sim.commands.editions import PRINTED
from vm_sim.commands.editions.charts import EDGES, topics
from vm_sim.commands.editions.words import EditionsRecord, Remark, Words, is_printed_game

AT_A_GLANCE = ("minutes", "dry_turns", "hobbled", "contact", *EDGES)
# These mount up as a game goes on, so they fall when it is merely cut short.
GROW_WITH_LENGTH = ("droughts", "empty_streaks", "setbacks")
MOST_CARDS = 6
FLAWS: dict[str, Callable[[Played], bool]] = {
    "unfinished": lengths_mislead,
    "too_few": lambda played: too_few(played) and not lengths_mislead(played),
    "cut_short": lambda played: CUT_SHORT in played.tallies and total(played, CUT_SHORT) > 0,
    "not_learned": failed_to_learn,
    "hurried": lambda played: any(bot.net and bot.net.effort < 1 for bot in played.arm.entrants),
}
HEADINGS = {"first_seat_edge": "first seat", "youngest_edge": "youngest"}
DIFFERENCE = ("difference", "difference_low", "difference_high")


def build(record: EditionsRecord) -> Report:
    """Only the page and its charts are in the brief's language."""
    words = Words(record, ENGLISH)
    page = _brief(Words(record, LANGUAGES.get(record.settings.options.lang, ENGLISH)))
    tables = [_overview(words), _figures(words, "editions", [words.main])]
    has_opinions = len(words.figures) > 1
    if has_opinions:
        tables.append(_figures(words, "opinions", list(words.figures)))
    # With an expert, no finding rests on the champion, which knows only the printed game.
    quoted = [metric for metric in metrics_of(record) if not (metric.own_arm and has_opinions)]
    charts = [chart for topic in page.topics for chart in topic.charts]
    sections = [Section("The editions", charts=charts, tables=tables)]
    findings = [line.replace("\u00a0", " ") for line in _findings(words)]
    title = "The editions side by side"
    warnings = [*variant_warnings(record, quoted), *one_kind_of_player(record)]
    return Report(record, title, findings, sections, warnings=warnings, brief=page)


def _findings(words: Words) -> Iterator[str]:
    yield from _ranking(words)
    for told in (_chapter(words, arm) for arm in words.arms[1:]):
        said = filter(None, [told.length, told.other_lengths, told.verdict])
        yield f"{told.name}: {' '.join(said)}"
        if told.worse:
            shifts = (f"{what}: from {was} to {now}." for what, was, now in told.worse)
            yield f"What gets worse in {told.name}: {' '.join(shifts)}"


def _name(words: Words, arm: str) -> str:
    return PRINTED if arm == PRINTED else words.record.settings.options.by_arm[arm].name


def _overview(words: Words) -> Table:
    shown = dict.fromkeys(m for old in AT_A_GLANCE for m in (old, words.newest(old)))
    frame = pd.DataFrame({"edition": [_name(words, arm) for arm in words.arms]})
    for metric in (metric for metric in shown if words.quoted(PRINTED, metric)):
        frame[metric] = [change.values[1] for change in words.across(words.main, metric)]
    frame["duller"] = [arm in words.dull for arm in words.arms]
    units = {metric: terse(METRICS[metric].unit) for metric in shown}
    title = f"At a glance, with {words.main}"
    caption = "pt stands for percentage points. The table editions has the intervals."
    hidden = tuple(metric for metric in shown if words.newest(metric) != metric)
    return Table("overview", title, frame, units, caption, HEADINGS, hidden, headline=True)


def _figures(words: Words, name: str, tables_of: list[str]) -> Table:
    rows, levels, steps = [], [], []
    for bots in tables_of:
        for arm, figures in words.figures[bots].items():
            edition = _name(words, arm)
            for each in figures.values():
                change = (0, 0, 0, "no") if arm == PRINTED else (*each.difference, each.matters)
                rows.append((edition, bots, each.name, *each.after.estimate, *change, arm))
                levels.append(terse(each.metric.unit))
                steps.append(terse(each.metric.unit.change))
    columns = ["edition", "bot", "metric", "value", "low", "high", *DIFFERENCE, "matters", "arm"]
    frame = pd.DataFrame(rows, columns=columns).drop(columns=[] if len(tables_of) > 1 else "bot")
    units = {"value": levels, "low": levels} | dict.fromkeys(DIFFERENCE, steps)
    title = "Every metric of every edition" + (", by each bot" if len(tables_of) > 1 else "")
    return Table(name, title, frame, units, "A difference is from the printed game.")


def _brief(words: Words) -> Brief:
    say, settings = words.say, words.record.settings
    rules, editions = words.rules(PRINTED), words.arms[1:]
    title = "brief.title_of_one" if len(editions) == 1 else "brief.title"
    finer_points = say("brief.finer_points", n=len(unkeyed_assumptions(rules)))
    return Brief(
        say,
        title=say(title, n=len(editions), name=words.named(editions[:1]), base=words.base),
        opening=_opening(words),
        glance=_glance(words),
        key=say("brief.key", who=words.players(words.main), base=words.base),
        cautions=list(_cautions(words)),
        start=Changes([], []) if is_printed_game(rules) else changes_in_words(Rules(), rules, say),
        chapters=[_chapter(words, arm) for arm in editions],
        topics=topics(words),
        assumed=[*rulebook.assumed_in_words(rules, say), finer_points],
        method=[say("brief.method"), say("brief.repeat", seed=str(settings.seed))],
        figures=[_all_figures(words, bots) for bots in words.figures],
    )


def _ranking(words: Words) -> Iterator[str]:
    """An edition whose games do not finish is ranked above none."""
    sound = (arm for arm in words.arms[1:] if not lengths_mislead(words.record.arms[arm]))
    if words.dull and (others := [arm for arm in sound if arm not in words.dull]):
        dull, base = words.named(words.dull), words.base
        yield words.say("duller.ranking", dull=dull, others=words.named(others), base=base)


def _opening(words: Words) -> str:
    say, settings = words.say, words.record.settings
    games = words.record.arms[PRINTED].games  # as the appendix counts them
    said = [*_ranking(words), say("brief.opening", n=games, players=settings.rules.players)]
    if len(words.figures) > 1:
        said.append(say("brief.three_levels"))
    else:
        table = say("grammar.semicolon").join(_described(bot, say) for bot in settings.bots)
        said.append(say("brief.seats" if len(settings.bots) > 1 else "brief.one_level", who=table))
    if settings.ages:
        said.append(say("brief.ages", ages=say.listed(map(say.number, settings.ages))))
    if settings.dexterity:
        said.append(say("brief.dexterity", shares=say.listed(map(say.percent, settings.dexterity))))
    return " ".join(said)


def _described(bot: Entrant, say: Catalogue) -> str:
    if bot.origin != "builtin":
        about = description_of(bot).rstrip(".") or say("bots.unknown")
        return say("bots.own", name=say.quoted(bot.kind), about=about)
    who, usual = say(f"bots.{bot.kind}"), builtin(bot.kind).parameters
    tuned = (name for name, value in bot.parameters.items() if usual.get(name, value) != value)
    if any(name != "slips" and not name.startswith("_") for name in tuned):
        who = say("bots.tuned", who=who)
    slips = bot.parameters.get("slips")
    return say("bots.slips", who=who, share=say.percent(float(slips))) if slips else who


def _cautions(words: Words) -> Iterator[str]:
    say, record, rules = words.say, words.record, words.record.settings.rules
    if is_assumed(rules, "ending"):
        yield say("cautions.ending", ending=rulebook.rule_in_words(rules, "ending", say))
    yield say("cautions.simulated")
    tables = words.by_bots.values()
    played = {
        arm: [at.arms[name] for at in tables for name in (arm, skill_arm(arm)) if name in at.arms]
        for arm in words.arms
    }
    for flaw, has_it in FLAWS.items():
        if arms := [arm for arm in played if any(map(has_it, played[arm]))]:
            yield say(f"cautions.{flaw}", names=words.named(arms))
    if arms := [arm for arm in played if record.arms[arm].arm.rules.players != rules.players]:
        yield say("cautions.players", names=words.named(arms))


def _glance(words: Words) -> Grid:
    """The usual figures, and every other that some edition harms."""
    say, arms = words.say, words.arms
    newest = map(words.newest, [*AT_A_GLANCE, "skill"])
    usual = [(name, "") for name in newest if words.quoted(PRINTED, name)]
    harmed = [each[:2] for arm in arms for each in words.remarks(arm, "worse")]
    rows = []
    for metric, bots in dict.fromkeys(usual + harmed):
        figures = words.across(bots or words.bots_for(metric)[0], metric)
        marks = (each.effect if each.effect in ("better", "worse") else "" for each in figures)
        cells = [Cell(words.figure(f), mark=mark) for f, mark in zip(figures, marks, strict=True)]
        label = say(f"glance.{metric}") if f"glance.{metric}" in say else words.label(metric)
        rows.append((words.qualified(label, bots), cells))
    return Grid(say("brief.glance"), [Cell(words.name(arm)) for arm in arms], rows)


def _chapter(words: Words, arm: str) -> Chapter:
    say, rules = words.say, words.rules(arm)
    effects: tuple[Effect, ...] = ("better", "worse", "perhaps worse", "open")
    better, worse, unsure, open_ = ([*words.remarks(arm, effect)] for effect in effects)
    summary = [*filter(None, [dullness(words.changes(arm), say)])]
    for which, found, others in (("better", better, worse), ("worse", worse, better)):
        if found:
            about = say.listed(_in_short(words, found, others))
            summary.append(say(f"brief.{which}_in_short", topics=about))
            summary += _owed_to_length(words, arm, which, found)
    if not worse:
        summary.append(say("brief.none_shown_worse" if unsure or open_ else "brief.none_worse"))
    harmed = {say(f"about.{each.metric}") for each in worse}
    open_ = [each for each in open_ if say(f"about.{each.metric}") not in harmed]
    other_lengths = (
        say("brief.with", what=_length(words, arm, bots, "other_"), who=words.players(bots))
        for bots in words.bots_for("minutes")[1:]
    )
    return Chapter(
        words.name(arm),
        str(value_of(rules, "pitch") or ""),
        _cards(words, arm),
        " ".join([sentence(_length(words, arm, words.main)), *_time_up(words, arm)]),
        " ".join(other_lengths),
        " ".join(summary),
        changes_in_words(words.rules(PRINTED), rules, say),
        rulebook.notes_on(rules, say),
        [each.shift for each in better],
        [each.shift for each in worse],
        [each.shift for each in unsure if each.metric not in {known.metric for known in worse}],
        say("brief.open", topics=say.listed(_in_short(words, open_, []))) if open_ else "",
    )


def _cards(words: Words, arm: str) -> list[tuple[str, str, str]]:
    """A few, its own first. One of several editions, if it has no pitch, shows only those."""
    old, new = (
        [*characters(rules, words.say), *pieces_in("cards", rules, words.say)]
        for rules in (words.rules(PRINTED), words.rules(arm))
    )
    printed = {card.text for card in old}
    own = [card for card in new if card.text not in printed]
    is_shown_whole = len(words.arms) == 2 or value_of(words.rules(arm), "pitch")
    shown = dict.fromkeys(own + new if is_shown_whole else own)
    return [(card.name, card.colour, shapes()[card.picture]) for card in shown][:MOST_CARDS]


def _time_up(words: Words, arm: str) -> Iterator[str]:
    """Where the last round cuts games off, their length says little of the race itself."""
    played = words.record.arms[arm]
    rules = played.arm.rules
    if rules.time_up == TimeUp.LEADER:
        games = played.tallies["lengths"][:, rules.limits.rounds * rules.players :].sum()
        if (share := games / played.games) >= 0.01:
            yield words.say("brief.to_the_last_turn", share=words.say.percent(share, 0))


def _owed_to_length(words: Words, arm: str, which: str, found: list[Remark]) -> Iterator[str]:
    say, rounds = words.say, words.quoted(arm, "rounds")
    if rounds and rounds.matters == "yes" and (rounds.difference.value < 0) == (which == "better"):
        metrics = [each.metric for each in found if each.metric in GROW_WITH_LENGTH]
        if what := say.listed(say(f"brief.time_to.{metric}") for metric in metrics):
            yield say(f"brief.{which}_by_length", what=what)


def _in_short(words: Words, remarks: list[Remark], opposite: list[Remark]) -> list[str]:
    """Each topic once. One that also goes the opposite way is told figure by figure."""
    topics: dict[str, str] = {}
    for metric, bots, _ in sorted(remarks, key=lambda each: bool(each.only_with)):
        topic = words.say(f"about.{metric}")
        if topic in (words.say(f"about.{other.metric}") for other in opposite):
            topic = words.say.quoted(words.label(metric))
        if metric in (other.metric for other in opposite):
            bots = bots or words.main
        topics.setdefault(topic, words.qualified(topic, bots))
    return list(topics.values())


def _length(words: Words, arm: str, bots: str, kind: str = "") -> str:
    now, was = (words.figure(words.figures[bots][each]["minutes"]) for each in (arm, PRINTED))
    if words.say("grammar.undefined") in (now, was):
        is_endless = now == words.say("grammar.undefined")
        return words.say("brief.no_length" if is_endless else "brief.own_length", now=now)
    return words.say(f"brief.{kind}{'same_length' if now == was else 'length'}", now=now, was=was)


def _all_figures(words: Words, bots: str) -> Grid:
    games, rows = words.by_bots[bots].arms[PRINTED].games, []
    for metric in (change.name for change in words.changes(PRINTED)):
        if metric in words.figures[bots][PRINTED] and bots in words.bots_for(metric):
            figures, label = words.across(bots, metric), words.label(metric)
            if (its_own := figures[0].sides[0].games) != games:
                label = words.say("brief.in_games", what=label, n=its_own)
            rows.append((label, [Cell(words.figure(f, True), words.luck(f)) for f in figures]))
    title = words.say("brief.figures_of", who=words.players(bots), n=games)
    return Grid(title, [Cell(words.name(arm)) for arm in words.arms], rows)
