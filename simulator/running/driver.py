"""The compiled loop that plays a pass of games. It can stop at any decision, and go on later."""

from simulator.compiling import call_bot, compiled_apart
from simulator.game.luck import Purpose, any_member, derive, start_stream
from simulator.game.setup import set_up
from simulator.game.state import Phase
from simulator.game.turn import NO_CHOICE, apply, is_legal
from simulator.rules.limits import MAX_PLAYERS
from simulator.running.bench import BY_LOT, Bench, Status
from simulator.running.scoring import record_turn, score_game, start_history
from simulator.structs import copy_into


def drive(bench: Bench) -> int:
    game, table = bench.game, bench.game.table
    while True:
        if game.phase == Phase.OVER:
            if bench.played == bench.wanted:
                return Status.DONE
            start_game(bench)
            choice = NO_CHOICE
        else:
            if game.effort >= bench.allowance:
                return Status.PAUSED
            chair = bench.chairs[table.seat]
            function = chair.functions[table.decision]
            if function > BY_LOT:
                choice = call_bot(function, chair.memory, table)
            elif function == BY_LOT:
                choice = any_member(game.seats[table.seat].whim, table.choices)
            elif bench.answered:
                choice, bench.answered = bench.choice, False
            else:
                return Status.ASKING
            bench.choice = choice
            if not is_legal(table, choice):
                return Status.FAULT
            game.effort += 1
        apply(game, choice)
        # Nothing changes hands between the end of a turn and the next decision.
        while bench.history.turns < table.turn - 1:
            record_turn(bench)
        if game.phase == Phase.OVER:
            score_game(bench)
            bench.played += 1


@compiled_apart
def start_game(bench: Bench) -> None:
    game, outcome = bench.game, bench.outcomes[bench.played]
    deal_key = derive(bench.seed, outcome.deal)
    for seat in range(len(game.table.players)):
        entrant = outcome.entrants[seat]
        contender, chair = bench.contenders[entrant], bench.chairs[seat]
        copy_into(chair.functions, contender.functions)
        for word in range(contender.memory_words):
            chair.memory.words[word] = contender.memory.words[word]
        start_stream(chair.memory.luck, deal_key, Purpose.BOT, entrant * MAX_PLAYERS + seat)
        game.seats[seat].forbidden = contender.forbidden
        game.seats[seat].blank_cards = contender.blank_cards
    bench.allowance -= game.effort
    game.effort = 0
    set_up(game, deal_key)
    start_history(bench)
