"""How strong, honest and quick `expert` is: python benchmarks/expert.py [PART ...]

The parts are printed, prices, variants, editions, mechanisms, cards, sparse, chances and speed.
Nets are learned afresh, and measured on a seed that learning does not use.
"""

import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, reduce
from pathlib import Path
from unittest.mock import patch

import numpy as np

from reports.wording.experts import failure_of
from simulator.engine.chunks import get_ready, play_chunk
from simulator.records.arms import Arm, Entrant, lineup_arm, one_against
from simulator.records.tallies import Tallies, merge
from simulator.rules.building import load_rules
from simulator.rules.model import Rules
from simulator.running.threads import usable_cores
from strategies.builtin import BUILTINS, EXPERT
from strategies.builtin.expert.training import SelfPlayer
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin, from_class
from strategies.loading.trainer import Trainer
from vm_sim import BUY_CARD, BUY_MEAT, STOP, Bot, View, baseline_action, can

PROJECT = Path(__file__).parents[1]
SEED, GAMES, HEAT_GAMES = 2024, 10_000, 1_000
RIVALS = [name for name in BUILTINS if name != EXPERT]
EDITIONS = [
    *sorted(PROJECT.glob("tests/editions/*.toml")),
    PROJECT / "seeds/editions/fair-winds.toml",
]
SPARSE = {"board.size": 30, "islands.berrys": 2, "islands.cards": 2, "islands.kuro": 1}
PLANTED = {
    "cards.windfall.do": ["you gain 1 crew", "you gain 4 berrys"],
    "cards.treasure.do": ["you gain 8 berrys"],
    "cards.wreck.if": "berrys > 1",
    "cards.wreck.do": ["you lose 5 berrys", "you lose 2 meat"],
    "cards.mutiny.if": "crew > 0",
    "cards.mutiny.do": ["you lose 1 crew", "you lose 3 berrys"],
}


class NoMeat(Bot):
    """Baseline, but it never buys meat: every spare Berry goes on cards."""

    def prepare(self, view: View) -> int:
        action = baseline_action(view)
        if action == BUY_MEAT or action == STOP:  # noqa: SIM109
            return BUY_CARD if can(view, BUY_CARD) else STOP
        return action


def play(arm: Arm, games: int = GAMES, first: int = 0) -> Tallies:
    get_ready([arm], bind)
    chunks = [range(start, start + 500) for start in range(first, first + games, 500)]
    with ThreadPoolExecutor(usable_cores()) as threads:
        played = threads.map(lambda deals: play_chunk(arm, SEED, deals, bind).tallies, chunks)
        return reduce(merge, played)


@cache
def expert_for(rules: Rules) -> Entrant:
    expert = Trainer().seat(builtin(EXPERT), rules)
    if failure := failure_of(expert.net):
        print(f"  {failure}")
    return expert


def share(rules: Rules, rival: Entrant, games: int = GAMES, first: int = 0) -> float:
    tallies = play(one_against("lone", rules, expert_for(rules), rival), games, first)
    return tallies["bot_wins"][:, 0].sum() / games


def tell_share(title: str, rules: Rules, rival: Entrant, games: int = GAMES) -> None:
    rate = share(rules, rival, games)
    margin = 1.96 * (rate * (1 - rate) / games) ** 0.5
    against = f"against {rival.name}; fair is {1 / rules.players:.1%}"
    print(f"  {title:<36}{rate:.1%} ± {100 * margin:.1f} {against}", flush=True)


def printed() -> None:
    for rival, games in (("champion", 4 * GAMES), ("allrounder", GAMES), ("baseline", GAMES)):
        tell_share("printed rules", Rules(), builtin(rival), games)


def prices() -> None:
    cheap_cards = load_rules({"prices.card": 1, "start_meat": 2})
    for rival in (builtin("champion"), from_class(NoMeat)):
        tell_share("prices.card=1, start_meat=2", cheap_cards, rival)
    bought = play(lineup_arm("own", cheap_cards, [expert_for(cheap_cards)]), 500)
    print(f"  Four experts buy {bought['events.cards_bought'].sum() / 500:.0f} cards a game there.")
    dear_launcher = load_rules({"prices.launcher": 12, "prices.meat": 1})
    tell_share("prices.launcher=12, prices.meat=1", dear_launcher, builtin("champion"))


