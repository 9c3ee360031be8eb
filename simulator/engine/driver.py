"""The compiled loop that plays a pass of games. It can stop at any decision, and go on later."""

from simulator.basics.structs import copy_into
from simulator.engine.recording import record_between_turns, record_game, start_history
from simulator.engine.workspace import AT_RANDOM, Status, Workspace
from simulator.game import turn
from simulator.game.choices import Decision
from simulator.game.effects import run_effects
from simulator.game.legal import any_choice, is_legal
from simulator.game.setup import set_up
from simulator.game.state import Phase
from simulator.native import call_bot, compiled, compiled_apart
from simulator.rules.luck import Purpose, derive, start_stream
from simulator.rules.pieces import MAX_PLAYERS


def drive(workspace: Workspace) -> int:
    """The stages of `turn.carry_on`, in a turn's order, so that most turns take one pass.

    Each common decision has a call of its own, which the processor can then predict.
    """
    game, table = workspace.game, workspace.game.table
    while True:
        if table.phase == Phase.OVER:
            if workspace.played == workspace.wanted:
                return Status.DONE
            # An edition's games may be long and yet have no decision.
            if workspace.played and game.effort >= workspace.allowance:
                return Status.PAUSED
            start_game(workspace)
            show_observer(workspace)
        elif table.phase == Phase.BETWEEN_TURNS:
            if workspace.keeps_history:
                record_between_turns(workspace)
            show_observer(workspace)
            turn.begin_turn(game)
        while True:
            decision = turn.prepare_or_sail(game)
            if decision != Decision.PREPARE:
                break
            choice = consult(workspace, Decision.PREPARE)
            if choice < 0:
                return -choice
            turn.resolve_action(game, choice)
        if decision == Decision.SAIL:
            choice = consult(workspace, Decision.SAIL)
            if choice < 0:
                return -choice
            turn.resolve_goal(game, choice)
        if game.waiting:
            choice = consult(workspace, table.decision)
            if choice < 0:
                return -choice
            turn.resolve_answer(game, choice)
        if table.depth:
            run_effects(game)
        turn.wind_up(game)
        if table.phase == Phase.OVER:
            record_game(workspace)
            show_observer(workspace)
            workspace.played += 1


@compiled
def consult(workspace: Workspace, decision: int) -> int:
    """The legal choice of the deciding seat's bot; or else a Status, negated."""
    game, table = workspace.game, workspace.game.table
    if game.effort >= workspace.allowance:
        return -Status.PAUSED
    instance = workspace.instances[table.seat]
    function = instance.functions[decision]
    if function > AT_RANDOM:
        choice = call_bot(function, instance.memory, table)
    elif function == AT_RANDOM:
        choice = any_choice(game.seats[table.seat].picks, table)
    elif workspace.answered:
        choice, workspace.answered = workspace.choice, False
    else:
        return -Status.ASKING
    workspace.choice = choice
    if not is_legal(table, choice):
        return -Status.FAULT
    game.effort += 1
    show_observer(workspace)
    return choice


@compiled
def show_observer(workspace: Workspace) -> None:
    if workspace.observer:
        call_bot(workspace.observer, workspace.notes, workspace)


@compiled_apart
def start_game(workspace: Workspace) -> None:
    game, outcome = workspace.game, workspace.outcomes[workspace.played]
    deal_key = derive(workspace.seed, outcome.deal)
    for seat in range(len(game.table.players)):
        entrant = outcome.entrants[seat]
        template, instance = workspace.templates[entrant], workspace.instances[seat]
        copy_into(instance.functions, template.functions)
        for word in range(template.memory_words):
            instance.memory.words[word] = template.memory.words[word]
        start_stream(instance.memory.luck, deal_key, Purpose.BOT, entrant * MAX_PLAYERS + seat)
        profile, person = game.profiles[seat], workspace.persons[outcome.persons[seat]]
        copy_into(profile, template.profile)
        profile.age, profile.dexterity = person.age, person.dexterity
    workspace.allowance -= game.effort
    game.effort = 0
    set_up(game, deal_key)
    start_history(workspace)
