"""`bots train`: can a search over a bot's parameters exploit these rules?"""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from reports.measures.metrics import WINS_ONLY
from simulator.basics.errors import InputError
from simulator.basics.user_files import shown_path
from simulator.basics.values import as_float, as_int, shown, ungrouped
from simulator.records.arms import Entrant, one_against
from simulator.records.record import Record
from strategies.loading.bot_files import toml_text
from strategies.loading.entrants import LONGEST_NAME
from strategies.loading.search_space import Axis, axes_of
from vm_sim.commands.train.options import TrainOutcome, TrainRecord, TrainSettings
from vm_sim.pipeline.experiment import Experiment, Lineup, Option, Plan, Request
from vm_sim.pipeline.lineup import GivenBot, listed_bots
from vm_sim.pipeline.new_files import free_path, write_new
from vm_sim.pipeline.parsing import parse_parameter_span
from vm_sim.pipeline.result import Result, record_of
from vm_sim.pipeline.shared import Shared, refuse_options
from vm_sim.pipeline.steps import run_experiment

if TYPE_CHECKING:
    from simulator.records.tallies import Played
    from simulator.running.runner import Runner

log = logging.getLogger("vm_sim")

DEFAULT_GAMES = 16_000
DEFAULT_OPPONENT = "baseline"
MOST_GENERATIONS, MOST_CANDIDATES = 1_000, 200
# Besides the start and the search's last centre, the play-off has this many best candidates.
RUNNERS_UP = 4
# Games for each bot in the play-off and in the final measure, as multiples of --games.
PLAY_OFF_TIMES, FINAL_TIMES = 8, 16
# The search may step this far past a range's end, so that the end itself gets tried.
OVERHANG = 0.1
TRAINED_FILE, SOURCE_FILE = "trained.toml", "trained.py"


def train_bot(
    bot: GivenBot | None = None,
    against: GivenBot | Iterable[GivenBot] | None = None,
    *,
    vary: Iterable[str] | str | None = None,
    generations: int | None = None,
    candidates: int | None = None,
    step: float | None = None,
    save: str | PathLike[str] | None = None,
    **shared: Unpack[Shared],
) -> Result:
    """Search a bot's parameters against tables of opponents, and measure the winner afresh.

    The keywords are the options of `vm-sim bots train`; `games` is for each candidate. The
    trained values are in `tables["parameters"]`, and `save` writes them as a TOML bot.

        result = vm_sim.train_bot("allrounder", against=["baseline", "raider"], seed=1)
        result.tables["training"]
    """
    own = {"vary": vary, "generations": generations, "candidates": candidates, "step": step}
    return train(bot, against, save, own, shared)


def train(
    bot: GivenBot | None,
    against: GivenBot | Iterable[GivenBot] | None,
    save: object,
    own: Mapping[str, object],
    shared: Shared,
    always_store: bool = False,
) -> Result:
    refuse_options(shared, "train_bot", "bots", "fixed_seats", "ages", "dexterity")
    path = None if save is None else free_path(save, [".toml"])
    if bot is not None:
        opponents = [] if against is None else listed_bots(against)
        shared = shared | {"bots": [bot, *(opponents or [DEFAULT_OPPONENT])]}
    elif against is not None or not shared.get("resume"):
        raise InputError("Name the bot to train, as in `vm-sim bots train allrounder`.")

    def plan(settings: TrainSettings) -> Plan:
        if path and settings.bots[0].origin == "live":
            raise InputError(
                f"A TOML bot cannot start from {settings.bots[0].name}, which exists only in this "
                "script or notebook. Put its class in a .py file, or leave out save=."
            )
        return _plan(settings)

    result = run_experiment(replace(TRAIN, plan=plan), shared, own, always_store)
    if path:
        record: TrainRecord = record_of(result)
        winner = record.arms[record.outcome.trained[0]].arm.entrants[0]
        write_new(
            path,
            _toml(
                replace(winner, name=_trained_name(record.settings)), record.settings, path.parent
            ),
        )
        log.info(f"Saved the bot as {shown_path(path)}.")
    return result


def _read_vary(given: object, _: Request) -> dict[str, tuple[float, float] | None]:
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise InputError(f'vary takes a list, such as ["aim", "pull=0..2"], not {shown(given)}.')
    spans: dict[str, tuple[float, float] | None] = {}
    for text in [given] if isinstance(given, str) else given:
        bare_names = isinstance(text, str) and "=" not in text
        for name, ends in map(parse_parameter_span, text.split(",") if bare_names else [text]):
            if spans.setdefault(name, ends) != ends:
                raise InputError(f"--vary gives {shown(name)} two ranges. Keep only one.")
    return spans


def _count(option: str, least: int, most: int, default: int) -> Option:
    def read(given: object, _: Request) -> int:
        count = as_int(ungrouped(given), option, typed=True)
        if not least <= count <= most:
            raise InputError(f"{option} must be from {least} to {most:,}, not {count}.")
        return count

    return Option(read, default)


def _read_step(given: object, _: Request) -> float:
    step = as_float(given, "--step", typed=True)
    if not 0.001 <= step <= 0.5:
        raise InputError(f"--step is a share of each range, from 0.001 to 0.5, not {step:g}.")
    return step


