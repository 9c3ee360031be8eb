"""Each edition's figures beside the printed game's, and how a brief names and writes them."""

from collections.abc import Iterator
from math import isfinite
from typing import NamedTuple

from reports.contents import Shift
from reports.measures import variants
from reports.measures.changes import WORSE, Change, Effect, duller
from reports.measures.findings import tells_of_frustration
from reports.measures.metrics import THINKING
from reports.measures.statistics import edge_of_lone_bot
from reports.measures.thresholds import REPLACED
from reports.measures.units import MINUTES, PERCENT
from reports.measures.variants import LEVELS, metrics_of, skill_arm, thinking_arm
from reports.wording.captions import line_up
from simulator.records.record import Record
from simulator.rules.building import in_language
from simulator.rules.keys import keys_of, standing
from simulator.rules.model import Rules
from simulator.rules.wording import Catalogue
from strategies.builtin import EXPERT, STYLE_NAMES
from vm_sim.commands.editions import PRINTED, EditionsOptions

EditionsRecord = Record[EditionsOptions, variants.VariantsOutcome]


def is_printed_game(rules: Rules) -> bool:
    """Another player count, or the facts of a real copy, make no other game."""
    return all(standing(rules, key) not in ("changed", "designed") for key in keys_of(rules))


class Remark(NamedTuple):
    """A line of a chapter, on one figure."""

    metric: str
    only_with: str  # the bots that show it, if the quoted ones do not
    shift: Shift


def _figures(record: EditionsRecord, arm: str) -> dict[str, Change]:
    metrics = (m for m in metrics_of(record) if not m.own_arm or skill_arm(arm) in record.arms)
    return {metric.name: Change(metric, record.arms, PRINTED, arm) for metric in metrics}


class Words:
    """`say` is the language."""

    def __init__(self, record: EditionsRecord, say: Catalogue) -> None:
        self.record, self.say = record, say
        self.main = line_up(record.settings.bots)  # the bots whose figures are quoted
        self.by_bots = variants.opinions_in(record) or {self.main: record}
        self.arms = [PRINTED, *record.settings.options.by_arm]
        # By bots, then by arm, then by metric.
        self.figures = {
            bots: {arm: _figures(own, arm) for arm in self.arms}
            for bots, own in self.by_bots.items()
        }
        if thinking_arm(PRINTED, STYLE_NAMES[0]) in record.arms:
            hardest = {}
            for arm in self.arms:
                tables = (record.arms[thinking_arm(arm, style)] for style in STYLE_NAMES)
                hardest[skill_arm(arm)] = min(tables, key=lambda each: edge_of_lone_bot(each).value)
            for arm in self.arms:
                self.figures[EXPERT][arm][THINKING.name] = Change(THINKING, hardest, PRINTED, arm)
        # A duller edition comes after the others, whatever it gains. The rest stay as given.
        self.dull = [arm for arm in self.arms if duller(self.changes(arm))]
        self.arms.sort(key=lambda arm: arm in self.dull)

    def across(self, bots: str, metric: str) -> list[Change]:
        """One figure, for each of `arms`."""
        return [self.figures[bots][arm][metric] for arm in self.arms]

    def newest(self, metric: str) -> str:
        """The metric that has taken this one's place, if the run has it."""
        newer = (new for new, old in REPLACED.items() if old == metric)
        return next((new for new in newer if self.quoted(PRINTED, new)), metric)

    def changes(self, arm: str) -> list[Change]:
        """As quoted, of those that a brief judges by."""
        found = (self.quoted(arm, metric) for metric in WORSE if self.newest(metric) == metric)
        arms = [self.record.arms[each] for each in self.arms]
        return [each for each in found if each and tells_of_frustration(each.name, *arms)]

    def bots_for(self, metric: str) -> list[str]:
        """Those that a brief goes by, the quoted ones first. Only an expert knows every edition."""
        if metric in ("skill", THINKING.name):
            return [EXPERT if EXPERT in self.figures else self.main]
        return sorted(self.figures, key=lambda bots: bots != self.main)

    def quoted(self, arm: str, metric: str) -> Change | None:
        return self.figures[self.bots_for(metric)[0]][arm].get(metric)

    def rules(self, arm: str) -> Rules:
        return in_language(self.record.arms[arm].arm.rules, self.say.code)

    @property
    def base(self) -> str:
        """What the editions are set against, as a sentence names it."""
        rules = self.rules(PRINTED)
        if rules.edition:
            return self.say.quoted(rules.edition)
        return self.say("brief.printed" if is_printed_game(rules) else "brief.in_force")

    def name(self, arm: str) -> str:
        rules = self.rules(arm)
        if arm == PRINTED:
            label = "printed_label" if is_printed_game(rules) else "in_force_label"
            return rules.edition or self.say(f"brief.{label}")
        edition, names = self.record.settings.options.by_arm[arm], map(self.rules, self.arms)
        is_its_own = [each.edition for each in names].count(rules.edition) == 1
        is_translated = f"edition_{self.say.code}" in edition.changes
        return rules.edition if is_translated and is_its_own else edition.name

    def named(self, arms: list[str]) -> str:
        return self.say.listed(
            self.base if arm == PRINTED else self.say.quoted(self.name(arm)) for arm in arms
        )

    def players(self, bots: str) -> str:
        return self.say(f"players.{bots if bots in LEVELS else 'other'}")

    def qualified(self, what: str, bots: str) -> str:
        return self.say("brief.only_with", what=what, who=self.players(bots)) if bots else what

    def remarks(self, arm: str, effect: Effect) -> Iterator[Remark]:
        """Harm to any kind of player is told. A gain or a doubt is told only of the quoted ones."""
        for metric in (change.name for change in self.changes(arm)):
            judges = self.bots_for(metric)
            for bots in judges if effect == "worse" else judges[:1]:
                before, after = (self.figures[bots][each].get(metric) for each in (PRINTED, arm))
                if after and after.effect == effect:
                    fine = self.figure(before) == self.figure(after)
                    was, now = self.figure(before, fine), self.figure(after, fine)
                    only_with = "" if bots == judges[0] else bots
                    what = self.qualified(self.label(metric), only_with)
                    yield Remark(metric, only_with, Shift(what, was, now))
                    break

    def label(self, metric: str) -> str:
        return self.say(f"figures.{metric}")

    def figure(self, figure: Change | None, fine: bool = False) -> str:
        """Rounded as a reader would quote it, unless it is to be `fine`."""
        if figure is None or not isfinite(value := figure.after.estimate.value):
            return self.say("grammar.undefined")
        metric, unit = figure.metric, figure.metric.unit
        is_rough = (unit in (MINUTES, PERCENT) or metric.own_arm) and metric.name != "unfinished"
        digits = unit.digits if fine else 0 if is_rough else 1
        if unit is PERCENT:
            written = self.say.percent(value, digits)
        else:
            written = self.say.number(value * unit.scale, digits, unit.signed)
        if unit is MINUTES:
            written = self.say("brief.minutes", n=written)
        return f"{written}*" if figure.after.why_not else written

    def luck(self, figure: Change) -> str:
        """How far the interval reaches, on its longer side."""
        (value, low, high), unit = figure.after.estimate, figure.metric.unit
        if not figure.after.estimate.has_interval:
            return ""
        reach = max(max(value - low, high - value) * unit.scale, 10**-unit.digits)
        return f"±{self.say.number(reach, unit.digits)}"
