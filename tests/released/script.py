"""A program written against release 0.1.0, using every public name. It must never need an edit."""

import json
import warnings
from pathlib import Path
from typing import Annotated

import vm_sim
from vm_sim import (
    BUY_CARD,
    BUY_LAUNCHER,
    BUY_MEAT,
    SHIP,
    STOP,
    Between,
    Bot,
    Card,
    Crew,
    EarthquakeReading,
    Ending,
    ForfeitReading,
    InputError,
    LauncherReading,
    MissReading,
    PathReading,
    Result,
    RunError,
    Secret,
    StormReading,
    View,
    VmSimError,
    VmSimWarning,
    attack_action,
    baseline_action,
    can,
    distance,
    has_obtained,
    hit_chance,
    hit_chance_from,
    holds,
    in_reach,
    is_ready,
    launch_action,
    legal_choices,
    nearest_island,
    open_islands,
    opponents,
    play_action,
    progress_of,
    random_below,
    random_choice,
    random_fraction,
    ship_distance,
    spendable,
)


def glance(view):
    """A number that every promised field of the view bears on."""
    total = view.turn + view.seat + view.deck_size + view.berth + view.ship_x + 2 * view.ship_y
    total += view.bag[Crew.NAMI] + view.hand[Card.MIRROR] + view.rules.prices.card
    for seat in range(len(view.players)):
        player = view.players[seat]
        total += player.x + 2 * player.y + player.berrys + player.meat + player.hand_size
        total += int(player.launcher) + int(player.storm) + int(player.current)
    for island in range(view.island_count):
        total += view.island_x[island] + 2 * view.island_y[island]
    return total + view.me.age_rank


class Curious(Bot):
    """Lets everything that a bot may know sway its choices."""

    name = "Curious George"
    whim: Annotated[float, Between(0, 1, "How often it acts at random")] = 0.1
    _visits: list[int] = [0] * 32

    def prepare(self, view: View) -> int:
        if random_fraction(self.luck) < self.whim:
            return random_choice(self.luck, view)
        for seat in opponents(view):
            theft = attack_action(Card.STEAL_CREW, seat)
            is_ahead = is_ready(view, seat) or progress_of(view, seat) > 2
            if is_ahead and holds(view, seat, Crew.ZORO) and can(view, theft):
                return theft
        if can(view, launch_action(Crew.USOPP)) and hit_chance(view) > 0.3:
            return launch_action(Crew.USOPP)
        if can(view, play_action(Card.RECRUIT)) and not has_obtained(view, view.seat, Crew.NAMI):
            return play_action(Card.RECRUIT)
        for choice in legal_choices(view):
            is_purchase = choice in (BUY_CARD, BUY_MEAT, BUY_LAUNCHER)
            if is_purchase and spendable(view) > 6 and glance(view) % 3 == 0:
                return choice
        return STOP if glance(view) % 17 == 0 else baseline_action(view)

    def sail(self, view: View) -> int:
        is_near = distance(view, SHIP) <= view.spin and ship_distance(view, SHIP) < 3
        if is_near and is_ready(view, view.seat) and hit_chance_from(view, SHIP) > 0.5:
            return SHIP
        for island in open_islands(view):
            is_worth_it = view.known[island] != Secret.KURO and self._visits[island] < 2
            if in_reach(view, island) and is_worth_it:
                self._visits[island] += 1
                return island
        return nearest_island(view)

    def guess(self, view: View) -> int:
        return (random_below(self.luck, 3) + view.rival) % 3

    def give_up(self, view: View) -> int:
        return random_choice(self.luck, view)

    def take(self, view: View) -> int:
        return random_choice(self.luck, view)

    def mirror(self, view: View) -> bool:
        return view.card != Card.STORM or view.rules.ending == Ending.COLLECT


class Cheat(Bot):
    def sail(self, view):
        return len({view.seat}) + 98  # A set, so that no time goes on compiling it.


def columns(result):
    assert isinstance(result, Result)
    assert result.failed in (True, False) and result.findings and result.summary()
    return {name: list(table.columns) for name, table in result.tables.items()}


def simulated():
    result = vm_sim.simulate(
        games="200",
        players=3,
        bots=[Curious(whim=0.2), "raider:aim=0.5", "baseline"],
        fixed_seats=False,
        rules={"prices": {"card": 2}},
        set=["start_berrys=4"],
        seed=1,
        workers=1,
        cluster=None,
        out="run",
        resume=False,
        force=True,
        keep_games=True,
        charts=False,
    )
    assert result.out == Path("run") and result.caveats
    assert result.seconds["total"] >= result.seconds["simulate"]
    figure = vm_sim.report("run", charts=True, write=False).charts["win_rates"]
    figure.savefig("win_rates.png")
    return {
        "size": [result.seed, result.games, result.unfinished],
        "wins": dict(result.tables["bots"][["bot", "wins"]].values.tolist()),
        "turns": json.loads(result.to_json())["tables"]["length"][0]["mean"],
    }


def each_command():
    few = {"games": 40, "seed": 2, "workers": 1, "charts": False}
    training = {"vary": ["aim"], "generations": 1, "candidates": 4, "step": 0.2}
    results = {
        "compare": vm_sim.compare("baseline", "raider", **few),
        "audit": vm_sim.audit(only="cards", threshold={"strong_card.watch": 3}, **few),
        "diff": vm_sim.diff({"prices.card": 2}, against={"start_meat": 1}, **few),
        "sweep": vm_sim.sweep({"players": [2, 3]}, metric="turns", **few),
        "sensitivity": vm_sim.sensitivity(["prices.meat"], metric=["turns"], **few),
        "readings": vm_sim.readings(threshold={"minutes": 60}, **few),
        "tune": vm_sim.tune({"turns": (1, 500)}, vary=["prices.card"], **few),
        "check": vm_sim.check_bot("raider", **few),
        "train": vm_sim.train_bot("raider", against="baseline", save="new.toml", **training, **few),
    }
    return {command: columns(result) for command, result in results.items()}


def errors():
    raised = []
    for options in ({"players": 1}, {"bots": Cheat}):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", VmSimWarning)
                vm_sim.simulate(games=5, seed=1, **options)
        except VmSimError as error:
            kinds = (InputError, ValueError, RunError, RuntimeError)
            raised.append([isinstance(error, kind) for kind in kinds])
    return raised


def main():
    """Writes in the current folder, and gives what it found."""
    Path("rules.toml").write_text(vm_sim.rules(None, set={"prices.card": 2}, players=3), "utf-8")
    enums = [Card, Crew, Secret, Ending, PathReading, EarthquakeReading, StormReading]
    enums += [ForfeitReading, MissReading, LauncherReading]
    starter = vm_sim.new_bot("starter.toml")
    return {
        "version": type(vm_sim.__version__).__name__,
        "numbers": [int(each) for each in (STOP, BUY_CARD, BUY_MEAT, BUY_LAUNCHER, SHIP)],
        "enums": {kind.__name__: {each.name: int(each) for each in kind} for kind in enums},
        "bots": dict.fromkeys(vm_sim.list_bots().bot, True),
        "parameters": dict(vm_sim.list_bots(bot=starter)[["parameter", "value"]].values.tolist()),
        "simulated": simulated(),
        "replay": vm_sim.replay(game=3, seed=1, rules="rules.toml").splitlines()[-1],
        "columns": each_command(),
        "errors": errors(),
    }
