"""All that a command needs to declare itself. `cli` and `steps` then make it work.

It is light to import, as `vm-sim run --help` waits for it.
"""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import Enum, auto
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from simulator.basics.errors import InputError
from simulator.basics.values import one_of
from simulator.basics.version import VERSION
from simulator.records.record import NoOptions, Record, Settings
from vm_sim.pipeline.options import SHARED, OptionsT, Shared, declared_in, is_given, parse_options
from vm_sim.pipeline.options import Given as Given
from vm_sim.pipeline.options import option as option
from vm_sim.pipeline.result import Result as Result

if TYPE_CHECKING:
    from reports.contents import Report
    from simulator.records.arms import Entrant
    from simulator.rules.model import Rules
    from simulator.running.runner import Runner
    from vm_sim.pipeline.options import Option

FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])
PageMaker = Callable[[Record[Any, Any]], Mapping[str, bytes]]


@dataclass(frozen=True, kw_only=True)
class Command:
    name: str  # as it is typed: "sweep", or "bots check". Its last word names its folder.
    # Its first paragraph stands for it in the list of commands. End with "Examples:" and some.
    help: str
    summary: str = ""  # in place of that paragraph
    # In that list. Write it, the name and the help as literals: see `commands.summaries`.
    place: int
    options: type = NoOptions  # a frozen dataclass, whose fields are made by `option`
    shared: Collection[str] = ()  # the shared options that it takes
    shared_help: Mapping[str, str] = field(default_factory=dict)  # where it has its own
    hidden: Collection[str] = ()  # options that it takes too, but leaves out of its help
    refused: Mapping[str, str] = field(default_factory=dict)  # why it takes no such option
    subcommand: str = ""  # if it has subcommands, the one that takes a word which names none
    # What the command line calls, if not just its function. An Experiment needs none.
    main: Callable[[Given], None] | None = None
    functions: list[Callable[..., Any]] = field(default_factory=list)  # see `function`

    @property
    def key(self) -> str:
        """What a stored run calls it."""
        return self.name.split()[-1]

    @property
    def own(self) -> Mapping[str, Option]:
        return declared_in(self.options)

    @property
    def all_options(self) -> dict[str, Option]:
        taken = {*self.shared, *self.hidden, *self.refused}
        shared = {
            name: replace(each, help=self.shared_help.get(name, each.help))
            for name, each in SHARED.items()
            if name in taken
        }
        return {**self.own, **shared}

    def function(self, function: FunctionT) -> FunctionT:
        """Publishes a function as vm_sim.NAME. Its `**options` stands for the command's."""
        self.functions.append(function)
        signature = inspect.signature(function)
        named = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        if len(named) < len(signature.parameters):
            named += [
                inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
                for name, each in self.all_options.items()
                if each.in_python and name not in {*signature.parameters, *self.refused}
                for default in [True if each.default is True else None]
            ]
        cast(Any, function).__signature__ = signature.replace(parameters=named)
        return function

    def check_keywords(self, given: Given) -> None:
        """For a call from Python. Click checks the names that are typed."""
        known = [name for name, each in self.all_options.items() if each.in_python]
        for name, value in given.items():
            if name in known or name not in SHARED or not SHARED[name].in_python:
                one_of(name, known, "option")
            elif value is not None and value is not False:
                raise InputError(f"{self.functions[0].__name__} takes no {name}=. Leave it out.")

    def parse_shared(self, given: Given) -> Shared:
        for name, why in self.refused.items():
            if given.get(name) is not None and given[name] is not False:
                raise InputError(why)
        return parse_options(Shared, given)

    def parse(self, given: Given) -> tuple[Any, Shared]:
        """Its own options, and the shared ones."""
        return parse_options(self.options, given), self.parse_shared(given)


def shared_but(*names: str) -> list[str]:
    return [name for name in SHARED if name not in names]


class Lineup(Enum):
    """What a command makes of several bots."""

    SEATS = auto()  # one for each seat, which sets the player count
    ONE = auto()  # it refuses them
    ANY = auto()  # they are contenders: repeats stay apart, and the player count is left alone


@dataclass(frozen=True)
class Request:
    """What the reader of an option may need to know."""

    bots: tuple[Entrant, ...]  # none, if the user named none
    changes: Mapping[str, object]  # what --set and --players say
    rules: Rules  # with those changes
    given: Given  # every option, unread


