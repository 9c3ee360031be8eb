"""The game's pieces, spelt as their rule keys, and the most that the engine has room for."""

from simulator.basics.enums import GameEnum

MAX_PLAYERS = 6
MAX_BOARD_SIZE = 64
MAX_ISLANDS = 32
MAX_CARDS = 250
MAX_SPINNER_FACES = 64
MAX_ROUNDS = 10_000
MAX_ACTIONS = 1_000
MAX_AMOUNT = 1_000
MAX_CREW = 6
MAX_CARD_KINDS = 32
MAX_FACES = 16
MAX_HOUSE_RULES = 32
MAX_OPTIONS = 32
MAX_ACTION_KINDS = 8
MAX_SECRETS = 16
MAX_COUNTERS = 16
MAX_ROLES = 8
MAX_STEPS = 12
MAX_OFFERED = 4  # options in one choice
MAX_USES = 50  # of one action in a turn
LARGEST_RESULT = 1_000_000  # of any part of a sum
MAX_INSTRUCTIONS = 8_192  # in all of an edition's sums and conditions
MAX_NESTING = 8
MAX_STEPS_IN_A_TURN = 1_000
LONGEST_ID = 40
LONGEST_TEXT = 200  # of a name, a sum or a condition
LONGEST_STEP = 500  # or a table's `text`


NOBODY = -1
NO_ISLAND = -1
BERTHS = 8


class Crew(GameEnum):
    ZORO = 0
    USOPP = 1
    NAMI = 2


CREW_NAMES = ("Zoro", "Usopp", "Nami", "Sanji", "Chopper", "Robin")
CREW_SIZE = len(Crew)


class Card(GameEnum):
    STORM = 0
    STEAL_BERRYS = 1
    STEAL_CREW = 2
    STEAL_MEAT = 3
    RECRUIT = 4
    EARTHQUAKE = 5
    VOUCHER = 6
    MIRROR = 7
    CURRENT = 8

    @property
    def label(self) -> str:
        """The name as printed on the card."""
        return self.name.replace("_", " ").capitalize().replace("berrys", "Berrys")


CARD_KINDS = len(Card)

# The cards that are played on one opponent, who may answer with a Mirror.
ATTACKS = (Card.STEAL_CREW, Card.STEAL_MEAT, Card.STEAL_BERRYS, Card.STORM, Card.CURRENT)


class Secret(GameEnum):
    """What an island hides. An edition's own secrets have the numbers after UNKNOWN."""

    BERRYS = 0
    CARDS = 1
    KURO = 2
    MEAT = 3
    UNKNOWN = 4
