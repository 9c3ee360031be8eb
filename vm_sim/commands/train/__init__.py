"""`bots train`: can a search over a bot's parameters exploit these rules?"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from reports.measures.metrics import WINS_ONLY
from simulator.basics.errors import InputError
from simulator.basics.values import as_count, as_float, shown
from simulator.records.arms import Arm, Entrant, one_against
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.running.runner import Runner
from strategies.loading.bot_files import toml_text
from strategies.loading.entrants import LONGEST_NAME
from strategies.loading.search_space import Axis, axes_of
from vm_sim.commands.bots import save_bot, save_option
from vm_sim.pipeline.command import Experiment, Given, Lineup, Plan, Result, option, shared_but
from vm_sim.pipeline.lineup import GivenBot, listed_bots
from vm_sim.pipeline.parsing import parse_parameter_span
from vm_sim.pipeline.variants import played_by_name

DEFAULT_GAMES = 16_000
# Besides the start and the search's last centre, the play-off has this many best candidates.
RUNNERS_UP = 4
# Games for each bot in the play-off and in the final measure, as multiples of --games.
PLAY_OFF_TIMES, FINAL_TIMES = 8, 16
# The search may step this far past a range's end, so that the end itself gets tried.
OVERHANG = 0.1
SOURCE_FILE = "trained.py"


def _named_bots(given: Given) -> list[GivenBot] | None:
    """The bot, and then its opponents. A run that is resumed has its own."""
    bot, against = given.get("bot"), given.get("against")
    if bot is not None:
        opponents = [] if against is None else listed_bots(against)
        return [bot, *(opponents or ["baseline"])]
    if against is not None or not given.get("resume"):
        raise InputError("Name the bot to train, as in `vm-sim bots train allrounder`.")
    return None


def _parse_vary(given: object) -> dict[str, tuple[float, float] | None]:
    if not isinstance(given, Iterable) or isinstance(given, Mapping):
        raise InputError(f'vary takes a list, such as ["aim", "pull=0..2"], not {shown(given)}.')
    spans: dict[str, tuple[float, float] | None] = {}
    for text in [given] if isinstance(given, str) else given:
        bare_names = isinstance(text, str) and "=" not in text
        for name, ends in map(parse_parameter_span, text.split(",") if bare_names else [text]):
            if spans.setdefault(name, ends) != ends:
                raise InputError(f"--vary gives {shown(name)} two ranges. Keep only one.")
    return spans


def _parse_step(given: object) -> float:
    if not 0.001 <= (step := as_float(given, "--step", typed=True)) <= 0.5:
        raise InputError(f"--step must be a share of each range, from 0.001 to 0.5, not {step}.")
    return step


@dataclass(frozen=True)
class TrainOptions:
    bot: object = option("[BOT]", argument=True, stored=False)
    against: object = option(
        "A,B,...", "It plays alone at a table of each of these. Default: baseline.", stored=False
    )
    vary: dict[str, tuple[float, float] | None] = option(  # None is a parameter's usual range
        "NAME[=LOW..HIGH]",
        "Move only this parameter, within this range. It can be repeated. Default: all.",
        parse=_parse_vary,
        repeats=True,
        default={},
    )
    generations: int = option(
        "N",
        "Rounds of the search. Default: 40.",
        parse=lambda given: as_count(given, "--generations", 1, 1_000),
        default=40,
    )
    candidates: int = option(
        "N",
        "Bots tried in each generation. Default: 16.",
        parse=lambda given: as_count(given, "--candidates", 4, 200),
        default=16,
    )
    step: float = option(
        "SHARE",
        "The first step, as a share of each range. Default: 0.15.",
        parse=_parse_step,
        default=0.15,
    )
    save: Path | None = save_option("Also write the trained bot as this new TOML file.")


@dataclass(frozen=True)
class TrainOutcome:
    start: list[str]  # the starting bot's final arm against each opponent
    trained: list[str]  # and the trained bot's
    scores: list[list[float]]  # each candidate's win rate, by generation
    ranges: dict[str, tuple[int | float, int | float]]  # what was searched, by parameter
    files: dict[str, str]  # the trained bot, as the text of each file by its name


TrainSettings = Settings[TrainOptions]
TrainRecord = Record[TrainOptions, TrainOutcome]


def _deals(settings: TrainSettings, times: int = 1) -> int:
    """Against each opponent: a whole number of times round the table."""
    players, opponents = settings.rules.players, len(settings.bots) - 1
    return -(-(settings.games or DEFAULT_GAMES) * times // (opponents * players)) * players


def _plan(settings: TrainSettings) -> Plan:
    if settings.options.save and settings.bots[0].origin == "live":
        raise InputError(
            f"A TOML bot cannot start from {settings.bots[0].name}, which exists only in this "
            "script or notebook. Put its class in a .py file, or leave out save=."
        )
    axes = axes_of(settings.bots[0], settings.options.vary)
    deals = settings.options.generations * settings.options.candidates * _deals(settings)
    deals += (2 + RUNNERS_UP) * _deals(settings, PLAY_OFF_TIMES) + 2 * _deals(settings, FINAL_TIMES)
    # Candidates that turn out alike play only once.
    return Plan(deals * (len(settings.bots) - 1), partial(_play, settings, axes), at_most=True)


class Trials:
    """Plays candidates against every opponent, and keeps all that was played."""

    def __init__(self, settings: TrainSettings, runner: Runner) -> None:
        self.settings, self._runner = settings, runner
        self.arms: dict[str, Played] = {}

    def play(self, stage: str, bots: Sequence[Entrant], times: int = 1) -> list[list[Played]]:
        """Each bot's games at each opponent's table. A stage has deals of its own."""
        rules, opponents = self.settings.rules, self.settings.bots[1:]
        tables: dict[str, list[Arm]] = {}  # by parameters, so that equal bots play once
        for bot in bots:
            name = f"{stage}: {len(tables) + 1} against"
            own = [one_against(f"{name} {other.name}", rules, bot, other) for other in opponents]
            tables.setdefault(repr(bot.parameters), own)
        arms = [replace(arm, keep=WINS_ONLY) for own in tables.values() for arm in own]
        self.arms |= played_by_name(self._runner, arms, _deals(self.settings, times), stage)
        return [[self.arms[arm.name] for arm in tables[repr(bot.parameters)]] for bot in bots]

    def scores(self, stage: str, bots: Sequence[Entrant], times: int = 1) -> list[float]:
        played = self.play(stage, bots, times)
        wins = (sum(int(each.tallies["bot_wins"][:, 0].sum()) for each in arms) for arms in played)
        return [won / sum(e.games for e in arms) for won, arms in zip(wins, played, strict=True)]


def _search(trials: Trials, axes: Sequence[Axis]) -> tuple[list[Entrant], list[list[float]]]:
    """The finalists, and every generation's scores."""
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


