"""`playtests`: do the simulated games resemble the ones that I have played?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from typing import Any

from reports.measures.real_games import RealGame
from reports.wording.words import MOST_NAMED, listed
from simulator.basics.errors import InputError
from simulator.basics.values import shown
from simulator.records.arms import Arm
from simulator.records.record import Record, Settings
from simulator.rules.building import in_language
from simulator.rules.keys import EDITION, Value
from simulator.rules.model import Ending, Rules
from simulator.rules.wording import LANGUAGES
from simulator.running.runner import Runner
from vm_sim.commands.playtests.log import Playtests, as_texts, player_counts, read_playtests
from vm_sim.commands.playtests.sheet import is_same
from vm_sim.pipeline.command import Experiment, Plan, Request, Result, option, shared_but
from vm_sim.pipeline.lineup import users_lineup_arm
from vm_sim.pipeline.opinions import second_opinions
from vm_sim.pipeline.variants import changes_in_file, played_by_name, varied

DEFAULT_GAMES = 20_000
KEPT = frozenset(["games", "unfinished", "turns", "lengths", "durations", "seat_wins"])


def _read_file(given: object, request: Request) -> Playtests:
    return read_playtests(given, request.given.get("column"), request.given.get("where"))


def _read_editions(given: Any, request: Request) -> list[dict[str, Value]]:
    sources = given if isinstance(given, list | tuple) else [given]
    read = [changes_in_file(source, request, "--edition") for source in sources]
    if not all(changes.get(EDITION) for changes in read):
        raise InputError(
            '--edition takes a rules file with a name of its own, as in edition = "My edition". '
            "Give it the name that your log uses."
        )
    return read


@dataclass(frozen=True)
class PlaytestsOptions:
    file: Playtests = option(  # as it was read, so that the run needs the file no more
        "FILE.csv",
        read=_read_file,
        argument=True,
        required="Name a CSV file with a row for each real game, as in `vm-sim playtests "
        "playtests.csv`. It needs the columns minutes and players.",
        changed="that file of games is not the one that the run began with, or has been "
        "edited. To use it, leave out --resume, and choose another --out.",
    )
    column: list[str] = option(
        "OURS=THEIRS",
        "Say which of your columns is one of ours, as in minutes=Playtime. It can be repeated.",
        parse=as_texts,
        default=[],
        repeats=True,
    )
    where: list[str] = option(
        "COLUMN=VALUE",
        'Read only the rows with this value, as in "game name=Grand Line". It can be repeated.',
        parse=as_texts,
        default=[],
        repeats=True,
    )
    edition: list[dict[str, Value]] = option(
        "FILE",
        "The rules of another edition in your log, to foretell its games. It can be repeated.",
        read=_read_editions,
        default=[],
        repeats=True,
    )


@dataclass(frozen=True)
class PlaytestsOutcome:
    endings: list[str]  # the one in force comes first


PlaytestsSettings = Settings[PlaytestsOptions]
PlaytestsRecord = Record[PlaytestsOptions, PlaytestsOutcome]


def arm_name(ending: str, players: int) -> str:
    return f"{ending}, {players} players"


def forecast_arm(edition: str, players: int) -> str:
    return arm_name(f"edition {edition}", players)


def is_called(rules: Rules, name: str) -> bool:
    """As a kit's playtest sheet calls them, in any language."""
    return any(
        is_same(name, in_language(rules, code).edition or say("brief.printed_label"))
        for code, say in LANGUAGES.items()
    )


def fitted_games(settings: PlaytestsSettings) -> list[RealGame]:
    """Those of the rules in force. The pace of one edition cannot be fitted to another's games."""
    by_edition = settings.options.file.by_edition
    own = [name for name in by_edition if len(by_edition) == 1 or is_called(settings.rules, name)]
    if not own:
        raise InputError(
            f"The log has games of {listed(map(shown, by_edition), MOST_NAMED)}, and the rules in "
            "force have none of these names. Give one edition's file with --rules, and the others "
            "with --edition. If they all had the same rules, add --column edition="
        )
    return [game for name in own for game in by_edition[name]]


