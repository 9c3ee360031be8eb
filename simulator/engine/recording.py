"""Records a game as it goes, and adds it to the totals when it is over. Compiled."""

from simulator.basics.structs import add_into, clear, copy_into
from simulator.engine.gains import follow_gains
from simulator.engine.workspace import BatchSums, History, Outcome, Workspace
from simulator.game.conditions import obtained, progress
from simulator.game.events import NEVER, PROFILED, SETBACKS, Event, Fate
from simulator.game.state import View
from simulator.game.turn import clock_seconds, next_seat
from simulator.native import compiled, compiled_apart
from simulator.native.bits import all_below, count, first, has, members, only, only_if
from simulator.records.tallies import KEPT_ROUNDS, SIXTIETHS, TENTHS
from simulator.rules.goods import FIRST_COUNTER
from simulator.rules.model import Ending
from simulator.rules.pieces import LARGEST_RESULT, MAX_AMOUNT, MAX_PLAYERS, NOBODY

SHARE_OF_A_LEAD = (0, *(SIXTIETHS // leaders for leaders in range(1, MAX_PLAYERS + 1)))


@compiled
def leading_seats(history: History, table: View) -> int:
    """The seats with the most progress."""
    leaders, most = 0, -LARGEST_RESULT
    for seat in range(len(table.players)):
        steps = history.progress[seat]
        leaders = leaders * (steps <= most) | only_if(seat, steps >= most)
        most = max(most, steps)
    return leaders


@compiled
def start_history(workspace: Workspace) -> None:
    history, table = workspace.history, workspace.game.table
    workspace.game.progress_moved = all_below(len(table.players))
    record_progress(workspace)
    history.leaders = history.leaders_by_turn[0] = leading_seats(history, table)
    history.rounds = history.sole_leader = history.lead_changes = 0
    clear(history.feel)
    clear(history.deficits)
    clear(history.tail)


@compiled
def record_between_turns(workspace: Workspace) -> None:
    """Before each turn, the first one too."""
    game, table, history = workspace.game, workspace.game.table, workspace.history
    if game.progress_moved:
        record_progress(workspace)
        record_leaders(history, leading_seats(history, table))
        record_deficits(history, table)
        game.progress_moved = table.packed.unwatched_seats
    history.leaders_by_turn[table.turn] = history.leaders
    if table.turn:
        record_turn(workspace)
        if next_seat(table) == 0:
            record_round(workspace)
    before_turn(history, table, next_seat(table))
    if workspace.counts_gains:
        follow_gains(workspace, False)


@compiled
def record_turn(workspace: Workspace) -> None:
    table = workspace.game.table
    after_turn(workspace.history, table, table.active)
    workspace.totals.visits[table.mover.y][table.mover.x] += 1


@compiled
def record_progress(workspace: Workspace) -> None:
    for seat in members(workspace.game.progress_moved, 0):
        workspace.history.progress[seat] = progress(workspace.game.table, seat)


@compiled
def record_leaders(history: History, leaders: int) -> None:
    sole = leaders if count(leaders) == 1 else history.sole_leader
    history.lead_changes += (sole != history.sole_leader) & (history.sole_leader != 0)
    history.leaders, history.sole_leader = leaders, sole


@compiled
def record_deficits(history: History, table: View) -> None:
    most = history.progress[first(history.leaders)]
    for seat in range(len(table.players)):
        history.deficits[seat] = max(history.deficits[seat], most - history.progress[seat])


@compiled
def record_round(workspace: Workspace) -> None:
    table, history = workspace.game.table, workspace.history
    for seat in range(len(table.players)):
        player, held = table.players[seat], history.holdings[min(history.rounds, KEPT_ROUNDS)][seat]
        held.berrys, held.meat = player.berrys, player.meat
        held.cards, held.crew = player.hand_size, count(obtained(player))
    if history.rounds >= KEPT_ROUNDS:
        for seat in range(len(table.players)):
            add_into(history.tail[seat], history.holdings[KEPT_ROUNDS][seat])
    history.rounds += 1


@compiled_apart
def record_game(workspace: Workspace) -> None:
    game, table = workspace.game, workspace.game.table
    outcome = workspace.outcomes[workspace.played]
    sums = workspace.totals.batches[outcome.batch]
    record_progress(workspace)
    if table.turn:
        record_turn(workspace)
    outcome.winner, outcome.turns, outcome.seconds = game.winner, table.turn, 0.0
    for activity, seconds in enumerate(clock_seconds(game)):
        outcome.seconds += seconds
        sums.time[activity] += int(1000 * seconds + 0.5) * (game.winner != NOBODY)
    sums.games += 1
    if workspace.counts_gains:
        follow_gains(workspace, True)
    for event in range(table.packed.event_count):
        workspace.totals.events[outcome.batch][event] += game.counts[event]
    for seat in range(len(table.players)):
        player, held = table.players[seat], outcome.holdings[seat]
        held.berrys, held.meat, held.cards = player.berrys, player.meat, player.hand_size
        held.crew_in_hand, held.crew_aboard = count(player.in_hand), count(player.aboard)
        held.launcher, outcome.roles[seat] = player.launcher, player.role
        sums.berrys_left += player.berrys
        sums.meat_left += player.meat
        for counter in range(table.packed.counter_count):
            outcome.counters[seat][counter] = player.goods[FIRST_COUNTER + counter]
            if seat == 0 or not table.packed.goods[FIRST_COUNTER + counter].is_shared:
                sums.counters_left[counter] += player.goods[FIRST_COUNTER + counter]
        for milestone in range(len(sums.first_turns)):
            turn = game.first_turns[seat][milestone]
            sums.first_players[milestone] += turn != NEVER
            sums.first_turns[milestone] += turn * (turn != NEVER)
        record_feel(workspace, outcome, seat)
        record_entrant(workspace, outcome, seat)
        record_cards(workspace, seat, outcome.entrants[seat])
    if game.winner == NOBODY:
        sums.unfinished += 1
    else:
        sums.turns += table.turn
        sums.turns_squared += table.turn * table.turn
        sums.seat_wins[game.winner] += 1
        sums.age_wins[table.players[game.winner].age_rank - 1] += 1
        record_race(workspace, outcome, sums)
        record_rounds(workspace)


@compiled
def record_entrant(workspace: Workspace, outcome: Outcome, seat: int) -> None:
    entrant, is_first = outcome.entrants[seat], True
    for earlier in range(seat):
        is_first &= outcome.entrants[earlier] != entrant
    sums = workspace.totals.entrants[entrant][outcome.batch]
    sums.bot_seats += 1
    sums.bot_games += is_first
    sums.bot_wins += seat == outcome.winner
    for place, event in enumerate(PROFILED):
        sums.bot_events[place] += workspace.game.seat_counts[seat][event]


@compiled
def record_cards(workspace: Workspace, seat: int, entrant: int) -> None:
    game = workspace.game
    for card in range(len(game.table.hand)):
        totals, fates = workspace.totals.cards[entrant][card], game.card_counts[card][seat]
        add_into(totals.fates, fates)
        drew = fates[Fate.DRAWN] > 0
        totals.held += game.seats[seat].hand[card]
        totals.drawers += drew
        totals.drawer_wins += drew & (seat == game.winner)


@compiled
def record_race(workspace: Workspace, outcome: Outcome, sums: BatchSums) -> None:
    history = workspace.history
    at_half = history.leaders_by_turn[outcome.turns // 2]
    for tenth in range(TENTHS):
        leaders = history.leaders_by_turn[outcome.turns * tenth // TENTHS]
        sums.arc[tenth] += has(leaders, outcome.winner) * SHARE_OF_A_LEAD[count(leaders)]
    sums.comebacks += not has(at_half, outcome.winner)
    sums.behind_at_half += len(workspace.game.table.players) - count(at_half)
    record_leaders(history, only(outcome.winner))  # To win is to take the lead.
    sums.lead_changes += history.lead_changes
    outcome.deficit = min(history.deficits[outcome.winner], MAX_AMOUNT)  # Each has a tally.


@compiled
def record_rounds(workspace: Workspace) -> None:
    history, totals, winner = workspace.history, workspace.totals, workspace.game.winner
    players = len(workspace.game.table.players)
    for done in range(history.rounds):
        row, leaders = min(done, KEPT_ROUNDS), history.leaders_by_turn[(done + 1) * players]
        totals.games[row] += 1
        totals.led[row] += count(leaders) == 1
        totals.leader_wins[row] += leaders == only(winner)
    copy_into(history.holdings[KEPT_ROUNDS], history.tail)
    for row in range(min(history.rounds, KEPT_ROUNDS + 1)):
        add_into(totals.winners[row], history.holdings[row][winner])
        for seat in range(players):
            add_into(totals.everyone[row], history.holdings[row][seat])


DROUGHT = 5  # dry turns of one player in a row


@compiled
def before_turn(history: History, table: View, seat: int) -> None:
    feel, mover = history.feel, table.players[seat]
    feel.berrys, feel.meat, feel.cards = mover.berrys, mover.meat, mover.hand_size
    feel.launcher, feel.progress = mover.launcher, history.progress[seat]
    feel.hobbled[seat] += mover.storm | mover.current


@compiled
def after_turn(history: History, table: View, seat: int) -> None:
    feel, mover = history.feel, table.players[seat]
    dry = (mover.berrys <= feel.berrys) & (mover.meat <= feel.meat)
    dry &= (mover.hand_size <= feel.cards) & (history.progress[seat] <= feel.progress)
    dry &= feel.launcher | (not mover.launcher)
    in_a_row = feel.dry_in_a_row[seat] = (feel.dry_in_a_row[seat] + 1) * dry
    feel.dry_turns[seat] += dry
    feel.in_drought |= only_if(seat, in_a_row >= DROUGHT)


@compiled
def record_feel(workspace: Workspace, outcome: Outcome, seat: int) -> None:
    game, feel, player = workspace.game, workspace.history.feel, workspace.game.table.players[seat]
    sums, seats = workspace.totals.batches[outcome.batch], len(game.table.players)
    setbacks, in_drought = 0, has(feel.in_drought, seat)
    for event in SETBACKS:
        setbacks += game.seat_counts[seat][event]
    shut_out = (player.in_hand if game.table.rules.ending == Ending.COLLECT else player.aboard) == 0
    sums.dry_turns += feel.dry_turns[seat]
    sums.hobbled += feel.hobbled[seat]
    sums.droughts += in_drought
    sums.setbacks += setbacks
    sums.shut_out += shut_out
    # A tournament may have more people than a table has seats, but it keeps no such tally.
    own = workspace.totals.players[outcome.batch][outcome.persons[seat] % MAX_PLAYERS]
    own.games += 1
    own.turns += (outcome.turns + seats - 1 - seat) // seats
    own.dry_turns += feel.dry_turns[seat]
    own.hobbled += feel.hobbled[seat]
    own.droughts += in_drought
    own.setbacks += setbacks
    own.shut_out += shut_out
    own.attacks_suffered += game.attacks_suffered[seat]
    own.tokens_stolen += game.seat_counts[seat][Event.TOKENS_STOLEN]
