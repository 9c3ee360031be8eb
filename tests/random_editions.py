"""A Hypothesis strategy for legal editions: any steps, targets, sums and tables, in any place."""

from typing import NamedTuple

from hypothesis import strategies as st

from simulator.rules.building import change_rules
from simulator.rules.model import Rules

COUNTERS = {"pearls": {"start": 1, "max": 3}, "gold": {}, "navy": {"shared": True, "max": 9}}
ROLES = ["cook", "doctor", "navigator", "sniper", "swordsman", "thief"]
GOODS = ["berrys", "meat", "cards", "crew"] * 2 + ["pearls", "gold"]
MARKERS = ["launcher", "storm", "current"]
OF_PROGRESS = [*GOODS, *MARKERS, "aim", "wind", "aboard", "obtained", "seat", "age_rank", "navy"]
OF_PROGRESS += ["round", "players", "roll", "distance", "has_zoro", "has_usopp", "cook"]
QUANTITIES = [*OF_PROGRESS, "behind", "progress"]
TARGETS = ["others", "next", "leader", "last", "richest", "poorest"]
WHENS = ["game start", "turn start", "hit", "miss", "fight won", "fight lost", "at sea", "turn end"]
CANCELLABLE = ["landing", "attacked"]
WHENS += [*CANCELLABLE, "crew lost"] * 2
SIGNS = ["<", "<=", "==", "!=", ">=", ">"]
MOST_OPTIONS = 6


class Place(NamedTuple):
    """What a step may use where it stands."""

    has_target: bool
    can_cancel: bool


class Writer:
    """Options are written as steps call them, so none is left uncalled."""

    def __init__(self, dice, ending):
        self.dice, self.ending = dice, ending
        self.options, self.places = {}, {}

    def sometimes(self, chance):
        return self.dice.random() < chance

    def sum(self, owners, quantities=QUANTITIES, depth=2):
        dice = self.dice
        if depth == 0 or self.sometimes(0.5):
            return dice.choice(owners) + dice.choice(quantities)
        left = self.sum(owners, quantities, depth - 1)
        right = dice.choice([dice.randrange(4), self.sum(owners, quantities, depth - 1)])
        form = dice.choice(["({} + {})", "({} - {})", "{} * {}", "-{} / {}", "min({}, {})"])
        return dice.choice([form] * 4 + ["max({}, {})"]).format(left, right)

    def condition(self, owners):
        dice = self.dice
        one, other = (
            f"{self.sum(owners, depth=1)} {dice.choice(SIGNS)} {dice.randrange(3)}" for _ in "ab"
        )
        forms = [one, one, f"{one} and {other}", f"not ({one} or {other})", self.sum(owners)]
        return dice.choice(forms)

    def option(self, place, is_paired):
        """An ID. It may be that of the option being written, which then calls itself."""
        fitting = [
            id
            for id, (needs, needs_pair) in self.places.items()
            if needs == place and is_paired >= needs_pair
        ]
        if len(self.places) == MOST_OPTIONS or (fitting and self.sometimes(0.3)):
            return self.dice.choice(fitting or ["nothing"])
        id = f"o{len(self.places)}"
        self.places[id] = place, is_paired
        self.options[id] = {"do": self.steps(place)}
        if self.sometimes(0.4):
            self.options[id]["if"] = self.condition(["", "target."] if is_paired else [""])
        return id

    def choice(self, place, who):
        ids = {self.option(place, who == "target") for _ in range(self.dice.randint(1, 3))}
        ids = sorted(ids | {"nothing"} if len(ids) == 1 else ids)
        return f"{who} choose {' or '.join(ids)}" if len(ids) > 1 else "do nothing"

    def step(self, place):
        dice = self.dice
        who = dice.choice(["you", "target"]) if place.has_target else "you"
        owners = ["you.", "target."] if who == "target" else ["", "you."]
        owners += ["target."] if place.has_target and self.sometimes(0.3) else []
        # Small, as a thousand cards drawn one at a time would slow the plain games.
        number = dice.choice([0, 1, 1, 2, 3, 9, *[f"(min({self.sum(owners)}, 9))"] * 2])
        steps = [
            *[f"{who} gain {number} {dice.choice([*GOODS, 'aim', 'wind', 'navy'])}"] * 4,
            *[f"{who} lose {number} {dice.choice([*GOODS, 'navy'])}"] * 2,
            f"{who} {dice.choice(['gain', 'lose'])} {dice.choice(MARKERS)}",
            dice.choice([f"ship moves {number}", "earthquake", "you fight"]),
            dice.choice(["you turn the island", "you spin again"]),
            f"you roll {number}",
            f"you sail {number}",
            f"{who} recruit {dice.choice(['zoro', 'usopp'])}",
        ]
        if place.has_target:
            steps += [f"you {dice.choice(['steal', 'give'])} {number} {dice.choice(GOODS)}"] * 3
            steps += ["you swap places"]
        steps += ["cancel"] * 3 if place.can_cancel else []
        steps += [f"you board {number} crew"] if self.ending in ("launch", "own") else []
        if self.sometimes(0.02):
            return f"if round > 3: {who} win"
        if self.sometimes(0.15):
            steps = [self.choice(place, who)]
        elif self.sometimes(0.05):
            steps = [f"do {self.option(place, False)}"]
        step = dice.choice(steps)
        return f"if {self.condition(owners)}: {step}" if self.sometimes(0.25) else step

    def steps(self, place):
        return [self.step(place) for _ in range(self.dice.randint(1, 3))]

    def effect(self, when=None):
        """`when` is None for a face or a secret."""
        dice, table = self.dice, {"when": when} if when else {}
        if has_target := self.sometimes(0.6):
            further = {"played": ["chosen"] * 4, "attacked": ["attacker"] * 4}.get(when, [])
            table["target"] = dice.choice(TARGETS + further)
            if self.sometimes(0.3):
                table["target_if"] = self.condition(["", "you."])
            if when == "played" and self.sometimes(0.4):
                table["mirror"] = self.sometimes(0.5)
        if self.sometimes(0.3):
            table["if"] = self.condition([""])
        return table | {"do": self.steps(Place(has_target, when in CANCELLABLE))}

    def action(self):
        numbers = {"price": self.dice.randrange(3), "per_turn": self.dice.randint(1, 2)}
        return self.effect("played") | numbers