def _forecasts(settings: PlaytestsSettings) -> Iterator[Arm]:
    """For each edition in the log whose rules are known, at each of its player counts."""
    others = [varied(settings.rules, changes) for changes in settings.options.edition]
    by_edition = settings.options.file.by_edition
    for rules in others:
        if not any(is_called(rules, name) for name in by_edition):
            raise InputError(f"--edition: the log has no game of {shown(rules.edition)}.")
    printed = Rules(seconds_per_turn=settings.rules.seconds_per_turn)
    for name, games in by_edition.items():
        known = (each for each in (settings.rules, *others, printed) if is_called(each, name))
        if (found := next(known, None)) is not None:
            for players in player_counts(games):
                rules = varied(found, {"players": players})
                arm = users_lineup_arm(forecast_arm(name, players), rules, settings)
                yield replace(arm, keep=KEPT | {"age_wins", "milliseconds"})


def _arms(settings: PlaytestsSettings, ending: str) -> Iterator[Arm]:
    for players in player_counts(fitted_games(settings)):
        rules = varied(settings.rules, {"ending": ending, "players": players})
        yield replace(users_lineup_arm(arm_name(ending, players), rules, settings), keep=KEPT)


def _plan(settings: PlaytestsSettings) -> Plan:
    if not any(settings.rules.clock.model_dump().values()):
        raise InputError("Every clock. key is 0, so a game takes no time. Give one some seconds.")
    spelt = {ending: ending.key.replace("_", "-") for ending in Ending}
    games, in_force = settings.games or DEFAULT_GAMES, spelt[settings.rules.ending]
    by_ending = {in_force: [*_arms(settings, in_force)]}
    for ending in spelt.values():
        with suppress(InputError):  # These rules may make no game under another ending.
            by_ending.setdefault(ending, [*_arms(settings, ending)])
    # The expert would have to learn each player count, and few real tables play as it does.
    children = second_opinions(settings, [(arm, games) for arm in by_ending[in_force]], ["child"])
    arms = [*chain(*by_ending.values()), *(arm for arm, _ in children), *_forecasts(settings)]

    def play(runner: Runner) -> PlaytestsRecord:
        return Record(settings, played_by_name(runner, arms, games), PlaytestsOutcome([*by_ending]))

    return Plan(games * len(arms), play)


PLAYTESTS = Experiment(
    name="playtests",
    place=140,
    help="""Do the simulated games resemble the ones that I have played?

    FILE.csv has a row for each real game, with the columns minutes and players, and perhaps turns
    and winner_seat. French headings, semicolons and lengths such as 1h05 are read too. Your table's
    pace is fitted, and written in a rules file. With the columns of a kit's playtest sheet,
    editions are compared on their length, the winner's age, fun and the wish to play again.

    Examples:
      vm-sim playtests playtests.csv
      vm-sim playtests parties.csv --rules my-box.toml --bots child
      vm-sim playtests plays.csv --where "game name=Grand Line"
    """,
    options=PlaytestsOptions,
    outcome=PlaytestsOutcome,
    plan=_plan,
    shared=shared_but("players"),
    refused={"players": "The file gives each game's players. Leave out --players."},
    shared_help={
        "games": "Games to simulate for each ending and player count. Default: 20k.",
        "bots": "The bot that plays most like your table, such as child. Default: allrounder.",
    },
    default_games=DEFAULT_GAMES,
    second_opinions=True,
)


@PLAYTESTS.function
def playtests(file: str | PathLike[str] | None = None, **options: Any) -> Result:
    """Fit your table's pace to real games, and check that the simulated ones resemble them.

    `file` is a CSV with a row for each real game: minutes, players, and perhaps turns and
    winner_seat. `column={"minutes": "Playtime"}` names a column, and `where={"game": "Grand Line"}`
    picks rows. The other keywords are those of `simulate`, but for players, which the file gives.

        vm_sim.playtests("playtests.csv", seed=1).tables["pace"]
    """
    return PLAYTESTS.run({"file": file, **options})
