"""The compiled driver's tallies, against the same games followed by hand."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from simulator.engine.chunks import Stopped, play_chunk
from simulator.engine.workspace import PASS_GAMES
from simulator.game.events import FIRST_EDITION_EVENT, Event
from simulator.records.arms import Handicap, lineup_arm, one_against
from simulator.records.tallies import BATCHES, KEPT_ROUNDS, merge
from simulator.rules.building import load_rules
from simulator.rules.pieces import Card
from strategies.loading.binding import bind
from strategies.loading.entrants import builtin
from tests.plain_games import plain_game, replay_game, scene_of

SEED = 5
SLOW = {"players": 2, "launch.chance": 0.04, "launch.floor": 0.04, "limits.rounds": 260}


def arm_of(bots, changes=None):
    return lineup_arm("test", load_rules(changes), [builtin(name) for name in bots])


def tallies_of(arm, deals):
    return play_chunk(arm, SEED, deals, bind).tallies


def follow(arm, number):
    """The scene at the end, and each player's cell and holdings after each earlier turn."""
    game = plain_game(arm, SEED, number)
    scene, after = scene_of(game), []

    def catch_up():
        while len(after) < scene.view.turn:
            after.append(
                [
                    {
                        "cell": scene.cell(seat),
                        "berrys": player.berrys,
                        "meat": player.meat,
                        "cards": player.hand_size,
                        "crew": len(scene.in_hand(seat) | scene.aboard(seat)),
                        "progress": len(scene.in_hand(seat)) + 2 * len(scene.aboard(seat)),
                    }
                    for seat, player in enumerate(scene.players)
                ]
            )

    catch_up()
    for _ in game.play_out():
        catch_up()
    return scene, after


def leaders_of(players):
    most = max(player["progress"] for player in players)
    return [seat for seat, player in enumerate(players) if player["progress"] == most]