@dataclass(frozen=True)
class Plan:
    """A command's games, ready to be played."""

    games: int  # in all
    # Must ask the runner for the same games whenever the settings are the same.
    play: Callable[[Runner], Record]
    at_most: bool = False  # whether the command may stop sooner
    # Plays only what `play` begins with, for a terminal to show while slower games go on.
    first: Callable[[Runner], Record] | None = None


@dataclass(frozen=True, kw_only=True)
class Experiment(Command, Generic[OptionsT]):
    """A command that plays games and stores them. `build`, in its report.py, makes its report.

    The names of its options, of its outcome's fields and of its arms are stored, and never change.
    """

    # Refuses bad settings with InputError. It imports no Numba, pandas or matplotlib.
    plan: Callable[[Settings[OptionsT]], Plan]
    outcome: type  # the dataclass of what its plan finds, beyond tallies
    shared: Collection[str] = tuple(SHARED)
    default_games: int | None = None
    stops_early: bool = False  # With no default_games, its plan then decides when to stop.
    lineup: Lineup = Lineup.SEATS
    named_bots: Callable[[Given], Any] = lambda given: given.get("bots")  # or its own arguments
    # In place of one competent bot.
    default_bots: Callable[[Rules, OptionsT], Sequence[str]] | None = None
    second_opinions: bool = False  # whether it gives them, where the user names no bots
    steered_by: str = ""  # the library, if any, whose version decides what a search tries
    replay_maker: Callable[[OptionsT], PageMaker | None] | None = None  # of pages for its folder
    afterwards: Callable[[Record[OptionsT, Any]], None] | None = None  # once its report is written
    fails: Callable[[Result, OptionsT], bool] | None = None  # whether the exit status is 1

    def run(self, given: Given, is_typed: bool = False) -> Result:
        """`is_typed` is for the command line, where no --out means a new folder."""
        from vm_sim.pipeline.steps import run_experiment

        return run_experiment(self, given, is_typed)

    @property
    def steering_library(self) -> str:
        """Its name and its installed version, or nothing."""
        library = self.steered_by
        return library and f"{library} {import_module('importlib.metadata').version(library)}"

    def read_own(self, request: Request) -> dict[str, Any]:
        """Those of its own options that were given. Stored ones are as run.json has them."""
        read = {}
        for name, each in self.own.items():
            if is_given(value := request.given.get(name)):
                value = each.read(value, request) if each.read else each.parsed(name, value)
                read[name] = _as_json(value) if each.stored else value
        return read

    def options_from(self, stored: Given, read: Given) -> OptionsT:
        """The `stored` options, with those of `read` that are never stored."""
        unstored = {name: value for name, value in read.items() if not self.own[name].stored}
        options = self._from_json(self.options, {n: stored[n] for n in stored if n not in unstored})
        return cast(OptionsT, replace(options, **unstored))

    def plain_settings(self, settings: Settings[OptionsT]) -> Settings[Given]:
        """For storage, which knows no command."""
        names = [name for name, each in self.own.items() if each.stored]
        options: Any = {name: _as_json(getattr(settings.options, name)) for name in names}
        return cast("Settings[Given]", replace(settings, options=options))

    def record_from(self, stored: Record[Any, Any]) -> Record[OptionsT, Any]:
        """Storage keeps options and outcomes as plain JSON."""
        settings = replace(stored.settings, options=self.options_from(stored.settings.options, {}))
        return Record(settings, stored.arms, self._from_json(self.outcome, stored.outcome))

    def report(self, record: Record) -> Report:
        from vm_sim.pipeline.lineup import descriptions_in

        report: Report = import_module(f"vm_sim.commands.{self.key}.report").build(record)
        return replace(report, bots=dict.fromkeys(report.bots, "") | descriptions_in(record))

    def _from_json(self, kind: type, stored: object) -> Any:
        from pydantic import TypeAdapter, ValidationError

        try:
            return TypeAdapter(kind).validate_python(stored)
        except ValidationError as error:
            where = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(
                f"This run of {self.name} holds what vm-sim {VERSION} does not know ({where}). "
                "Upgrade vm-sim."
            ) from None


def _as_json(value: object) -> Any:
    return json.loads(json.dumps(value, default=asdict))
