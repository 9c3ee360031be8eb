"""--ages and --dexterity: reads them, and seats those people in an arm."""

from dataclasses import replace

from simulator.basics.errors import InputError
from simulator.records.arms import Arm, People, Person, all_seatings, lineup_arm
from simulator.records.record import Settings
from simulator.rules.model import Rules


def persons_of(settings: Settings, count: int) -> tuple[Person, ...]:
    """`count` people, or none if neither option was given. A lone bot's lone value is for all."""
    if not settings.ages and not settings.dexterity:
        return ()

    def each(name: str, values: tuple[float, ...], usual: float) -> tuple[float, ...]:
        if not values or len(values) == len(settings.bots) == 1:
            return (values or (usual,)) * count
        if len(values) != count:
            raise InputError(_miscount(name, len(values), count, settings))
        return values

    ages = each("ages", settings.ages, Person.age)
    return tuple(map(Person, ages, each("dexterity", settings.dexterity, Person.dexterity)))


def _miscount(name: str, given: int, count: int, settings: Settings) -> str:
    has = f"--{name} has {given} value{'s' * (given != 1)}"
    if len(settings.bots) == 1 and given == settings.rules.players:
        return f"{has}, one for each seat, which cannot be combined with players={count}."
    if settings.command == "compare":
        return f"{has}, but there are {count} bots. Give one for each, in their order."
    if settings.command == "playtests":  # It has no --players.
        return (
            f"{has}. Give one, for everybody; or, if all your games had {given} players, "
            f"add --set players={given}."
        )
    return f"{has}, but there are {count} players. Give one for each, or set --players."


def users_lineup_arm(name: str, rules: Rules, settings: Settings) -> Arm:
    """The user's line-up under these rules, which may have another player count than theirs."""
    if len(settings.bots) not in (1, rules.players):
        raise InputError(
            f"--bots names a bot for each of {len(settings.bots)} seats, which cannot be "
            f"combined with players={rules.players}. Name one bot, to fill every seat."
        )
    arm = lineup_arm(name, rules, settings.bots, settings.fixed_seats)
    return with_lineups_people(arm, settings)


def with_lineups_people(arm: Arm, settings: Settings) -> Arm:
    """For the user's line-up: each person is one of its bots, and they take every order."""
    persons = persons_of(settings, arm.rules.players)
    if not persons:
        return arm
    in_order = tuple(range(len(persons)))
    orders = (in_order,) if settings.fixed_seats else all_seatings(in_order)
    bot_of = arm.seatings[0]
    seatings = tuple(tuple(bot_of[person] for person in order) for order in orders)
    return replace(arm, seatings=seatings, people=People(persons, orders))


def with_people(arm: Arm, settings: Settings) -> Arm:
    """For any other table: every order of the people meets every seating of the bots.

    Values that are one for each seat say nothing of another player count, so that gets none.
    """
    players = arm.rules.players
    if players != settings.rules.players and max(len(settings.ages), len(settings.dexterity)) > 1:
        return arm
    if persons := persons_of(settings, players):
        orders = all_seatings(tuple(range(players)))
        return replace(arm, people=People(persons, orders, len(arm.seatings)))
    return arm


def with_entrants_people(arm: Arm, persons: tuple[Person, ...]) -> Arm:
    """Each entrant is one of `persons`, in however many seats."""
    return replace(arm, people=People(persons, arm.seatings)) if persons else arm