def _play(settings: TrainSettings, axes: Sequence[Axis], runner: Runner) -> TrainRecord:
    start, trials = settings.bots[0], Trials(settings, runner)
    finalists, history = _search(trials, axes)
    scores = trials.scores("play-off", finalists, PLAY_OFF_TIMES)
    winner = replace(finalists[scores.index(max(scores))], name=_trained_name(settings))
    before, after = trials.play("final", [start, winner], FINAL_TIMES)
    names = [each.arm.name for each in before], [each.arm.name for each in after]
    ranges = {axis.name: (axis.low, axis.high) for axis in axes}
    files = {}
    if winner.origin != "live":
        files["trained.toml"] = _toml(replace(winner, path=SOURCE_FILE), settings, Path())
    if winner.origin == "file":  # Its code goes with its values, so that the folder can be moved.
        files |= winner.helpers | {SOURCE_FILE: winner.source}
    return Record(settings, trials.arms, TrainOutcome(*names, history, ranges, files))


def _toml(winner: Entrant, settings: TrainSettings, folder: Path) -> str:
    opponents = ", ".join(bot.name for bot in settings.bots[1:])
    heading = f"Found by `vm-sim bots train` on seed {settings.seed}, against {opponents}."
    return toml_text(replace(winner, name=_trained_name(settings)), folder, heading)


def _save(record: TrainRecord) -> None:
    if path := record.settings.options.save:
        winner = record.arms[record.outcome.trained[0]].arm.entrants[0]
        save_bot(path, _toml(winner, record.settings, path.parent))


def _trained_name(settings: TrainSettings) -> str:
    stem = settings.bots[0].name.partition(":")[0].removeprefix("trained ")
    return f"trained {stem}"[:LONGEST_NAME].strip()


TRAIN = Experiment(
    name="bots train",
    place=54,
    summary="Search for a bot's best parameters.",
    help="""Search for BOT's best parameters, to learn whether the rules can be exploited.

    Examples:
      vm-sim bots train allrounder --against baseline,raider --rules my-box.toml
      vm-sim bots train mine.py --vary pull=0..2 --save better.toml
    """,
    options=TrainOptions,
    outcome=TrainOutcome,
    plan=_plan,
    shared=shared_but("bots", "fixed_seats", "ages", "dexterity"),
    shared_help={"games": "Games for each candidate, shared among the opponents. Default: 16k."},
    default_games=DEFAULT_GAMES,
    lineup=Lineup.ANY,
    named_bots=_named_bots,
    steered_by="cmaes",
    afterwards=_save,
)


@TRAIN.function
def train_bot(
    bot: GivenBot | None = None,
    against: GivenBot | Iterable[GivenBot] | None = None,
    **options: Any,
) -> Result:
    """Search a bot's parameters against tables of opponents, and measure the winner afresh.

    The keywords are the options of `vm-sim bots train`; `games` is for each candidate. The
    trained values are in `tables["parameters"]`, and `save` writes them as a TOML bot.

        result = vm_sim.train_bot("allrounder", against=["baseline", "raider"], seed=1)
        result.tables["training"]
    """
    return TRAIN.run({"bot": bot, "against": against, **options})
