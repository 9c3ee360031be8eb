"""The page that plays one game on its board, with what `expert` makes of each step."""

from collections import deque
from collections.abc import Iterator, Sequence

from reports.output.replay import Advice, Moment, replay_page, setup_of
from reports.wording.experts import doubts_about
from reports.wording.replays import games_to_watch
from simulator.basics.errors import warn
from simulator.basics.values import escaped
from simulator.engine.one_game import OneGame, Origin, steps_of
from simulator.game.choices import STOP, Decision
from simulator.game.state import Game, Phase
from simulator.narration.words import describe_choice
from simulator.records.arms import Person
from simulator.records.record import Record
from simulator.records.tallies import BY_TURNS
from strategies.builtin.expert.binding import Evaluator
from strategies.loading.binding import bind
from strategies.loading.entrants import description_of
from vm_sim.pipeline.experts import evaluator_for
from vm_sim.pipeline.request import RUN

CLEARLY_BETTER = 0.03  # in the chooser's chance of winning, as the net first sees it
BORNE_OUT = 0.02  # the same, once experts have played on


def page_of(
    game: OneGame, names: Sequence[str] | None = None, expert: bool = True, title: str = ""
) -> str:
    origin, evaluator = game.origin, evaluator_for(game.rules) if expert else None
    again = OneGame.of_run(origin.arm, origin.seed, origin.number, origin.bind)
    facts = [f"{game.rules.players} players", f"seed {origin.seed}"]
    return replay_page(
        game.rules,
        setup_of(game.rules, _seats(origin, names)),
        _with_commentary(again, game.history, evaluator)
        if evaluator
        else map(Moment, steps_of(again, game.history)),
        title or f"Game {origin.number}",
        [*facts, f"game {origin.number}"] if title else facts,
        doubts_about(evaluator.net) if evaluator else (),
    )


def _seats(origin: Origin, names: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    """Dexterity changes each hit chance, and age who plays Kuro, so the page tells both."""
    names = names or [bot.name for bot in origin.seated]
    for seat, (name, bot) in enumerate(zip(names, origin.seated, strict=True)):
        person = origin.arm.people.seated(origin.number)[seat] if origin.arm.people else Person()
        about = [
            description_of(bot) if name == bot.name and name not in names[:seat] else "",
            f"Aged {person.age:g}." if person.age else "",
            f"Hits {person.dexterity:g} times as often." if person.dexterity != 1 else "",
        ]
        yield name, " ".join(filter(None, about))


def pages_of_run(record: Record, expert: bool) -> dict[str, bytes]:
    played, pages = record.arms[RUN], {}
    for each in games_to_watch(played):
        game = OneGame.of_run(played.arm, played.seed, each.number, bind).start()
        deque(game.play_out(), 0)
        pages[each.file] = page_of(game, expert=expert, title=each.title).encode()
    if not pages:
        why = "no game finished" if BY_TURNS in played.tallies else "an older vm-sim began this run"
        message = f"There are no replays, as {why}. `replay DIR --game 0 --html FILE` makes one."
        warn(message)
    return pages


def _with_commentary(
    game: OneGame, choices: Sequence[int], evaluator: Evaluator
) -> Iterator[Moment]:
    """Play a game that is set up, with these choices."""
    advice: dict[int | None, Advice | None] = {}

    def judged() -> Iterator[int]:
        for index, choice in enumerate(choices):
            advice[index] = _advice(game, choice, evaluator)
            yield choice

    for step in steps_of(game, judged()):
        yield Moment(step, _chances(step.state, evaluator), advice.pop(step.choice_index, None))


def _chances(state: Game, evaluator: Evaluator) -> list[float]:
    if state.table.phase == Phase.OVER:
        return [float(seat == state.winner) for seat in range(len(state.table.players))]
    return evaluator.win_chances(state.table)


def _advice(game: OneGame, choice: int, evaluator: Evaluator) -> Advice | None:
    """The best of several estimates is too high, so the pick is measured afresh."""
    view = game.view()
    values = evaluator.values(view)
    best = max(values, key=values.__getitem__)
    if values[best] - values[choice] < CLEARLY_BETTER:
        return None
    low, high = (evaluator.chance_after_rollouts(view, each) for each in (choice, best))
    if high - low < BORNE_OUT:
        return None
    words = {each: escaped(describe_choice(view, each, game.rules)) for each in values}
    if view.decision == Decision.PREPARE:
        words[STOP] = "set sail"
    return Advice(view.seat, words[choice], words[best], (round(low, 4), round(high, 4)))