def random_edition(dice, rounds):
    cards = dice.sample(["storm", "recruit", "steal_crew", "earthquake", *"abcdefgh"], 5)
    faces = dice.sample(["bones", "kuro", "fruit", "x", "y"], 2)
    kinds, ending = dice.randint(2, 6), dice.choice(["launch", "launch-together", "collect", "own"])
    writer = Writer(dice, ending)
    house = {id: writer.effect(dice.choice(WHENS)) for id in "pqrs"[: dice.randint(0, 4)]}
    # Every counter must be used, and under its own ending somebody must be able to win.
    house["z"] = {"when": "hit", "if": "pearls + gold + navy > 9", "do": "you win"}
    keys = {
        "cards": {id: writer.effect(dice.choice(["played"] * 3 + ["drawn"])) for id in cards},
        "faces": {id: writer.effect() for id in faces},
        "secrets": {id: writer.effect() for id in dice.sample(["kuro", "meat", "u", "v"], 2)},
        "actions": {id: writer.action() for id in "mn"[: dice.randint(0, 2)]},
        "house": house,
        "options": writer.options,
        "counters": COUNTERS,
        "roles": {id: {} for id in ROLES},
        "progress": dice.choice(["crew + 2 * aboard", writer.sum([""], OF_PROGRESS)]),
        "players": dice.randint(2, 6),
        "crew.kinds": kinds,
        "crew.to_win": dice.randint(1, kinds),
        "hand_limit": dice.choice([1, 3, 250]),
        "time_up": dice.choice(["unfinished", "leader"]),
        "ending": ending,
        "board.face_up": writer.sometimes(0.2),
        "readings.mirror_chain": writer.sometimes(0.5),
        "readings.storm": dice.choice(["sailing", "turn"]),
        "readings.miss": dice.choice(["keep", "bag"]),
        "readings.earthquake": dice.choice(["contents", "places"]),
        "deck.mirror": dice.choice([4, 20]),
        "start_berrys": 12,
        "limits.rounds": rounds,
        "limits.actions": 8,
    }
    return change_rules(Rules(), keys)


def legal_editions(rounds: int = 8) -> st.SearchStrategy:
    dice = st.randoms(use_true_random=True)
    return dice.map(lambda each: random_edition(each, rounds))
