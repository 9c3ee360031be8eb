"""`diff`: what does this rule change do?"""

from dataclasses import dataclass
from typing import Any

from reports.measures.changes import Change
from reports.measures.findings import Finding
from reports.measures.metrics import METRICS, Metric
from reports.measures.variants import AFTER, BEFORE, LEVELS, Arms
from reports.wording.rule_changes import label
from simulator.basics.errors import InputError
from simulator.records.record import Settings
from simulator.rules.keys import CONFIRMED, KEYS, TITLES, Value, differences
from vm_sim.pipeline import variants
from vm_sim.pipeline.command import Plan, Result
from vm_sim.pipeline.options import Changes, option, read_changes
from vm_sim.pipeline.variants import changes_in_file, chosen_metrics, varied

DEFAULT_GAMES = 400_000


def _read_change(given: Changes) -> dict[str, object]:
    changes = read_changes(given, "--change")
    in_order = [*(key for key in KEYS if key in changes), *sorted(changes.keys() - KEYS.keys())]
    return {key: changes[key] for key in in_order if key != CONFIRMED}


@dataclass(frozen=True)
class DiffOptions:
    change: dict[str, Value] | None = option(
        "KEY=VALUE", "A change. It can be repeated.", parse=_read_change, repeats=True
    )
    against: dict[str, Value] | None = option(
        "FILE", "Rules that take the place of --rules, on the after side.", read=changes_in_file
    )


def _awaited(metric: Metric, arms: Arms) -> list[Finding]:
    return [Change(metric, arms).finding]


def _plan(settings: Settings[DiffOptions]) -> Plan:
    change, against = settings.options.change, settings.options.against
    if not change and against is None:
        raise InputError("diff needs --change KEY=VALUE, such as prices.card=2, or --against FILE.")
    sides = {BEFORE: {}, AFTER: (against or {}) | (change or {})}
    if not differences(settings.rules, varied(settings.rules, sides[AFTER])).keys() - TITLES.keys():
        cause = f"they already have {label(change)}" if change else "--against gives the same rules"
        raise InputError(
            f"This changes nothing in the rules in force: {cause}. "
            "Note that --set applies to both sides, and `vm-sim rules` shows each value."
        )
    metrics = chosen_metrics(settings, None, METRICS)
    return variants.plan(settings, sides, metrics, _awaited, LEVELS, DEFAULT_GAMES)


DIFF = variants.command(
    name="diff",
    place=80,
    help="""What does this rule change do?

    "Before" is --rules with --set. "After" is the same with --against in place of --rules, if it
    is given, and then each --change. Both sides play the same deals.

    Examples:
      vm-sim diff --change prices.card=2 --change start_berrys=3
      vm-sim diff --rules my-box.toml --against best.toml
    """,
    each="side",
    most="400k",
    options=DiffOptions,
    plan=_plan,
)


@DIFF.function
def diff(change: Changes | None = None, **options: Any) -> Result:
    """Play the same deals before and after a change of rules, and compare every metric.

    "Before" is `rules` with `set`. "After" is the same with `against` in place of `rules`, if it
    is given, and then `change`. The other keywords are those of `simulate`. Without `bots`, tables
    of `child` and of `expert` give second opinions.

        vm_sim.diff({"prices.card": 2}, seed=1).tables["changes"]
    """
    return DIFF.run({"change": change, **options})
