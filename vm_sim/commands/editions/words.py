"""How a brief names the editions and the players, and writes their figures."""

from dataclasses import dataclass
from math import isfinite

from reports.measures.units import MINUTES, PERCENT
from reports.measures.variants import LEVELS
from simulator.rules.keys import keys_of, standing
from simulator.rules.model import Rules
from simulator.rules.wording import Catalogue
from vm_sim.commands.editions.comparison import Comparison, Figure
from vm_sim.commands.editions.options import PRINTED


def is_printed_game(rules: Rules) -> bool:
    """Another player count, or the facts of a real copy, make no other game."""
    return all(standing(rules, key) not in ("changed", "designed") for key in keys_of(rules))


@dataclass(frozen=True)
class Words:
    comparison: Comparison
    say: Catalogue

    @property
    def base(self) -> str:
        """What the editions are set against, as a sentence names it."""
        rules = self.comparison.record.settings.rules
        if rules.edition:
            return self.say.quoted(rules.edition)
        return self.say("brief.printed" if is_printed_game(rules) else "brief.in_force")

    def name(self, arm: str) -> str:
        settings = self.comparison.record.settings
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

    def figure(self, figure: Figure | None, fine: bool = False) -> str:
        """Rounded as a reader would quote it, unless it is to be `fine`."""
        if figure is None or not isfinite(value := figure.estimate.value):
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
        return written + "*" * figure.misleads

    def luck(self, figure: Figure) -> str:
        """How far the interval reaches, on its longer side."""
        (value, low, high), unit = figure.estimate, figure.metric.unit
        if not figure.estimate.has_interval:
            return ""
        reach = max(max(value - low, high - value) * unit.scale, 10**-unit.digits)
        return f"±{self.say.number(reach, unit.digits)}"
