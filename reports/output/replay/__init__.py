"""One game as a self-contained page that plays it on its board."""

from collections.abc import Iterator, Sequence

from reports.output.page import rendered
from reports.output.replay.frames import frames_of
from reports.output.replay.turning_points import turning_points
from reports.output.replay.watched import WatchedGame
from reports.wording.captions import ending_mark, rules_caveats
from simulator.basics.values import escaped
from simulator.narration.choice_words import describe_card
from simulator.narration.transcript import novelties
from simulator.records.people import Person
from simulator.rules.edition import effects_of
from simulator.rules.model import Ending
from simulator.rules.pieces import CREW_NAMES


def replay_page(game: WatchedGame) -> str:
    rules, frames = game.rules, frames_of(game)
    cards = effects_of(rules).cards
    script_data = {
        "board": rules.board.model_dump(include={"size", "start_size", "island_size"}),
        "names": [escaped(name) for name in game.names],
        "crew": CREW_NAMES[: rules.crew.kinds],
        "cards": [
            {
                "name": escaped(card.name),
                "text": describe_card(at, rules),
                "copies": int(card.weight),
            }
            for at, card in enumerate(cards)
        ],
        "frames": frames,
        "turningPoints": [point._asdict() for point in turning_points(frames, rules.players)],
    }
    return rendered(
        "replay/page.html",
        rules,
        title=game.title or f"Game {game.number}",
        facts=[
            *[escaped(rules.edition)] * bool(rules.edition),
            f"{rules.players} players",
            f"seed {game.seed}",
            *[f"game {game.number}"] * bool(game.title),
            ending_mark(rules),
        ],
        has_chances="chances" in frames[0],
        has_launches=rules.ending != Ending.COLLECT,
        caveats=[escaped(each) for each in (*rules_caveats(rules), *_about_people(game.people))],
        doubts=[escaped(each) for each in game.doubts],
        novelties=[escaped(line) for line in novelties(rules)],
        script_data=script_data,
    )


def _about_people(people: Sequence[Person]) -> Iterator[str]:
    """Dexterity changes each hit chance, and age who plays Kuro."""
    if any(person.age for person in people):
        yield f"Ages, seat by seat: {', '.join(f'{person.age:g}' for person in people)}."
    if any(person.dexterity != 1 for person in people):
        factors = ", ".join(f"{person.dexterity:g}" for person in people)
        yield f"Dexterity, which multiplies the chance of a hit, seat by seat: {factors}."
