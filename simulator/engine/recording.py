"""Records a game as it goes, and adds it to the totals when it is over. Compiled."""

from simulator.basics.structs import clear
from simulator.engine.workspace import History, Holdings, Outcome, Workspace
from simulator.game.crew import obtained, progress
from simulator.game.events import EVENTS, FATES, Fate
from simulator.game.state import View
from simulator.native import compiled, compiled_apart
from simulator.native.bits import count, has, only, only_if
from simulator.records.tallies import KEPT_ROUNDS
from simulator.rules.pieces import CARD_KINDS, NOBODY


@compiled
def leading_seats(table: View) -> int:
    """The seats with the most progress."""
    leaders, most = 0, 0
    for seat in range(len(table.players)):
        steps = progress(table.players[seat])
        leaders = leaders * (steps <= most) | only_if(seat, steps >= most)
        most = max(most, steps)
    return leaders


@compiled
def start_history(workspace: Workspace) -> None:
    history = workspace.history
    history.turns = history.seat = history.rounds = history.sole_leader = history.lead_changes = 0
    history.leaders = history.leaders_by_turn[0] = leading_seats(workspace.game.table)
    clear(history.holdings[KEPT_ROUNDS])


@compiled
def record_turn(workspace: Workspace) -> None:
    table, history = workspace.game.table, workspace.history
    pawn = table.players[history.seat]
    workspace.totals.visits[pawn.y][pawn.x] += 1
    if workspace.game.crew_moved:
        workspace.game.crew_moved = False
        record_leaders(history, leading_seats(table))
    history.turns += 1
    history.leaders_by_turn[history.turns] = history.leaders
    history.seat += 1
    if history.seat == len(table.players):
        history.seat = 0
        record_round(workspace)


@compiled
def record_leaders(history: History, leaders: int) -> None:
    sole = leaders if count(leaders) == 1 else history.sole_leader
    history.lead_changes += (sole != history.sole_leader) & (history.sole_leader != 0)
    history.leaders, history.sole_leader = leaders, sole


@compiled
def record_round(workspace: Workspace) -> None:
    table, history = workspace.game.table, workspace.history
    row, in_tail = history.holdings[min(history.rounds, KEPT_ROUNDS)], history.rounds >= KEPT_ROUNDS
    for seat in range(len(table.players)):
        player, held = table.players[seat], row[seat]
        held.berrys = player.berrys + (held.berrys if in_tail else 0)
        held.meat = player.meat + (held.meat if in_tail else 0)
        held.cards = player.hand_size + (held.cards if in_tail else 0)
        held.crew = count(obtained(player)) + (held.crew if in_tail else 0)
    history.rounds += 1


@compiled_apart
def record_game(workspace: Workspace) -> None:
    game, table, outcome = (
        workspace.game,
        workspace.game.table,
        workspace.outcomes[workspace.played],
    )
    workspace.totals.visits[table.mover.y][table.mover.x] += 1
    outcome.winner, outcome.turns = game.winner, table.turn
    for event in range(EVENTS):
        workspace.totals.events[outcome.batch][event] += game.counts[event]
    for seat in range(len(table.players)):
        player, held = table.players[seat], outcome.holdings[seat]
        held.berrys, held.meat, held.cards = player.berrys, player.meat, player.hand_size
        held.crew_in_hand, held.crew_aboard = count(player.in_hand), count(player.aboard)
        held.launcher = player.launcher
        record_cards(workspace, seat, outcome.entrants[seat])
    if game.winner != NOBODY:
        outcome.winner_age_rank = table.players[game.winner].age_rank
        record_race(workspace, outcome)
        record_rounds(workspace)


@compiled
def record_cards(workspace: Workspace, seat: int, entrant: int) -> None:
    game, totals = workspace.game, workspace.totals.cards[entrant]
    for card in range(CARD_KINDS):
        for fate in range(FATES):
            totals.fates[fate][card] += game.card_counts[seat][fate][card]
        drew = game.card_counts[seat][Fate.DRAWN][card] > 0
        totals.held[card] += game.seats[seat].hand[card]
        totals.drawers[card] += drew
        totals.drawer_wins[card] += drew & (seat == game.winner)


@compiled
def record_race(workspace: Workspace, outcome: Outcome) -> None:
    history = workspace.history
    at_half = history.leaders_by_turn[outcome.turns // 2]
    outcome.comeback = not has(at_half, outcome.winner)
    outcome.behind_at_half = len(workspace.game.table.players) - count(at_half)
    record_leaders(history, only(outcome.winner))  # To win is to take the lead.
    outcome.lead_changes = history.lead_changes


@compiled
def record_rounds(workspace: Workspace) -> None:
    history, totals, winner = workspace.history, workspace.totals, workspace.game.winner
    players = len(workspace.game.table.players)
    for done in range(history.rounds):
        row, leaders = min(done, KEPT_ROUNDS), history.leaders_by_turn[(done + 1) * players]
        totals.games[row] += 1
        totals.led[row] += count(leaders) == 1
        totals.leader_wins[row] += leaders == only(winner)
    for row in range(min(history.rounds, KEPT_ROUNDS + 1)):
        add_holdings(totals.winners[row], history.holdings[row][winner])
        for seat in range(players):
            add_holdings(totals.everyone[row], history.holdings[row][seat])


@compiled
def add_holdings(total: Holdings, held: Holdings) -> None:
    total.berrys += held.berrys
    total.meat += held.meat
    total.cards += held.cards
    total.crew += held.crew
