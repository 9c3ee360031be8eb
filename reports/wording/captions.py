"""What every report says about its run: the bots, the games, the seed and the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from reports.measures.findings import UNFINISHED_LIMIT, lengths_mislead, unfinished_games
from reports.measures.metrics import FEWEST_DEALS
from reports.measures.totals import finished_games
from reports.measures.units import counted
from reports.wording.experts import expert_caveats
from reports.wording.rule_changes import by_table, in_brief
from simulator.records.arms import Arm, Entrant
from simulator.records.loops import called, loop_in, uses_per_game
from simulator.records.record import Record, Settings
from simulator.records.tallies import Played
from simulator.rules.effects import Verb, When
from simulator.rules.keys import KEYS, differences, is_assumed, spelt, standing, value_of
from simulator.rules.model import Rules, TimeUp
from simulator.rules.uses import live_steps

ENDINGS = {
    "launch": "the first to launch {} crew onto the ship wins",
    "launch-together": "the first to launch all {} crew onto the ship at once wins",
    "collect": "the first to hold {} crew wins",
    "own": "a player wins when a step of these rules says so",
}
CREWS = ("one", "two", "three", "four", "five", "six")
# A chart by round ends once fewer of the games go on, as later rounds rest on a few odd ones.
LEAST_SHARE_PLAYING = 0.05
MOST_KEYS_LISTED = 4
HARDLY_EVER = 0.01  # uses of an effect in a game


def games_played(record: Record) -> int:
    return sum(played.games for played in record.arms.values())


def games_unfinished(record: Record) -> int:
    return sum(map(unfinished_games, record.arms.values()))


def line_up(bots: Sequence[Entrant]) -> str:
    seats = Counter(bot.name for bot in bots)
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in seats.items())


def player_names(arm: Arm) -> list[str]:
    """In the order of the line-up, as in "child aged 7" or "Seat 1"."""
    names = [arm.entrants[bot].name for bot in arm.seatings[0]]
    if not arm.people and len(arm.entrants) == 1:
        return [f"Seat {seat}" for seat in range(1, len(names) + 1)]
    for player, person in enumerate(arm.people.persons if arm.people else ()):
        names[player] += f" aged {person.age:g}" if person.age else ""
    return [f"{name} ({n})" if names.count(name) > 1 else name for n, name in enumerate(names, 1)]


def facts(record: Record) -> list[str]:
    """The run in a few words each, for a heading."""
    settings = record.settings
    counts = sorted({played.arm.rules.players for played in record.arms.values()})
    least, most = (counts[0], counts[-1]) if counts else (settings.rules.players,) * 2
    games = [counted(games_played(record), "game"), f"{games_unfinished(record):,} unfinished"]
    players = f"{least} players" if least == most else f"{least} to {most} players"
    return [*games, players, *people(settings), f"seed {settings.seed}"]


def people(settings: Settings) -> list[str]:
    """As in "ages 6, 35, 36, 37"."""
    given = settings.traits.items()
    return [f"{name} {', '.join(f'{value:g}' for value in values)}" for name, values in given]


def _about_people(record: Record, takes_ages: bool) -> Iterator[str]:
    settings, players = record.settings, record.settings.rules.players
    is_child = {(bot.origin, bot.kind) == ("builtin", "child") for bot in settings.bots}
    if len(is_child) > 1 and not settings.ages and takes_ages:
        yield (
            "The youngest is drawn at random in each game, so it need not be the child. "
            "Give --ages to fix who is youngest."
        )
    counts = {played.arm.rules.players for played in record.arms.values() if not played.arm.people}
    if people(settings) and counts - {players}:
        yield f"Ages and dexterity apply only to the runs of {players} players."


def footer(record: Record, games: int | None = None) -> str:
    """For a chart, which may be seen far from its page. `games` is those that it rests on."""
    settings, rules = record.settings, record.settings.rules
    size = counted(games_played(record) if games is None else games, "game")
    parts = [size, f"seed {settings.seed}", *people(settings), ending_mark(rules)]
    if changes := differences(Rules(), rules):
        parts.append(in_brief(changes, spelt))
    return " · ".join(parts)


def ending_mark(rules: Rules) -> str:
    return f"ending {standing(rules, 'ending')}"


def timing(rules: Rules) -> str:
    """Where minutes come from, as in "by an assumed clock"."""
    assumed, seconds = is_assumed(rules, "seconds_per_turn"), f"{rules.seconds_per_turn:g} seconds"
    if rules.flat_clock:
        return f"at {'an assumed ' if assumed else ''}{seconds} a turn"
    assumed |= any(is_assumed(rules, key) for key in KEYS if key.startswith("clock."))
    pace = f" set to {seconds} a usual turn" if rules.pace != 1 else ""
    return f"by {'an assumed' if assumed else 'a'} clock{pace}"


def too_few_to(played: Played, to_do: str) -> str:
    """Empty if enough games finished."""
    finished = finished_games(played)
    if finished >= FEWEST_DEALS:
        return ""
    if not finished:
        return f"No game finished, so there is no way to {to_do}"
    return f"{counted(finished, 'finished game')}: too few to {to_do}"


def assumed_keys(rules: Rules) -> list[str]:
    return [key for key in KEYS if is_assumed(rules, key)]


def _in_runs(some: int, all_: int) -> str:
    return f" in {some:,} of {all_:,} runs" if all_ > 1 else ""


def _about_idle_effects(record: Record) -> Iterator[str]:
    """Of the tables at which the command's own bots sit."""
    kinds, rates = {bot.kind for bot in record.settings.bots}, defaultdict(list)
    for played in record.arms.values():
        if kinds & {bot.kind for bot in played.arm.entrants}:
            for effect, rate in uses_per_game(played).items():
                if effect.is_live:
                    rates[called(effect), effect.when == When.PLAYED].append(rate)
    for (name, is_played), each in rates.items():
        idle = [rate for rate in each if rate < HARDLY_EVER]
        never = "hardly ever" if any(idle) else "never"
        if is_played and idle:
            where = _in_runs(len(idle), len(each)) if idle != each else ""
            yield (
                f"{name} was {never} played{where}: its condition fails, or these bots do not want "
                "it. So it only takes up room in the deck, and the figures show that, not the card."
            )
        elif idle == each:
            yield f"{name} {never} came into play, so these games do not test it."


