"""What a worker can be asked for."""

import warnings
from contextlib import closing
from dataclasses import replace
from math import isfinite
from typing import Any

import vm_sim
from reports.measures.changes import WORSE, Change, dullness
from reports.measures.findings import Finding
from reports.measures.metrics import METRICS
from reports.measures.thresholds import THRESHOLDS
from reports.measures.variants import AFTER, BEFORE
from reports.wording.captions import caveats, ending_caveats, rules_caveats
from reports.wording.rule_changes import SKILL_CAVEAT, terse
from simulator.basics.errors import VmSimWarning
from simulator.game.events import event_keys
from simulator.game.setup import packed_table
from simulator.records.record import Record
from simulator.rules.edition import effects_of
from simulator.rules.uses import signs_of
from simulator.running.threads import Threads, usable_cores
from simulator.storage.store import Store
from strategies.loading.binding import bind
from strategies.loading.worths import measure_worths
from vm_sim.commands.audit.questions import MAIN_ARM, Evidence, roles
from vm_sim.commands.diff import DIFF
from vm_sim.pipeline.request import new_settings, rules_for
from vm_sim.pipeline.steps import running
from vm_sim.pipeline.variants import arms_for, played_by_name
from vm_sim.web.playing import play, replay
from vm_sim.web.workers import Json, Results


def measure(before: Json, after: Json, table: Json, counts: list[int], skill: bool) -> Results:
    """The games of `diff`, told after each of `counts`. No result decides when they stop."""
    for cached in (effects_of, event_keys, packed_table, signs_of, measure_worths):
        cached.cache_clear()  # Each would keep hundreds of drafts.
    given = {"rules": before, **table}
    settings = new_settings(DIFF, given, shared := DIFF.parse_shared(given))
    sides = {BEFORE: settings.rules, AFTER: rules_for(after, shared.changes, settings.bots)}
    shown = [name for name in WORSE if name in METRICS and name not in ("dry_turns", "droughts")]
    metrics = [METRICS[name] for name in shown if skill or not METRICS[name].own_arm]
    arms = [arm for side in sides for arm in arms_for(side, sides[side], settings, metrics)]
    threads = Threads(bind, usable_cores())
    with closing(threads), running(settings.seed, threads, Store()) as runner:
        runner.expect(counts[-1] * len(arms))
        for games in counts:
            played = played_by_name(runner, arms, games)
            record = Record(replace(settings, rules=sides[AFTER]), played, None)
            of_rules = rules_caveats(sides[AFTER])
            changes = [Change(metric, played) for metric in metrics]
            evidence = Evidence(replace(record, arms={MAIN_ARM: played[AFTER]}), THRESHOLDS)
            fairness = roles.answer(evidence)
            unfair = fairness.sentence if fairness.finding.is_flagged else ""
            warnings = [unfair, dullness(changes), *caveats(record)]
            yield {
                "games": played[AFTER].games,
                "rows": [*map(_row, changes)],
                "warnings": [each for each in warnings if each and each not in of_rules],
                "caveats": [*ending_caveats(sides[AFTER]), SKILL_CAVEAT],
            }


def _row(change: Change) -> Json:
    metric = change.metric
    return {
        **{name: getattr(metric, name) for name in ("name", "label", "meaning", "is_length")},
        "before": _figure(change.before),
        "after": _figure(change.after),
        "change": _figure(change.finding),
        "noticeable": metric.matters,
        "matters": change.matters,
        "effect": change.effect,
        "why_not": change.finding.why_not,
    }


def _figure(finding: Finding) -> Json:
    value, low, high = finding.estimate
    unit = terse(finding.unit)
    return {
        "estimate": [float(each) if isfinite(each) else None for each in (value, low, high)],
        "shown": unit.show(value),
        "interval": replace(unit, suffix="").interval(low, high),
    }


def command(name: str, options: Json) -> Results:
    """One of the public functions, which writes in `options["out"]`."""
    with warnings.catch_warnings(record=True, action="always", category=VmSimWarning) as caught:
        getattr(vm_sim, name)(**options)
    yield {"warnings": [str(each.message) for each in caught]}


TASKS: dict[str, Any] = {task.__name__: task for task in (measure, command, play, replay)}
