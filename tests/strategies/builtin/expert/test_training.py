"""Learning works, and one set of rules gives one net. Full strength is for benchmarks/."""

from dataclasses import replace
from math import hypot, sqrt

import pytest

from simulator.basics.errors import InputError
from simulator.engine.chunks import play_chunk
from simulator.records.arms import lineup_arm, one_against
from simulator.records.nets import Exam, Score, net_from_text, net_to_text
from simulator.rules.building import load_rules
from strategies.builtin import EARLIER_EXPERT
from strategies.builtin.expert.training import Checkpoint, TrainingJob, train_batches
from strategies.loading import trainer
from strategies.loading.binding import bind
from strategies.loading.bot_files import from_toml_file
from strategies.loading.entrants import builtin
from strategies.loading.trainer import Trainer, shipped_net
from tests.released.format_2.observing import FILES

RULES = load_rules(
    {
        "spinner.faces": [2, 3, 5],
        "readings.earthquake": "places",
        "cards.swap.target": "chosen",
        "cards.swap.do": ["you steal 1 card", "you gain 2 cards"],
    }
)


@pytest.fixture(autouse=True)
def nets(tmp_path, monkeypatch):
    """A cache of its own for nets, while compiled code stays where it is."""
    monkeypatch.setattr(trainer, "cache_root", lambda: tmp_path)
    return tmp_path / "nets"


def forget(nets):
    for file in nets.iterdir():
        file.unlink()


def forbid_learning(monkeypatch):
    monkeypatch.setattr(trainer, "train_batches", lambda *_: pytest.fail("it learned again"))


@pytest.mark.parametrize(
    ("changes", "from_nothing"),
    [({}, True), ({"launch.falloff": 0, "prices.launcher": 12, "prices.meat": 1}, False)],
)
def test_learning_improves_play(changes, from_nothing):
    """Against three `baseline`s, on deals that it has not learned from."""
    games, rules = 1_000, load_rules(changes)
    job = TrainingJob(rules, None if from_nothing else shipped_net(), effort=0.6)
    state = Checkpoint.first(job)

    def share_won():
        expert = replace(builtin("expert"), net=job.net_of(state.games, state.weights))
        arm = one_against("test", rules, expert, builtin("baseline"))
        share = play_chunk(arm, 5, range(games), bind).tallies["bot_wins"][:, 0].sum() / games
        return share, sqrt(share * (1 - share) / games)

    before, error_before = share_won()
    for rounds in (1, 2, 3):
        list(train_batches(job, state, rounds, workers=1))
    after, error = share_won()
    assert after - before > 3 * hypot(error_before, error)
    assert after - 1 / rules.players > 3 * error


def test_it_makes_as_much_of_cheap_cards_as_the_earlier_expert_did():
    """That one won 51% against three `champion`s, by buying card after card."""
    games, rules = 2_000, load_rules({"prices.card": 1, "start_meat": 2})
    job = TrainingJob(rules, shipped_net(), effort=1)
    state = Checkpoint.first(job)
    for rounds in (1, 2, 3):
        list(train_batches(job, state, rounds, workers=1))
    expert = replace(builtin("expert"), net=job.net_of(state.games, state.weights))
    arm = one_against("test", rules, expert, builtin("champion"))
    assert play_chunk(arm, 5, range(games), bind).tallies["bot_wins"][:, 0].sum() > 0.51 * games


def test_it_learns_a_counter_that_wins_the_game():
    """Nothing says which of two counters is the gold, so without learning it is a toss-up."""
    rules = {"ending": "own", "counters.gold.max": 9, "counters.tin.max": 9}
    rules |= {"options.tin.do": "you gain 1 tin", "options.gold.do": "you gain 1 gold"}
    rules |= {"house.mine.when": "turn start", "house.mine.do": "you choose tin or gold"}
    rules |= {"house.end.when": "turn end", "house.end.if": "gold > 3", "house.end.do": "you win"}
    rules = load_rules(rules)
    expert = replace(builtin("expert"), net=Trainer(1).train(rules, 0.1, False))
    tallies = play_chunk(lineup_arm("test", rules, [expert]), 5, range(100), bind).tallies
    gold, tin = (tallies[f"events.picks_of_option_{name}"].sum() for name in ("gold", "tin"))
    assert gold > 4 * tin


