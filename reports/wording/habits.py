"""How a table of one bot plays, in the game's words."""

from reports.measures.tally_names import card_names
from reports.measures.totals import total
from reports.wording.words import listed
from simulator.records.tallies import Played
from simulator.rules.edition import effects_of
from simulator.rules.effects import When

EVENTS = ("cards_bought", "meat_bought", "launches", "hits", "attacks")
# A card is told apart when the shares of its copies that two bots play differ by this much.
CARD_GAP, MOST_CARDS_TOLD = 0.15, 3


def habits_of(played: Played) -> str:
    """What one player does in a game, as in "buys 70 cards and no meat, and attacks 52 times"."""
    seats = played.games * played.arm.rules.players
    cards, meat, launches, hits, attacks = (total(played, f"events.{e}") / seats for e in EVENTS)
    said = [f"buys {_about(cards)} cards and {_about(meat)} meat"]
    if _about(launches) != "no":
        said.append(f"launches {_about(launches)} times (hitting {hits / launches:.0%})")
    attacking = "never attacks" if _about(attacks) == "no" else f"attacks {_about(attacks)} times"
    return f"{', '.join(said)}, and {attacking}"


def cards_played_differently(played: Played, usual: Played) -> str:
    """As in "Recruit 64% (allrounder 93%)", of the copies drawn. Empty if none differs much."""
    told, other = [], usual.arm.entrants[-1].name
    for card in effects_of(played.arm.rules).cards:
        if card.when == When.PLAYED and card.id in card_names(played):
            mine, theirs = (_share_played(each, card.id) for each in (played, usual))
            if mine is not None and theirs is not None and abs(mine - theirs) >= CARD_GAP:
                told.append((abs(mine - theirs), f"{card.name} {mine:.0%} ({other} {theirs:.0%})"))
    return listed(words for _, words in sorted(told, reverse=True)[:MOST_CARDS_TOLD])


def _share_played(played: Played, card: str) -> float | None:
    drawn = total(played, f"cards.{card}.drawn")
    return total(played, f"cards.{card}.played") / drawn if drawn else None


def _about(mean: float) -> str:
    return "no" if mean < 0.05 else f"{mean:.1f}" if mean < 10 else f"{mean:,.0f}"
