"""`replay --html` and `run --replays`. The page itself is tried in tests/browser."""

import json
import re
from dataclasses import replace

import pandas as pd
import pytest

import vm_sim
from reports.output.replay import turning_points
from simulator.game.choices import is_launch
from strategies.builtin.expert.binding import Evaluator
from strategies.loading.entrants import description_of
from vm_sim.cli import vm_sim as command_line
from vm_sim.pipeline.lineup import load_bot

SMALL = {"games": 30, "seed": 1, "bots": "baseline", "players": 2, "workers": 1}
NO_THEFT = {"ending": "collect", "deck.steal_crew": 0, "deck.recruit": 0, "deck.storm": 0}


def frames_in(path):
    return json.loads(re.search(r'/json">(.*)</script>', path.read_text("utf-8"))[1])["steps"]


def deficit_in(number):
    """The most progress by which the winner trailed, from one turn's start to the next."""
    game = vm_sim.Game(game=number, seed=1, players=2, set=NO_THEFT)
    worst = [0, 0]
    while not game.over:
        held = [player.in_hand.bit_count() for player in game.view.players]
        if game.decision == "sail":
            worst = [max(worst[seat], max(held) - held[seat]) for seat in range(2)]
        game.play(game.ask("baseline"))
    return worst[game.winner]


def test_a_run_links_to_its_median_game_its_longest_and_its_greatest_comeback(tmp_path):
    options = SMALL | {"set": NO_THEFT, "out": tmp_path}
    vm_sim.simulate(**options | {"games": 7}, keep_games=True, charts=False)
    vm_sim.simulate(**options, resume=True, replays=True, expert=False)
    page = (tmp_path / "report.html").read_text("utf-8")
    linked = re.findall(r'href="replays/(\w+).html".*?game (\d+)', page)
    numbers = {name: int(number) for name, number in linked}
    turns = pd.read_parquet(tmp_path / "games").set_index("game")["turns"]
    assert numbers["longest"] == turns.idxmax()
    assert numbers["typical"] == (turns == turns.quantile(0.5, interpolation="lower")).idxmax()
    deficits = [deficit_in(number) for number in range(30)]
    assert numbers["comeback"] == deficits.index(max(deficits))
    for name, number in numbers.items():
        assert frames_in(tmp_path / "replays" / f"{name}.html")[-1]["turn"] == turns[number]


def test_report_keeps_the_replays_and_a_longer_run_does_not(tmp_path):
    options = SMALL | {"out": tmp_path, "charts": False}
    vm_sim.simulate(**options, replays=True, expert=False)
    assert "replays/typical.html" in vm_sim.report(tmp_path, charts=False).summary()
    vm_sim.simulate(**options | {"games": 60}, resume=True)
    assert not (tmp_path / "replays").exists()


def test_a_run_with_no_finished_game_says_why_it_has_no_replays(tmp_path):
    with pytest.warns(vm_sim.VmSimWarning, match="no game finished"):
        vm_sim.simulate(**SMALL, set={"limits.rounds": 1}, out=tmp_path, replays=True, charts=False)


def test_the_command_writes_a_page_and_never_replaces_a_file(tmp_path, capsys):
    path = tmp_path / "game.html"
    words = ["replay", "--seed", "1", "--game", "0", "--html", str(path), "--no-expert"]
    command_line.main([*words, "--set", "limits.rounds=2"], standalone_mode=False)
    assert capsys.readouterr().out == f"Replay: {path}\n"
    assert frames_in(path)[-1]["told"][-1] == "Unfinished: nobody has won after 8 turns."
    with pytest.raises(vm_sim.InputError, match="already exists"):
        command_line.main(words, standalone_mode=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"replays": True}, "replays needs out="), ({"expert": False}, "Add --replays")],
)
def test_options_that_cannot_work_are_refused(options, message):
    with pytest.raises(vm_sim.InputError, match=message):
        vm_sim.simulate(**SMALL, **options)