@pytest.mark.parametrize(
    ("leads", "rounds"), [([0], 1), ([3, 2, 0], 3), ([3, -2], 1), ([9, 0], 3), ([3] * 5, 5)]
)
def test_it_learns_until_a_round_brings_no_gain(leads, rounds, monkeypatch):
    """A round that did harm is undone, and a large first gain earns two more."""
    monkeypatch.setattr(trainer._TestGames, "lead_over", lambda *_: leads.pop(0))
    net = Trainer(1).net_for(load_rules({"prices.card": 2}))
    assert (len(net.curve) - 1, net.curve[-1][0], leads) == (rounds, net.games, [])


def test_a_run_of_the_earlier_expert_is_never_given_todays():
    saved = replace(from_toml_file(FILES / "master.toml"), source_hash=EARLIER_EXPERT)
    resumed = Trainer(1, stored=lambda: [saved])
    assert resumed.seat(saved, load_rules(None)) == saved
    with pytest.raises(InputError, match=r"earlier expert, .* yet to learn .* spinner\.faces"):
        resumed.seat(builtin("expert"), RULES)


def test_the_net_is_the_same_on_any_threads_and_from_the_cache(nets, monkeypatch):
    alone = Trainer(1).net_for(RULES)
    assert alone.weights != shipped_net().weights and alone.games > 0
    forget(nets)
    assert Trainer(3).net_for(RULES) == alone == net_from_text(net_to_text(alone))
    forbid_learning(monkeypatch)
    assert Trainer(2).net_for(RULES) == alone


def test_learning_that_is_cut_off_goes_on_to_the_same_net(nets, monkeypatch):
    whole, shares = Trainer(1).net_for(RULES), []
    forget(nets)
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", -1)

    def stop_half_way(_, done):
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Trainer(1, stop_half_way).net_for(RULES)
    assert Trainer(2, lambda _, done: shares.append(done)).net_for(RULES) == whole
    assert shares[0] > 0.5


def test_a_damaged_cache_costs_only_time(nets):
    net = Trainer(1).net_for(RULES)
    (file,) = nets.iterdir()
    file.write_text(file.read_text().replace('"weights": "', '"weights": "AAAA'))
    file.with_suffix(".npz").write_bytes(b"PK\x03\x04 half a file")
    assert Trainer(1).net_for(RULES) == net


def test_names_and_the_clock_need_no_learning(monkeypatch):
    forbid_learning(monkeypatch)
    renamed = {"edition": "Mine", "cards.storm.name": "Tempête", "clock.turn": 3}
    assert Trainer().net_for(load_rules(renamed | {"seconds_per_turn": 9})) == shipped_net()


def test_longer_learning_never_stands_in_for_the_usual():
    usual, longer = Trainer(1).net_for(RULES), Trainer(1).train(RULES, 0.04, False)
    assert longer.games > usual.games
    assert (
        Trainer(1, stored=lambda: [replace(builtin("expert"), net=longer)]).net_for(RULES) == usual
    )
    assert Trainer(1).net_for(RULES, longer) == longer


def test_a_bad_effort_is_refused(monkeypatch):
    monkeypatch.setenv("VM_SIM_EXPERT_EFFORT", "0")
    with pytest.raises(InputError, match="VM_SIM_EXPERT_EFFORT is a multiple"):
        Trainer().net_for(RULES)


@pytest.mark.parametrize(
    "changes",
    [
        {"wheel.flag": 0, "deck.recruit": 0},  # Nobody can win.
        {"limits.rounds": 1, "time_up": "leader"},
        {"ending": "collect", "house.all.when": "game start", "house.all.do": ["you gain 12 crew"]},
    ],
)
def test_it_gets_through_games_that_teach_nothing(changes):
    assert Trainer(1).net_for(load_rules(changes)).exam.games > 0


def test_an_exam_is_failed_only_by_a_clear_shortfall():
    """A fair share of 3,000 games is 750, with a standard error of 23.7."""
    exam = Exam(4, "champion", Score(704, 3_000, 3_000), "baseline", 400, 0, 0)
    assert not exam.failed and not replace(exam, unfinished=3).failed
    assert replace(exam, score=Score(703, 3_000, 3_000)).is_weaker
    assert replace(exam, unfinished=20).stalls
    assert not replace(exam, unfinished=400, finisher_unfinished=400).failed
