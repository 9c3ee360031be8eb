"""Each edition's figures beside the printed game's, and how a brief names and writes them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import isfinite

from reports.measures.changes import WORSE, Change
from reports.measures.metrics import THINKING
from reports.measures.statistics import edge_of_lone_bot
from reports.measures.thresholds import REPLACED
from reports.measures.units import MINUTES, PERCENT
from reports.measures.variants import LEVELS, metrics_of, opinions_in, skill_arm, thinking_arm
from reports.wording.captions import line_up
from simulator.records.tallies import Played
from simulator.rules.keys import keys_of, standing
from simulator.rules.model import Rules
from simulator.rules.wording import Catalogue
from strategies.builtin import EXPERT, STYLE_NAMES
from vm_sim.commands.editions import PRINTED, EditionsRecord


def is_printed_game(rules: Rules) -> bool:
    """Another player count, or the facts of a real copy, make no other game."""
    return all(standing(rules, key) not in ("changed", "designed") for key in keys_of(rules))


@dataclass(frozen=True)
class Words:
    record: EditionsRecord
    say: Catalogue  # the language

    @cached_property
    def main(self) -> str:
        """The bots whose figures are quoted."""
        return line_up(self.record.settings.bots)

    @cached_property
    def by_bots(self) -> Mapping[str, EditionsRecord]:
        return opinions_in(self.record) or {self.main: self.record}

    @cached_property
    def arms(self) -> list[str]:
        return [PRINTED, *self.record.settings.options.by_arm]

    @cached_property
    def figures(self) -> Mapping[str, Mapping[str, Mapping[str, Change]]]:
        """By bots, then by arm, then by metric."""
        figures = {
            bots: {
                arm: {
                    metric.name: Change(metric, own.arms, PRINTED, arm)
                    for metric in metrics_of(own)
                    if not metric.own_arm or skill_arm(arm) in own.arms
                }
                for arm in self.arms
            }
            for bots, own in self.by_bots.items()
        }
        if thinking_arm(PRINTED, STYLE_NAMES[0]) in self.record.arms:
            tables = {skill_arm(arm): self._hardest_table(arm) for arm in self.arms}
            for arm in self.arms:
                figures[EXPERT][arm][THINKING.name] = Change(THINKING, tables, PRINTED, arm)
        return figures

    def _hardest_table(self, arm: str) -> Played:
        tables = (self.record.arms[thinking_arm(arm, style)] for style in STYLE_NAMES)
        return min(tables, key=lambda played: edge_of_lone_bot(played).value)

    def newest(self, metric: str) -> str:
        """The metric that has taken this one's place, if the run has it."""
        newer = (
            new for new, old in REPLACED.items() if old == metric and self.quoted(PRINTED, new)
        )
        return next(newer, metric)

    def changes(self, arm: str) -> list[Change]:
        """As quoted, of those that a brief judges by."""
        found = (self.quoted(arm, metric) for metric in WORSE if self.newest(metric) == metric)
        return [change for change in found if change]

    def bots_for(self, metric: str) -> list[str]:
        """Those that a brief goes by, the quoted ones first. Only an expert knows every edition."""
        if metric in ("skill", THINKING.name):
            return [EXPERT if EXPERT in self.figures else self.main]
        return sorted(self.figures, key=lambda bots: bots != self.main)

    def quoted(self, arm: str, metric: str) -> Change | None:
        return self.figures[self.bots_for(metric)[0]][arm].get(metric)

    @property
    def base(self) -> str:
        """What the editions are set against, as a sentence names it."""
        rules = self.record.settings.rules
        if rules.edition:
            return self.say.quoted(rules.edition)
        return self.say("brief.printed" if is_printed_game(rules) else "brief.in_force")

    def name(self, arm: str) -> str:
        settings = self.record.settings
        if arm != PRINTED:
            return settings.options.by_arm[arm].name
        label = "printed_label" if is_printed_game(settings.rules) else "in_force_label"
        return settings.rules.edition or self.say(f"brief.{label}")

    def named(self, arms: list[str]) -> str:
        return self.say.listed(
            self.base if arm == PRINTED else self.say.quoted(self.name(arm)) for arm in arms
        )

    def players(self, bots: str) -> str:
        return self.say(f"players.{bots if bots in LEVELS else 'other'}", bots=bots)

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
