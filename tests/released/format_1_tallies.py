"""The tallies that format 1 knew. Its runs go on with these alone."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


EVENTS = _words("""
    turns decisions stormed_turns idle_turns turns_short_of_gear turns_short_of_a_card
    action_limits_reached spins explorations turns_at_sea wheel_berrys wheel_bones wheel_cards
    wheel_flag wheel_fruit wheel_ship wheel_kuro island_berrys island_cards island_kuro
    island_meat fights fights_won fights_lost kuro_chosen_by_age tokens_drawn tokens_forfeited
    tokens_stolen tokens_returned tokens_sunk empty_bag empty_deck cards_bought meat_bought
    launchers_bought attacks storms_raised currents_raised currents_lifted earthquakes launches
    hits berrys_at_start berrys_from_wheel berrys_from_islands berrys_from_fights
    berrys_from_vouchers berrys_on_cards berrys_on_meat berrys_on_launchers berrys_stolen
    meat_at_start meat_from_islands meat_on_launches meat_stolen
""")
_CARDS = _words("""
    storm steal_berrys steal_crew steal_meat recruit earthquake voucher mirror current
""")
_PLAIN_TALLIES = _words("""
    games unfinished turns turns_squared lengths seat_wins age_wins bot_wins bot_seats bot_games
    comebacks behind_at_half lead_changes berrys_left meat_left visits rounds.games rounds.led
    rounds.leader_wins
""")
TALLIES = frozenset(
    [
        *_PLAIN_TALLIES,
        *(f"events.{event}" for event in EVENTS),
        *(
            f"cards.{card}.{count}"
            for card in _CARDS
            for count in _words("drawn played mirrored held drawers drawer_wins")
        ),
        *(
            f"rounds.{side}.{holding}"
            for side in ("winners", "losers")
            for holding in ("berrys", "meat", "cards", "crew")
        ),
    ]
)
