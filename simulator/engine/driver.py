"""The compiled loop that plays a pass of games. It can stop at any decision, and go on later."""

from simulator.basics.structs import copy_into
from simulator.engine.recording import record_game, record_turn, start_history
from simulator.engine.workspace import BY_LOT, Status, Workspace
from simulator.game.setup import set_up
from simulator.game.state import Phase
from simulator.game.turn import NO_CHOICE, apply, is_legal
from simulator.native import call_bot, compiled_apart
from simulator.rules.limits import MAX_PLAYERS
from simulator.rules.luck import Purpose, any_member, derive, start_stream


def drive(workspace: Workspace) -> int:
    game, table = workspace.game, workspace.game.table
    while True:
        if game.phase == Phase.OVER:
            if workspace.played == workspace.wanted:
                return Status.DONE
            start_game(workspace)
            choice = NO_CHOICE
        else:
            if game.effort >= workspace.allowance:
                return Status.PAUSED
            chair = workspace.chairs[table.seat]
            function = chair.functions[table.decision]
            if function > BY_LOT:
                choice = call_bot(function, chair.memory, table)
            elif function == BY_LOT:
                choice = any_member(game.seats[table.seat].whim, table.choices)
            elif workspace.answered:
                choice, workspace.answered = workspace.choice, False
            else:
                return Status.ASKING
            workspace.choice = choice
            if not is_legal(table, choice):
                return Status.FAULT
            game.effort += 1
        apply(game, choice)
        # Nothing changes hands between the end of a turn and the next decision.
        while workspace.history.turns < table.turn - 1:
            record_turn(workspace)
        if game.phase == Phase.OVER:
            record_game(workspace)
            workspace.played += 1


@compiled_apart
def start_game(workspace: Workspace) -> None:
    game, outcome = workspace.game, workspace.outcomes[workspace.played]
    deal_key = derive(workspace.seed, outcome.deal)
    for seat in range(len(game.table.players)):
        entrant = outcome.entrants[seat]
        contender, chair = workspace.contenders[entrant], workspace.chairs[seat]
        copy_into(chair.functions, contender.functions)
        for word in range(contender.memory_words):
            chair.memory.words[word] = contender.memory.words[word]
        start_stream(chair.memory.luck, deal_key, Purpose.BOT, entrant * MAX_PLAYERS + seat)
        game.seats[seat].forbidden = contender.forbidden
        game.seats[seat].blank_cards = contender.blank_cards
    workspace.allowance -= game.effort
    game.effort = 0
    set_up(game, deal_key)
    start_history(workspace)