def tell_hardest_table(title: str, rules: Rules) -> None:
    """It is picked in heats, and measured on other deals."""
    hardest = min(map(builtin, RIVALS), key=lambda rival: share(rules, rival, HEAT_GAMES, GAMES))
    tell_share(title, rules, hardest)


def variants() -> None:
    changes = [("players", 2), ("players", 3), ("players", 6)]
    for key, value in [*changes, ("ending", "launch-together"), ("ending", "collect")]:
        tell_hardest_table(f"{key}={value}", load_rules({key: value}))


def editions() -> None:
    for path in EDITIONS:
        tell_hardest_table(path.name, load_rules(path))


def mechanisms() -> None:
    for path in sorted(PROJECT.glob("tests/mechanisms/*.toml")):
        tell_share(path.name, load_rules(path), builtin("allrounder"), GAMES // 5)


def cards() -> None:
    rules = load_rules(PLANTED)
    tallies = play(one_against("planted", rules, expert_for(rules), builtin("champion")))
    for card in ("treasure", "windfall", "wreck", "mutiny"):
        played, drawn = (tallies[f"cards.{card}.{fate}"][0] for fate in ("played", "drawn"))
        print(f"  It plays {played / drawn:.1%} of the copies of {card} that it draws.")


def sparse() -> None:
    rules = load_rules(SPARSE)
    tell_share("a sparse board", rules, builtin("champion"))
    for bot in (expert_for(rules), builtin("champion"), builtin("baseline")):
        tallies = play(lineup_arm("sparse", rules, [bot]), 2_000)
        at_sea = tallies["events.turns_at_sea"].sum() / tallies["events.spins"].sum()
        turns, unfinished = tallies["events.turns"].sum() / 2_000, tallies["unfinished"].sum()
        print(f"  {bot.name}: {at_sea:.1%} at sea, {turns:.0f} turns, {unfinished} unfinished")


def chances() -> None:
    tallies = play(replace(lineup_arm("own", Rules(), [expert_for(Rules())]), followed=True))
    given, promised, won = (tallies[f"chances.{name}"] for name in ("given", "promised", "won"))
    for tenth in np.flatnonzero(given.sum(axis=0)):
        cases, said = given[:, tenth].sum(), promised[:, tenth] / 1e6
        margin = 1.96 * (won[:, tenth] - said).std() * len(said) ** 0.5 / cases
        rates = f"said {said.sum() / cases:.1%}, won {won[:, tenth].sum() / cases:.1%}"
        print(f"  {cases:>10,} chances: {rates} ± {100 * margin:.1f}")
    called, led = (tallies[f"chances.{name}_at_half"].sum() / GAMES for name in ("called", "led"))
    print(f"  At half the game it picks the winner in {called:.1%}; progress, in {led / 60:.1%}.")


def yardstick_seconds() -> float:
    """T: the processor time that yardstick.c takes for 100,000 games."""
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder) / "yardstick", PROJECT / "benchmarks/yardstick.c"
        subprocess.run(["cc", "-O3", "-march=native", source, "-lm", "-o", program], check=True)
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.check_output([program, "200000"])
        return (resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before) / 2


def speed() -> None:
    arm, rules = lineup_arm("own", Rules(), [expert_for(Rules())]), load_rules({"prices.card": 2})
    get_ready([arm, *(lineup_arm(name, rules, [builtin(name)]) for name in RIVALS)], bind)
    SelfPlayer(rules)
    unit, began = yardstick_seconds(), time.process_time()
    play_chunk(arm, SEED, range(4_000), bind)
    rate = 4_000 / (time.process_time() - began)
    print(f"  T is {unit:.2f} s. Four experts: {rate:,.0f} games/s, {rate * unit / 1e5:.3f}×")
    began, worked = time.perf_counter(), time.process_time()
    Trainer(2).net_for(rules)
    took, worked = (time.perf_counter() - began) / unit, (time.process_time() - worked) / unit
    print(f"  Learning and exam, on two threads: {took:.1f} T, with {worked:.1f} T of work")


ALL = (printed, prices, variants, editions, mechanisms, cards, sparse, chances, speed)
PARTS = {part.__name__: part for part in ALL}

if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as nets,
        patch("strategies.loading.trainer.cache_root", lambda: Path(nets)),
    ):
        for name in sys.argv[1:] or PARTS:
            print(name, flush=True)
            PARTS[name]()
