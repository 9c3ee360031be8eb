"""What each command hands to its report: its options, its outcome and the names of its arms.

All three are stored, so no name here may change. A stored run that lacks a field takes the field's
default, which must therefore say what such a run did. `Option.default` is for new runs.
"""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from reports.measures.variants import VariantsOutcome
from simulator.records.record import NoOptions
from vm_sim.commands.audit.options import AuditOptions, AuditOutcome
from vm_sim.commands.check.options import CheckOutcome
from vm_sim.commands.compare.options import CompareOutcome
from vm_sim.commands.diff.options import DiffOptions
from vm_sim.commands.editions.options import EditionsOptions
from vm_sim.commands.learn.options import LearnOptions, LearnOutcome
from vm_sim.commands.playtests.options import PlaytestsOptions, PlaytestsOutcome
from vm_sim.commands.readings.options import ReadingsOptions, ReadingsOutcome
from vm_sim.commands.run.options import RunOutcome
from vm_sim.commands.sensitivity.options import SensitivityOptions, SensitivityOutcome
from vm_sim.commands.sweep.options import SweepOptions
from vm_sim.commands.train.options import TrainOptions, TrainOutcome
from vm_sim.commands.tune.options import TuneOptions, TuneOutcome


class Types(NamedTuple):
    options: type
    outcome: type


TYPES = {
    "run": Types(NoOptions, RunOutcome),
    "compare": Types(NoOptions, CompareOutcome),
    "audit": Types(AuditOptions, AuditOutcome),
    "diff": Types(DiffOptions, VariantsOutcome),
    "sweep": Types(SweepOptions, VariantsOutcome),
    "sensitivity": Types(SensitivityOptions, SensitivityOutcome),
    "readings": Types(ReadingsOptions, ReadingsOutcome),
    "tune": Types(TuneOptions, TuneOutcome),
    "editions": Types(EditionsOptions, VariantsOutcome),
    "playtests": Types(PlaytestsOptions, PlaytestsOutcome),
    "check": Types(NoOptions, CheckOutcome),
    "train": Types(TrainOptions, TrainOutcome),
    "learn": Types(LearnOptions, LearnOutcome),
}
# A newer version's command has no report here, but its games can still be replayed.
UNKNOWN = Types(NoOptions, NoOptions)


def options_to_json(options: Any) -> dict[str, Any]:
    return asdict(options)


def options_from_json(command: str, stored: Mapping[str, Any]) -> Any:
    return TypeAdapter(TYPES.get(command, UNKNOWN).options).validate_python(stored)


def outcome_to_json(outcome: Any) -> dict[str, Any]:
    """Without the fields that have their defaults."""
    defaults = {field.name: field.default for field in fields(outcome)}
    return {name: value for name, value in asdict(outcome).items() if value != defaults[name]}


def outcome_from_json(command: str, stored: Mapping[str, Any]) -> Any:
    return TypeAdapter(TYPES.get(command, UNKNOWN).outcome).validate_python(stored)
