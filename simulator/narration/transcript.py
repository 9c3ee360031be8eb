"""One game as a page of text: its set-up, each turn, and now and then what the players hold."""

from collections.abc import Iterable, Iterator, Sequence

from simulator.game.events import designed_effects
from simulator.game.state import Game, Phase, View
from simulator.narration import words
from simulator.narration.board_map import draw_map
from simulator.narration.story import Step
from simulator.narration.words import capitalised, cell_name, counted, fitted, seat_name
from simulator.rules.edition import effects_of
from simulator.rules.effect_tables import group_of
from simulator.rules.goods import Kind
from simulator.rules.model import Rules, TimeUp
from simulator.rules.pieces import MAX_CARDS, NOBODY
from simulator.rules.wording.effect_texts import effect_text

ROUNDS_BETWEEN_HOLDINGS = 5


def transcribe(
    game: Game, rules: Rules, names: Sequence[str], steps: Iterable[Step]
) -> Iterator[str]:
    """The lines that tell a game that is set up, and that is played as `steps` are asked for.

    Every line is yielded before the next step is asked for. If the steps run out before the game
    is over, so do the lines.
    """
    return (part for line in _lines(game, rules, names, steps) for part in fitted(line))


def _lines(game: Game, rules: Rules, names: Sequence[str], steps: Iterable[Step]) -> Iterator[str]:
    table = game.table
    yield "Set-up"
    yield from (f"  {line}" for line in (*seating(table, names), *novelties(rules)))
    if roles := effects_of(rules).roles:
        dealt = (f"{seat_name(at)} {roles[p.role].name}" for at, p in enumerate(table.players))
        yield f"  The roles are dealt: {', '.join(dealt)}."
    player = table.players[0]
    start, goods = cell_name(player.x, player.y), words.goods_of(player)
    yield f"  The pawns start at {start}, each with {goods}."
    yield f"  The ship lies at {cell_name(table.ship_x, table.ship_y)}."
    yield from draw_map(table)
    if rules.board.face_up:
        known = (words.secret_name(table.known[at], rules) for at in range(table.island_count))
        secrets = (f"{island} {secret}" for island, secret in enumerate(known, 1))
        yield f"  The islands lie face up: {', '.join(secrets)}."
    before = None
    for step in steps:
        if before is not None and step.turn != before.turn:
            rounds, seat = divmod(before.turn, rules.players)
            if seat == 0 and rounds > 0 and rounds % ROUNDS_BETWEEN_HOLDINGS == 0:
                yield from _holdings(f"Holdings after round {rounds}", before.state, rules)
            yield ""
            yield f"Turn {step.turn} (round {rounds + 1}): {seat_name(step.seat)}"
        for sentence in step.told:
            yield from (f"  {sentence.in_transcript or sentence.text}", *sentence.new_map)
        before = step
    if table.phase == Phase.OVER:
        yield from (*_holdings("Holdings at the end", game, rules), "", outcome(game, names))


def seating(table: View, names: Sequence[str]) -> Iterator[str]:
    ages = {1: " (the youngest)", len(table.players): " (the oldest)"}
    for seat, player in enumerate(table.players):
        age = f"age rank {player.age_rank}{ages.get(player.age_rank, '')}"
        dexterity = f", dexterity {player.dexterity:g}" if player.dexterity != 1 else ""
        yield f"{capitalised(seat_name(seat))}: {names[seat]}, {age}{dexterity}"


def novelties(rules: Rules) -> Iterator[str]:
    """The mechanisms that an edition adds or replaces."""
    effects = effects_of(rules)
    if rules.edition:
        yield f"Edition: {rules.edition}"
    for counter in effects.counters:
        shared = ", shared" if counter.kind == Kind.SHARED else ""
        about = counter.text or f"Starts at {counter.start}, and goes up to {counter.most}{shared}."
        yield f"Counter {counter.many}: {about}"
    yield from (f"Role {role.name}: {role.text}" for role in effects.roles if role.text)
    for effect in designed_effects(rules):
        if effect.is_live:
            yield f"{capitalised(group_of(effect).noun)} {effect.name}: {effect_text(effect)}"
    if effects.progress is not None:
        yield f"Progress is {rules.progress}."
    if rules.hand_limit < MAX_CARDS:
        yield f"A hand holds at most {counted(rules.hand_limit, 'card')}."
    if rules.time_up == TimeUp.LEADER:
        yield f"After {counted(rules.limits.rounds, 'round')}, the most progress wins."


def outcome(game: Game, names: Sequence[str]) -> str:
    """Of a game that is over."""
    winner, turns = game.winner, counted(game.table.turn, "turn")
    if winner == NOBODY:
        return f"Unfinished: nobody has won after {turns}."
    return f"{capitalised(seat_name(winner))} ({names[winner]}) wins in {turns}."


def _holdings(title: str, game: Game, rules: Rules) -> Iterator[str]:
    yield from ("", title)
    for seat, player in enumerate(game.table.players):
        hand = zip(effects_of(rules).cards, game.seats[seat].hand, strict=True)
        cards = [card.name if n == 1 else f"{card.name} x{n}" for card, n in hand if n]
        parts = words.holdings_of(player, rules) + ([f"cards: {', '.join(cards)}"] if cards else [])
        yield f"  {capitalised(seat_name(seat))}: {'; '.join(parts)}."