def count_by_hand(arm, games):
    found, players = Counter(), arm.rules.players
    for number in range(games):
        scene, after = follow(arm, number)
        turns, winner, seating = scene.view.turn, scene.winner, arm.seating_of(number)
        found["unfinished", ()] += winner is None
        found["berrys_left", ()] += sum(scene.each("berrys"))
        for event in list(Event)[:FIRST_EDITION_EVENT]:
            found[f"events.{event.key}", ()] += scene.counted(event)
        for turn in range(1, turns):
            found["visits", after[turn][(turn - 1) % players]["cell"][::-1]] += 1
        found["visits", scene.cell((turns - 1) % players)[::-1]] += 1
        for seat, entrant in enumerate(seating):
            found["bot_seats", entrant] += 1
            found["cards.mirror.held", entrant] += scene.hand(seat).count(Card.MIRROR)
        for entrant in set(seating):
            found["bot_games", entrant] += 1
        if winner is None:
            continue
        found["lengths", turns] += 1
        found["seat_wins", winner] += 1
        found["bot_wins", seating[winner]] += 1
        found["age_wins", scene.players[winner].age_rank - 1] += 1
        at_half = leaders_of(after[turns // 2])
        found["comebacks", ()] += winner not in at_half
        found["behind_at_half", ()] += players - len(at_half)
        sole = [each[0] for each in map(leaders_of, after) if len(each) == 1] + [winner]
        found["lead_changes", ()] += np.count_nonzero(np.diff(sole))
        for done, held in enumerate(after[players::players]):
            row = min(done, KEPT_ROUNDS)
            found["rounds.games", row] += 1
            found["rounds.led", row] += len(leaders_of(held)) == 1
            found["rounds.leader_wins", row] += leaders_of(held) == [winner]
            for seat, player in enumerate(held):
                side = "winners" if seat == winner else "losers"
                for name in ("berrys", "meat", "cards", "crew"):
                    found[f"rounds.{side}.{name}", row] += player[name]
    return found


@pytest.mark.parametrize(
    ("bots", "changes", "games"),
    [
        (["baseline", "gambler", "baseline", "child"], {}, 24),
        (["baseline"], {"ending": "collect", "players": 6, "readings.storm": "turn"}, 20),
        (["baseline"], SLOW, 14),
    ],
)
def test_tallies_equal_a_count_by_hand(bots, changes, games):
    arm = arm_of(bots, changes)
    tallies, expected = tallies_of(arm, range(games)), count_by_hand(arm, games)
    if changes is SLOW:
        assert expected["rounds.games", KEPT_ROUNDS] > 0 < expected["unfinished", ()]
    for name in {name for name, _ in expected}:
        tally = tallies[name]
        if not name.startswith(("rounds.", "cards.", "visits")):
            tally = tally.sum(axis=0)
        by_hand = np.zeros_like(tally)
        for (other, place), amount in expected.items():
            if other == name:
                by_hand[place] = amount
        assert np.array_equal(tally, by_hand), name


def test_tallies_do_not_depend_on_how_the_deals_are_cut():
    arm = arm_of(["gunner", "random", "champion"], {"players": 3, "ending": "collect"})
    whole = tallies_of(arm, range(PASS_GAMES + 99))
    parts = merge(tallies_of(arm, range(4_999, PASS_GAMES + 99)), tallies_of(arm, range(4_999)))
    assert whole.keys() == parts.keys()
    assert all(np.array_equal(whole[name], parts[name]) for name in whole)
    assert np.ptp(whole["games"]) == 1 and len(whole["games"]) == BATCHES


def test_totals_too_large_for_int64_stay_exact():
    total = {"turns_squared": np.array([1 << 45])}
    for _ in range(30):
        total = merge(total, total)
    assert total["turns_squared"][0] == 1 << 75


def test_a_replay_is_the_game_of_the_run():
    arm = arm_of(["child", "champion", "sniper", "random"])
    rows = play_chunk(arm, SEED, range(PASS_GAMES + 1), bind, keep_games=True).games
    for game in (0, 7, PASS_GAMES):
        last = list(replay_game(arm, SEED, game, bind))[-1]
        assert f"Seat {rows['winner_seat'][game]} " in last
        assert f" {rows['turns'][game]} turns" in last


def test_a_chunk_stops_in_the_middle_of_a_game():
    endless = {"launch.per_turn": 0, "limits.rounds": 10_000}
    answers = iter([False, True])
    with pytest.raises(Stopped):
        play_chunk(arm_of(["baseline"], endless), SEED, range(1), bind, False, answers.__next__)


def handicapped(handicap):
    baseline = builtin("baseline")
    arm = one_against("test", load_rules(None), baseline.handicapped("lone", handicap), baseline)
    return arm, tallies_of(arm, range(3_000))


def test_a_blank_card_is_drawn_and_never_played_or_held():
    _, tallies = handicapped(Handicap(blank_cards=("voucher",)))
    assert tallies["cards.voucher.drawn"][0] > 0 < tallies["cards.voucher.played"][1]
    assert tallies["cards.voucher.played"][0] == tallies["cards.voucher.held"][0] == 0


def test_forbidden_actions_are_never_taken():
    arm, tallies = handicapped(Handicap(forbidden=("attack", "buy_card")))
    assert tallies["cards.storm.played"][0] == 0 < tallies["cards.storm.played"][1]
    transcript = "\n".join(replay_game(arm, SEED, 0, bind))
    assert "Seat 1 buys a card" not in transcript and "buys a card" in transcript


def test_guessing_by_lot_wins_a_third_of_the_fights():
    lot = replace(builtin("baseline"), handicap=Handicap(at_random=("guess",)))
    tallies = tallies_of(lineup_arm("test", load_rules(None), [lot]), range(3_000))
    fights, won = (tallies[f"events.{name}"].sum() for name in ("fights", "fights_won"))
    assert won / fights == pytest.approx(1 / 3, abs=4 * (2 / 9 / fights) ** 0.5)


def test_each_tally_is_the_same_when_it_is_the_only_one_kept():
    arm = arm_of(["baseline", "random", "raider", "child"])
    for name, tally in tallies_of(arm, range(20)).items():
        alone = tallies_of(replace(arm, keep=frozenset([name])), range(20))
        assert np.array_equal(alone[name], tally), name