def caveats(record: Record, takes_ages: bool = True) -> list[str]:
    said = list(expert_caveats(record))
    if flagged := sum(lengths_mislead(played) for played in record.arms.values()):
        where = _in_runs(flagged, len(record.arms))
        said.append(
            f"Over {UNFINISHED_LIMIT:.0%} of games are unfinished{where}. Lengths cover only "
            "finished games, so real games would run longer."
        )
    if any(played.error_share < 1 for played in record.arms.values()):
        said.append(
            "Each run stopped once more games were unlikely to change an answer, or else at its "
            "full size. The intervals allow for that. For narrower ones, add --resume, this "
            "run's folder as --out, and a number of --games."
        )
    said += _about_people(record, takes_ages)
    if loops := [*filter(None, map(loop_in, record.arms.values()))]:
        worst = max(loops, key=lambda loop: loop.slowdown)
        where = _in_runs(len(loops), len(record.arms))
        said.append(f"{worst.what} Only that limit ends a loop{where}, so mend the rule first.")
    return [*said, *_about_idle_effects(record), *rules_caveats(record.settings.rules)]


def ending_caveats(rules: Rules) -> list[str]:
    if not is_assumed(rules, "ending"):
        left = f"Still assumed: {counted(len(assumed_keys(rules)), 'rule key')}."
        return [f"The ending is {standing(rules, 'ending')}. {left}"] if assumed_keys(rules) else []
    race = ENDINGS[str(value_of(rules, "ending"))].format(CREWS[rules.crew.to_win - 1])
    if any(step.verb == Verb.WIN for step in live_steps(rules)):
        race += ", unless a rule of the edition gives the win first"
    if rules.time_up == TimeUp.LEADER:
        race += f", or else the leader after {counted(rules.limits.rounds, 'round')}"
    return [f"The ending is assumed, as the rulebook breaks off before it says how to win: {race}."]


def rules_caveats(rules: Rules) -> list[str]:
    return [*ending_caveats(rules), *filter(None, [changed_keys(rules)])]


def changed_keys(rules: Rules, most: int | None = MOST_KEYS_LISTED) -> str:
    """Past `most`, they are only counted."""
    changes = by_table(differences(Rules(), rules), spelt)
    lead = f"Designed, in {spelt(rules.edition)}" if rules.edition else "Changed from the defaults"
    if most is not None and len(changes) > most:
        return f"{lead}: {len(changes)} changes, which the page lists under Rules in force."
    return f"{lead}: {', '.join(changes)}." if changes else ""