def _deals(settings: TrainSettings, times: int = 1) -> int:
    """Against each opponent: a whole number of times round the table."""
    players, opponents = settings.rules.players, len(settings.bots) - 1
    return -(-(settings.games or DEFAULT_GAMES) * times // (opponents * players)) * players


def _plan(settings: TrainSettings) -> Plan:
    axes = axes_of(settings.bots[0], settings.options.vary)
    deals = settings.options.generations * settings.options.candidates * _deals(settings)
    deals += (2 + RUNNERS_UP) * _deals(settings, PLAY_OFF_TIMES) + 2 * _deals(settings, FINAL_TIMES)
    # Candidates that turn out alike play only once.
    return Plan(deals * (len(settings.bots) - 1), partial(_play, settings, axes), at_most=True)


@dataclass
class Trials:
    """Plays candidates against every opponent, and keeps all that was played."""

    settings: TrainSettings
    runner: "Runner"
    arms: dict[str, "Played"] = field(default_factory=dict)

    def play(self, stage: str, bots: Sequence[Entrant], times: int = 1) -> list[list["Played"]]:
        """Each bot's games at each opponent's table. A stage has deals of its own."""
        distinct: dict[str, Entrant] = {}
        for bot in bots:
            distinct.setdefault(repr(bot.parameters), bot)
        arms = {
            (key, other.name): replace(
                one_against(
                    f"{stage}: {number} against {other.name}", self.settings.rules, bot, other
                ),
                keep=WINS_ONLY,
            )
            for number, (key, bot) in enumerate(distinct.items(), 1)
            for other in self.settings.bots[1:]
        }
        played = self.runner.play([*arms.values()], _deals(self.settings, times), stage)
        self.arms |= {each.arm.name: each for each in played}
        return [
            [
                self.arms[arms[repr(bot.parameters), other.name].name]
                for other in self.settings.bots[1:]
            ]
            for bot in bots
        ]

    def scores(self, stage: str, bots: Sequence[Entrant], times: int = 1) -> list[float]:
        return [
            sum(int(each.tallies["bot_wins"][:, 0].sum()) for each in arms)
            / sum(each.games for each in arms)
            for arms in self.play(stage, bots, times)
        ]


def _search(trials: Trials, axes: Sequence[Axis]) -> tuple[list[Entrant], list[list[float]]]:
    """The finalists, and every generation's scores."""
    import numpy as np
    from cmaes import CMA

    settings = trials.settings
    start, options = settings.bots[0], settings.options

    def bot_at(point: Iterable[float]) -> Entrant:
        values = {axis.name: axis.value_at(float(x)) for axis, x in zip(axes, point, strict=True)}
        return replace(start, parameters={**start.parameters, **values})

    search = CMA(
        mean=np.array([axis.place_of(start.parameters[axis.name]) for axis in axes]),
        sigma=options.step,
        cov=np.diag([(axis.first_step(options.step) / options.step) ** 2 for axis in axes]),
        bounds=np.array([(-OVERHANG, 1 + OVERHANG)] * len(axes)),
        population_size=options.candidates,
        seed=settings.seed % 2**32,
    )
    history, best = [], list[tuple[float, Entrant]]()
    for generation in range(1, options.generations + 1):
        points = [search.ask() for _ in range(search.population_size)]
        bots = [bot_at(point) for point in points]
        scores = trials.scores(f"generation {generation}", bots)
        search.tell([(point, -score) for point, score in zip(points, scores, strict=True)])
        history.append(scores)
        best = sorted([*best, *zip(scores, bots, strict=True)], key=lambda each: -each[0])
        del best[RUNNERS_UP:]
    return [start, bot_at(search.mean), *(bot for _, bot in best)], history


def _play(settings: TrainSettings, axes: Sequence[Axis], runner: "Runner") -> TrainRecord:
    start, trials = settings.bots[0], Trials(settings, runner)
    finalists, history = _search(trials, axes)
    scores = trials.scores("play-off", finalists, PLAY_OFF_TIMES)
    winner = replace(finalists[scores.index(max(scores))], name=_trained_name(settings))
    before, after = trials.play("final", [start, winner], FINAL_TIMES)
    outcome = TrainOutcome(
        start=[each.arm.name for each in before],
        trained=[each.arm.name for each in after],
        scores=history,
        ranges={axis.name: (axis.low, axis.high) for axis in axes},
        files=_files(winner, settings),
    )
    return Record(settings, trials.arms, outcome)


def _trained_name(settings: TrainSettings) -> str:
    stem = settings.bots[0].name.partition(":")[0].removeprefix("trained ")
    return f"trained {stem}"[:LONGEST_NAME].strip()


def _files(winner: Entrant, settings: TrainSettings) -> dict[str, str]:
    """A Python bot's code goes with its values, so that the folder can be moved."""
    if winner.origin == "live":
        return {}
    files = {TRAINED_FILE: _toml(replace(winner, path=SOURCE_FILE), settings, Path())}
    return files | (
        winner.helpers | {SOURCE_FILE: winner.source} if winner.origin == "file" else {}
    )


def _toml(winner: Entrant, settings: TrainSettings, folder: Path) -> str:
    opponents = ", ".join(bot.name for bot in settings.bots[1:])
    heading = f"Found by `vm-sim bots train` on seed {settings.seed}, against {opponents}."
    return toml_text(winner, folder, heading)


TRAIN = Experiment(
    "train",
    _plan,
    DEFAULT_GAMES,
    lineup=Lineup.ANY,
    options={
        "vary": Option(_read_vary, {}),
        "generations": _count("--generations", 1, MOST_GENERATIONS, 40),
        "candidates": _count("--candidates", 4, MOST_CANDIDATES, 16),
        "step": Option(_read_step, 0.15),
    },
    steered_by="cmaes",
)
