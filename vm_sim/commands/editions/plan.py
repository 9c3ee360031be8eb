"""`editions`: which of my editions is best, and what do I send the publisher?"""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike, fsdecode
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from reports.measures.metrics import METRICS, Metric, tallies_for
from reports.measures.variants import LEVELS, Arms, VariantsOutcome, arm_for, opinion_arm, skill_arm
from reports.wording.words import MOST_NAMED, listed
from simulator.basics.errors import InputError, VmSimWarning
from simulator.basics.values import shown
from simulator.records.arms import one_against
from simulator.records.record import Record
from simulator.rules.building import RulesSource
from simulator.rules.keys import EDITION
from simulator.rules.model import Rules
from strategies.builtin import EXPERT
from strategies.loading.entrants import builtin
from vm_sim.commands.diff.plan import changes_in_file
from vm_sim.commands.editions.options import PRINTED, Edition, EditionsSettings
from vm_sim.pipeline.experiment import Experiment, Option, Plan, Request
from vm_sim.pipeline.opinions import EXPERT_DEALS, Sized
from vm_sim.pipeline.parsing import parse_language
from vm_sim.pipeline.people import with_people
from vm_sim.pipeline.result import Result
from vm_sim.pipeline.shared import Shared
from vm_sim.pipeline.steps import run_experiment
from vm_sim.pipeline.variants import (
    chosen_metrics,
    games_each,
    names_of,
    plan_of_variants,
    played_in_full,
    varied,
)

if TYPE_CHECKING:
    from simulator.running.runner import Runner

MOST_EDITIONS = 8
LONE_EXPERT_DEALS = 4 * EXPERT_DEALS  # They take as long as a table of four takes over its own.
NO_FILE = "editions needs at least one rules file, as in: vm-sim editions short.toml gentle.toml"


def editions(
    files: RulesSource | Iterable[RulesSource] = None,
    *more: RulesSource,
    lang: str | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Play the printed game and up to eight editions on the same deals, and write a brief.

    Each edition is a file or a dict that takes the place of `rules`, as `diff`'s `against` does.
    `lang` is the brief's language, "en" or "fr". The other keywords are those of `simulate`, and
    `games` is for each edition.

        vm_sim.editions(["short.toml", "gentle.toml"], lang="fr", out="brief").tables["editions"]
    """
    is_one = isinstance(files, str | Mapping | Rules) or not isinstance(files, Iterable)
    first: Any = [files] if is_one else files
    given = [*first, *more] if files is not None else more or None
    return run_experiment(EDITIONS, shared, {"files": given, "lang": lang})


def _read_files(given: Iterable[RulesSource], request: Request) -> list[Edition]:
    sources = list(given)
    if not sources:
        raise InputError(NO_FILE)
    if len(sources) > MOST_EDITIONS:
        raise InputError(
            f"A brief holds at most {MOST_EDITIONS} editions, not {len(sources)}. Leave some out."
        )
    read: list[Edition] = []
    for number, source in enumerate(sources, 1):
        is_file = isinstance(source, str | PathLike)
        stem = Path(fsdecode(source)).stem if is_file else f"#{number}"  # type: ignore[arg-type]
        changes = changes_in_file(source, request, shown(stem))
        if not changes.keys() - {EDITION}:
            raise InputError(
                f"The edition {shown(stem)} changes nothing in the rules in force, which are "
                "always compared. Leave it out."
            )
        if undone := sorted(changes.keys() & request.rules.confirmed):
            message = (
                f"The edition {shown(stem)} departs from what --rules confirms: "
                f"{listed(undone, MOST_NAMED)}. It takes the place of that file, so copy into "
                "it whatever should stay."
            )
            warnings.warn(message, VmSimWarning, stacklevel=2)
        read.append(Edition(str(changes.get(EDITION) or stem), changes))
    return _named_apart(read, taken=request.rules.edition)


def _named_apart(read: list[Edition], taken: str) -> list[Edition]:
    """Drafts often keep one name, so repeats are numbered."""
    names = [PRINTED, taken]
    for number, each in enumerate(read, 1):
        name = each.name
        while name in names or [other.name for other in read].count(name) > 1:
            name += f" ({number})"
        names.append(name)
    return [each._replace(name=name) for each, name in zip(read, names[2:], strict=True)]


def _games(settings: EditionsSettings) -> int:
    return settings.games or games_each(len(settings.options.files) + 1, [*METRICS.values()])


def _lone_expert(name: str, rules: Rules, settings: EditionsSettings) -> Sized:
    """The champion knows only the printed game, so its edge may understate an edition's skill."""
    arm = one_against(opinion_arm(skill_arm(name), EXPERT), rules, builtin(EXPERT), *settings.bots)
    keep = tallies_for([METRICS["turns"], METRICS["skill"]])
    return replace(with_people(arm, settings), keep=keep), min(_games(settings), LONE_EXPERT_DEALS)


def _still_open(metrics: list[Metric], versions: list[str], arms: Arms) -> Iterator[list[str]]:
    """All versions stay on the same deals, as the brief sets them side by side."""
    from vm_sim.commands.editions.comparison import is_known

    for metric in metrics:
        if not all(is_known(metric, arms, version) for version in versions):
            yield [arm_for(metric, arms, version).arm.name for version in versions]


def _plan(settings: EditionsSettings) -> Plan:
    variants = {PRINTED: settings.rules} | {
        arm: varied(settings.rules, each.changes) for arm, each in settings.options.by_arm.items()
    }
    metrics = chosen_metrics(settings, None, METRICS)
    outcome = VariantsOutcome(names_of(metrics))
    games, still_open = _games(settings), partial(_still_open, metrics, list(variants))
    plan = plan_of_variants(settings, variants, metrics, games, outcome, LEVELS, still_open)
    if not settings.second_opinions:
        return plan
    lone = [_lone_expert(name, rules, settings) for name, rules in variants.items()]

    def play(runner: "Runner") -> Record:
        record = plan.play(runner)
        return replace(record, arms={**record.arms, **played_in_full(runner, lone)})

    return replace(plan, games=plan.games + sum(deals for _, deals in lone), play=play)


EDITIONS = Experiment(
    "editions",
    _plan,
    stops_early=True,
    options={
        "files": Option(
            _read_files,
            required=NO_FILE,
            changed="those editions are not the ones that the run began with, or one has been "
            "edited. To use them, leave out --resume, and choose another --out.",
        ),
        "lang": Option(lambda given, _: parse_language(given)),
    },
    second_opinions=True,
)
