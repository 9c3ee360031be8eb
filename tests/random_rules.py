"""A Hypothesis strategy for legal rules, varying every key, and small enough to play quickly."""

from math import ceil, sqrt

from hypothesis import reject
from hypothesis import strategies as st

from simulator.basics.errors import InputError
from simulator.rules.building import change_rules
from simulator.rules.keys import KEYS, LATER_KEYS, Key
from simulator.rules.model import Rules
from simulator.rules.pieces import MAX_BOARD_SIZE

USUAL_HIGH = 6
HIGHS = {
    "start_berrys": 30,
    "board.gap": 2,
    "board.island_size": 3,
    "islands": 8,
    "launch.meat": 2,
    "launch.falloff": 0.2,
}
# Without these, hardly any game would be won within so few rounds.
QUICK_TO_WIN = {
    "wheel.flag": 12.0,
    "start_berrys": 25,
    "start_meat": 9,
    "launch.floor": 0.7,
    "launch.per_turn": 2,
    "limits.actions": 6,
    "spinner.faces": [3, 8, 20],
}


def _values(key: Key, max_rounds: int) -> st.SearchStrategy:
    if key.words:
        return st.sampled_from(key.readings)
    if key.kind is bool:
        return st.booleans()
    if key.kind is tuple:
        return st.lists(st.integers(0, 20), min_size=1, max_size=6)
    if key.name == "limits.rounds":
        return st.integers(1, max_rounds).map(lambda fewer: max_rounds + 1 - fewer)
    high = min(key.high, HIGHS.get(key.name, HIGHS.get(key.name.split(".")[0], USUAL_HIGH)))
    number = st.floats(key.low, high) if key.kind is float else st.integers(int(key.low), int(high))
    return st.just(key.default) | number


def _roomy_size(values: dict, islands: int) -> int:
    """A board that the islands cover half of, gaps included: crowded, yet soon laid."""
    side, gap = values["board.island_size"], values["board.gap"]
    start = values["board.start_size"] + side + 2 * gap
    return ceil(sqrt(2 * islands * (side + gap) ** 2 + start**2)) + side


@st.composite
def legal_rules(draw: st.DrawFn, max_rounds: int = 12) -> Rules:
    lean = draw(st.sampled_from([QUICK_TO_WIN, {}]))
    values = {
        name: draw(_values(key, max_rounds)) for name, key in KEYS.items() if name not in LATER_KEYS
    } | lean
    islands = sum(value for name, value in values.items() if name.startswith("islands."))
    missing = max(values["players"] + 1 - islands, 0)
    values["islands.meat"] += missing
    least = _roomy_size(values, islands + missing)
    values["board.size"] = draw(st.sampled_from([least, least + 1, least + 4, MAX_BOARD_SIZE]))
    try:
        return change_rules(Rules(), values)
    except InputError:
        reject()