class Hoarder(vm_sim.Bot):
    """Plays as `baseline`, but never launches."""

    def prepare(self, view):
        choice = vm_sim.baseline_action(view)
        return vm_sim.STOP if is_launch(choice) else choice


def test_the_chances_are_the_experts_and_end_with_the_winner(tmp_path):
    vm_sim.replay(game=2, seed=1, bots="expert", html=tmp_path / "game.html")
    frames, game = frames_in(tmp_path / "game.html"), vm_sim.Game(game=2, seed=1, bots="expert")
    shown = {(frame["turn"], tuple(frame["chances"])) for frame in frames}
    while not game.over:
        if game.decision == "sail":
            assert (game.turns, tuple(round(each, 4) for each in game.win_chances())) in shown
        game.play(game.ask())
    assert frames[-1]["chances"] == [seat == game.winner for seat in range(4)]
    assert not any("advice" in frame for frame in frames)  # It agrees with itself.


def test_a_bot_that_will_not_launch_is_told_to(tmp_path):
    bots = [Hoarder, "baseline", "baseline", "baseline"]
    vm_sim.replay(game=2, seed=1, bots=bots, fixed_seats=True, html=tmp_path / "game.html")
    advice = [frame["advice"] for frame in frames_in(tmp_path / "game.html") if "advice" in frame]
    assert all(each["chances"][1] - each["chances"][0] > 0.0199 for each in advice)
    told = {(each["seat"], each["chosen"], each["better"].split()[0]) for each in advice}
    assert (0, "set sail", "launch") in told


def test_advice_is_measured_afresh_so_noise_in_picking_it_inflates_no_gap(tmp_path, monkeypatch):
    """Experts play, so no other choice is truly better, however good one is made to look."""
    values, flattered = Evaluator.values, []

    def flattering(self, view):
        true = values(self, view)
        if len(true) > 1 and view.turn < 8:
            flattered.append(sorted(true, key=true.get)[-2])
            true[flattered[-1]] += 0.2
        return true

    monkeypatch.setattr(Evaluator, "values", flattering)
    vm_sim.replay(game=2, seed=1, bots="expert", html=tmp_path / "game.html")
    assert len(flattered) >= 7
    assert not any("advice" in frame for frame in frames_in(tmp_path / "game.html"))


def test_a_bot_of_a_file_is_described_without_being_run(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text('import vm_sim\nclass Mine(vm_sim.Bot):\n    """Drifts.\n\n    More."""\n')
    bot = load_bot(path)
    assert description_of(replace(bot, source=f"raise SystemExit\n{bot.source}")) == "Drifts."
    assert description_of(load_bot(Hoarder)) == "Plays as `baseline`, but never launches."


def test_a_game_too_long_to_show_says_where_it_stops(tmp_path, monkeypatch):
    monkeypatch.setattr("reports.output.replay.MOST_FRAMES", 20)
    vm_sim.replay(game=0, seed=1, players=2, html=tmp_path / "game.html", expert=False)
    frames = frames_in(tmp_path / "game.html")
    assert len(frames) == 20
    assert frames[-1]["told"][-1] == "The page stops here, after 20 steps."


def test_the_page_says_who_sits_in_each_seat(tmp_path):
    table = {"players": 2, "ages": [6, 35], "dexterity": [0.5, 1], "set": {"limits.rounds": 1}}
    vm_sim.replay(game=1, seed=1, bots="baseline", html=tmp_path / "a.html", expert=False, **table)
    page = (tmp_path / "a.html").read_text("utf-8")  # In game 1 they have changed places.
    assert re.findall(r'(Aged .*?)"', page) == ["Aged 35.", "Aged 6. Hits 0.5 times as often."]
    assert page.count("The fixed yardstick") == 1  # where the bot is first named


def test_running_out_of_rounds_is_no_turning_point():
    chances = [[0.5, 0.5], [0.7, 0.3], [0.0, 0.0]]
    frames = [
        {"turn": 10 * at, "seat": 0, "changed": {}, "chances": each}
        for at, each in enumerate(chances)
    ]
    assert turning_points(frames, players=2) == [(1, 0, 0.5, 0.7, False)]
