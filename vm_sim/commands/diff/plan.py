"""`diff`: what does this rule change do?"""

import warnings
from contextlib import suppress
from functools import partial
from typing import Unpack

from reports.measures.metrics import METRICS
from reports.measures.variants import AFTER, BEFORE, LEVELS, VariantsOutcome
from reports.wording.rule_changes import label
from reports.wording.words import listed
from simulator.basics.errors import InputError, VmSimWarning
from simulator.rules.building import RulesSource, explicit_keys, load_rules
from simulator.rules.keys import CONFIRMED, EDITION, KEYS, Value, differences
from simulator.rules.model import Rules
from vm_sim.commands.diff.options import DiffSettings
from vm_sim.pipeline.experiment import Experiment, Option, Plan, Request
from vm_sim.pipeline.request import rules_for
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Changes, Shared, read_changes
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.variants import (
    chosen_metrics,
    names_of,
    open_changes,
    plan_of_variants,
    varied,
)

DEFAULT_GAMES = 400_000


def diff(
    change: Changes | None = None, *, against: RulesSource = None, **shared: Unpack[Shared]
) -> Result:
    """Play the same deals before and after a change of rules, and compare every metric.

    "Before" is `rules` with `set`. "After" is the same with `against` in place of `rules`, if it
    is given, and then `change`. The other keywords are those of `simulate`. Without `bots`, tables
    of `child` and of `expert` give second opinions.

        vm_sim.diff({"prices.card": 2}, seed=1).tables["changes"]
    """
    return run_experiment(DIFF, shared, {"change": change, "against": against})


def changes_in_file(
    source: RulesSource, request: Request, what: str = "--against"
) -> dict[str, Value]:
    """Where rules that take the place of --rules depart from those in force."""
    after = rules_for(source, request.changes, request.bots)
    in_both = request.changes.keys() & explicit_keys(source)
    with suppress(InputError):  # The file may need --set, to make a game at all.
        if in_both:
            in_both &= differences(load_rules(source), after).keys()
    if overridden := sorted(in_both):
        message = (
            f"--set applies to both sides, so it overrides {listed(overridden)} in {what} too."
        )
        warnings.warn(message, VmSimWarning, stacklevel=2)
    return differences(request.rules, after)


def _read_change(given: Changes, _: Request) -> dict[str, object]:
    changes = read_changes(given, "--change")
    in_order = [*(key for key in KEYS if key in changes), *sorted(changes.keys() - KEYS.keys())]
    return {key: changes[key] for key in in_order if key != CONFIRMED}


def _after(settings: DiffSettings) -> Rules:
    change, against = settings.options.change, settings.options.against
    if not change and against is None:
        raise InputError("diff needs --change KEY=VALUE, such as prices.card=2, or --against FILE.")
    after = varied(settings.rules, (against or {}) | (change or {}))
    if not differences(settings.rules, after).keys() - {EDITION}:
        cause = f"they already have {label(change)}" if change else "--against gives the same rules"
        raise InputError(
            f"This changes nothing in the rules in force: {cause}. "
            "Note that --set applies to both sides, and `vm-sim rules` shows each value."
        )
    return after


def _plan(settings: DiffSettings) -> Plan:
    sides = {BEFORE: settings.rules, AFTER: _after(settings)}
    metrics, games = chosen_metrics(settings, None, METRICS), settings.games or DEFAULT_GAMES
    outcome = VariantsOutcome(names_of(metrics))
    still_open = partial(open_changes, metrics=metrics, before=BEFORE, after=AFTER)
    return plan_of_variants(settings, sides, metrics, games, outcome, LEVELS, still_open)


DIFF = Experiment(
    "diff",
    _plan,
    stops_early=True,
    options={"change": Option(_read_change), "against": Option(changes_in_file)},
    second_opinions=True,
)
