"""Whether the players play with each other, or each alone at one table."""

from vm_sim.commands.audit.output import findings_table
from vm_sim.commands.audit.questions import Answer, Evidence, Question

TEXT = (
    "A player's fortune is all that they hold of use, at the shop's prices, and it stands in for "
    "their chances. Contact is the share of its ups and downs that comes in other players' turns. "
    "A gift of something useless adds none, nor does a toll that is the same every turn. Taking an "
    "island first, or moving the ship or a pawn, is not counted."
)


def answer(evidence: Evidence) -> Answer:
    finding = evidence.finding("contact", stands=False)
    share = f"{finding.value} of a player's ups and downs come from the others."
    sentence = finding.says(f"Yes: {share}", f"It is all but solitaire: {share}")
    signs = findings_table("contact", "Contact", [finding])
    return Answer(finding, sentence, [TEXT], tables=[signs], figures=[finding])


QUESTION = Question(72, "Contact", "Do the players affect each other?", ("contact",), answer)
EARLIER = None
