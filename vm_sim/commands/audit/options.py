"""What `audit` hands to its report."""

from dataclasses import dataclass

from simulator.records.record import Record, Settings
from simulator.rules.pieces import MAX_PLAYERS

# The bot in every seat. Entrant 0 moves round the seats, as the control of each handicap.
MAIN_ARM = "table"
# Families of arms. What follows the prefix is a card, a count, a bot, or two styles.
BLANK_CARD, PLAYERS, LADDER, STYLES = "blank-", "players-", "ladder-", "style-"
# In each of these arms, one player gives up one kind of choice.
NEVER_BUY_CARDS, NEVER_ATTACK = "never-buy-cards", "never-attack"
SAIL_AT_RANDOM, GUESS_AT_RANDOM = "sail-at-random", "guess-at-random"
# The main bot's table without one rule that may frustrate. What follows says which.
WITHOUT = "without-"
# A lone expert at a table of one style: under the rules in force, and in the printed game.
EXPERT_AMONG, PRINTED_AMONG = "expert-among-", "printed-expert-among-"
# A table of experts and one of allrounders; and experts whose chances of winning are followed.
EXPERTS, USUAL_TABLE, FOLLOWED = "experts", "allrounders", "experts-followed"
PLAYER_COUNTS = range(2, MAX_PLAYERS + 1)


@dataclass(frozen=True)
class AuditOptions:
    only: list[str]  # the questions to ask
    threshold: dict[str, float]  # the lines that were moved, such as "minutes.watch"
    audience: str = "family"


@dataclass(frozen=True)
class AuditOutcome:
    questions: list[str]
    given_up_after: int | None = None  # games of each arm, of which none finished


AuditSettings = Settings[AuditOptions]
AuditRecord = Record[AuditOptions, AuditOutcome]
