"""The second edition keeps its aims, on a seed that its design never saw."""

from pathlib import Path

import vm_sim

EDITION = Path(__file__).parents[1] / "seeds" / "second-edition.toml"
FAIR = {"first_seat_edge": (-0.02, 0.02), "youngest_edge": (-0.02, 0.02), "seat_spread": (0, 0.04)}
FEEL = {"minutes": (20, 30), "dry_turns": (0, 0.25), "droughts": (0, 0.1), "hobbled": (0, 0.15)}


def test_it_is_fair_at_two_to_four_players_and_short_and_kind_at_four():
    options = {"rules": EDITION, "bots": "child", "games": 60_000, "seed": 2027, "charts": False}
    table = vm_sim.sweep("players=2..4", metric=[*FAIR, *FEEL], **options).tables["sweep"]
    judged = table[table.metric.isin(FAIR) | (table.players == 4)]
    assert len(judged) == 3 * len(FAIR) + len(FEEL)
    for row in judged.itertuples():
        low, high = (FAIR | FEEL)[row.metric]
        assert low <= row.low and row.high <= high, row
