"""`editions`: which of my editions is best, and what do I send the publisher?"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike, fsdecode
from pathlib import Path
from typing import Any, NamedTuple

from reports.measures.changes import Change, in_step
from reports.measures.findings import Finding
from reports.measures.metrics import METRICS, Metric, tallies_for
from reports.measures.variants import LEVELS, Arms, opinion_arm, skill_arm, thinking_arm
from reports.wording.words import MOST_NAMED, listed
from simulator.basics.errors import InputError, warn
from simulator.basics.values import shown
from simulator.records.arms import one_against
from simulator.records.record import Settings
from simulator.rules.building import RulesSource
from simulator.rules.keys import EDITION, TITLES, Value
from simulator.rules.model import Rules
from simulator.running.early_stopping import Sized
from strategies.builtin import EXPERT, STYLE_NAMES
from strategies.loading.entrants import builtin
from vm_sim.pipeline import variants
from vm_sim.pipeline.command import Plan, Request, Result, option
from vm_sim.pipeline.lineup import with_people
from vm_sim.pipeline.opinions import EXPERT_DEALS
from vm_sim.pipeline.parsing import parse_language
from vm_sim.pipeline.variants import changes_in_file, chosen_metrics, varied

MOST_EDITIONS = 8
LONE_EXPERT_DEALS = 4 * EXPERT_DEALS  # They take as long as a table of four takes over its own.
NO_FILE = "editions needs at least one rules file, as in: vm-sim editions short.toml gentle.toml"
PRINTED = "printed"  # the arm of the rules in force, which every edition is set against


class Edition(NamedTuple):
    name: str
    changes: dict[str, Value]  # where it departs from the rules in force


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
        if not changes.keys() - TITLES.keys():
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
            warn(message)
        read.append(Edition(str(changes.get(EDITION) or stem), changes))
    names = [PRINTED, request.rules.edition]
    for number, (name, _) in enumerate(read, 1):
        # Drafts often keep one name, so repeats are numbered.
        while name in names or [other.name for other in read].count(name) > 1:
            name += f" ({number})"
        names.append(name)
    return [each._replace(name=name) for each, name in zip(read, names[2:], strict=True)]


@dataclass(frozen=True)
class EditionsOptions:
    files: list[Edition] = option(
        "FILE...",
        read=_read_files,
        argument=True,
        repeats=True,
        required=NO_FILE,
        changed="those editions are not the ones that the run began with, or one has been "
        "edited. To use them, leave out --resume, and choose another --out.",
    )
    lang: str = option(
        "en|fr", "The language of the brief. Default: en.", parse=parse_language, default="en"
    )

    @property
    def by_arm(self) -> dict[str, Edition]:
        return {f"edition-{number}": each for number, each in enumerate(self.files, 1)}


def _lone_experts(name: str, rules: Rules, settings: Settings) -> Iterator[Sized]:
    """The champion knows only the printed game, so its edge may understate an edition's skill."""
    tables = [(opinion_arm(skill_arm(name), EXPERT), settings.bots[0], LONE_EXPERT_DEALS)]
    for style in STYLE_NAMES if settings.sees_dullness else ():
        tables.append((thinking_arm(name, style), builtin(style), EXPERT_DEALS // 2))
    keep = tallies_for([METRICS["turns"], METRICS["skill"]])
    for arm, others, deals in tables:
        seated = with_people(one_against(arm, rules, builtin(EXPERT), others), settings)
        yield replace(seated, keep=keep), deals


def _plan(settings: Settings[EditionsOptions]) -> Plan:
    by_arm, metrics = settings.options.by_arm, chosen_metrics(settings, None, METRICS)
    changes = {PRINTED: {}, **{arm: each.changes for arm, each in by_arm.items()}}

    def awaited(metric: Metric, arms: Arms) -> Iterator[Finding]:
        """All variants stay on the same deals, as the brief sets them side by side."""
        for change in (Change(metric, arms, PRINTED, arm) for arm in by_arm):
            # Whether an edge does harm rests on its size on each side, and not on the difference.
            is_open = change.is_of_an_edge and change.harm.verdict == "undecided"
            by_size = is_open and not change.harm.why_not
            findings = [change.before, change.after] if by_size else [change.finding]
            yield from in_step(findings, metric, arms, changes)

    lone: list[Sized] = []
    for name in changes if settings.second_opinions else ():
        lone += _lone_experts(name, varied(settings.rules, changes[name]), settings)
    return variants.plan(settings, changes, metrics, awaited, LEVELS, last=lone)


EDITIONS = variants.command(
    name="editions",
    place=130,
    help="""Which of my editions is best, and what do I send the publisher?

    Plays the printed game and up to eight editions on the same deals, with children, regular
    players and experts. Its page is a brief for a reader who has never heard of vm-sim, and prints
    on A4. Each file takes the place of --rules, and --set applies to all.

    Examples:
      vm-sim editions seeds/editions/short-voyage.toml seeds/editions/tribute.toml
      vm-sim editions my-edition.toml --lang fr --out brief
    """,
    each="edition",
    options=EditionsOptions,
    plan=_plan,
)


@EDITIONS.function
def editions(
    files: RulesSource | Iterable[RulesSource] = None, *more: RulesSource, **options: Any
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
    return EDITIONS.run({"files": given, **options})
