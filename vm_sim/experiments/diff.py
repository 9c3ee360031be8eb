"""`diff`: what does this rule change do?"""

import warnings
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from reports.measures.metrics import METRICS, Metric
from reports.wording.rule_changes import AFTER, BEFORE, label
from reports.wording.words import listed
from simulator.basics.errors import InputError, VmSimWarning
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.rules.files import RulesSource, explicit_keys, load_rules
from simulator.rules.keys import KEYS, Value, differences
from simulator.rules.model import Rules
from vm_sim.experiments.changed_rules import arms_for, chosen_metrics, played_by_name, varied
from vm_sim.options.experiment import Experiment, Option, Plan
from vm_sim.options.shared import Changes, Shared, changes_in, given_bots, read_changes, rules_for
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.running.runner import Runner

DEFAULT_GAMES = 400_000


def diff(
    change: Changes | None = None, *, against: RulesSource = None, **shared: Unpack[Shared]
) -> Result:
    """Play the same deals before and after a change of rules, and compare every metric.

    "Before" is `rules` with `set`. "After" is the same with `against` in place of `rules`, if it
    is given, and then `change`. The other keywords are those of `simulate`.

        vm_sim.diff({"prices.card": 2}, seed=1).tables["changes"]
    """
    other = None if against is None else Against(against, shared)
    return run_experiment(DIFF, shared, {"change": change, "against": other})


@dataclass(frozen=True)
class Against:
    """The other rules, with the options that apply to both sides."""

    source: RulesSource
    shared: Shared


def _read_against(against: Against, before: Rules) -> dict[str, Value]:
    shared = against.shared | {"rules": against.source}
    after = rules_for(DIFF, shared, given_bots(DIFF, shared))
    in_both = changes_in(shared).keys() & explicit_keys(against.source)
    with suppress(InputError):  # The file may need --set, to make a game at all.
        if in_both:
            in_both &= differences(load_rules(against.source), after).keys()
    if overridden := sorted(in_both):
        message = (
            f"--set applies to both sides, so it overrides {listed(overridden)} in --against too."
        )
        warnings.warn(message, VmSimWarning, stacklevel=2)
    return differences(before, after)


def _read_change(given: Changes, before: Rules) -> dict[str, object]:
    changes = read_changes(given, "--change")
    return {key: changes[key] for key in KEYS if key in changes}


def _after(settings: Settings) -> Rules:
    change, against = settings.options["change"], settings.options["against"]
    if not change and against is None:
        raise InputError("diff needs --change KEY=VALUE, such as prices.card=2, or --against FILE.")
    after = varied(settings.rules, (against or {}) | (change or {}))
    if not differences(settings.rules, after):
        cause = f"they already have {label(change)}" if change else "--against gives the same rules"
        raise InputError(
            f"This changes nothing in the rules in force: {cause}. "
            "Note that --set applies to both sides, and `vm-sim rules` shows each value."
        )
    return after


def _metrics(settings: Settings) -> list[Metric]:
    return chosen_metrics(settings, None, METRICS)


def _arms(settings: Settings) -> list[Arm]:
    sides = {BEFORE: settings.rules, AFTER: _after(settings)}
    metrics = _metrics(settings)
    return [
        arm for name, rules in sides.items() for arm in arms_for(name, rules, settings, metrics)
    ]


def _plan(settings: Settings) -> Plan:
    return Plan(len(_arms(settings)) * (settings.games or DEFAULT_GAMES))


def _play(settings: Settings, runner: "Runner") -> Record:
    arms = played_by_name(runner, _arms(settings), settings.games or DEFAULT_GAMES)
    return Record(settings, arms, {"metrics": [metric.name for metric in _metrics(settings)]})


DIFF = Experiment(
    "diff",
    _plan,
    _play,
    DEFAULT_GAMES,
    options={"change": Option(_read_change), "against": Option(_read_against)},
)
