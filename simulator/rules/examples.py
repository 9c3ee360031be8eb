"""What a printed rules file says about editions. Each example loads as it stands."""

INTRODUCTION = """\
An edition adds or replaces cards, faces of the wheel and house rules. Each is
a table, and tables come last in the file. To try an example, remove the "# "
before its lines. A printed card's or face's ID replaces that one."""

EXAMPLES = {
    "A card. It has 4 copies, unless a line such as deck.toll = 2 stands above.": """\
[cards.toll]
name = "Toll"
target = "richest"
target_if = "berrys > 0"
do = ["you steal {amount} berrys"]
amount = 3""",
    "A card that happens as soon as it is drawn.": """\
[cards.tailwind]
when = "drawn"
do = ["you gain 2 wind"]""",
    "A face. Its weight is 1, unless a line such as wheel.feast = 2 stands above.": """\
[faces.feast]
do = ["you gain 1 meat", "you spin again"]""",
    "A house rule.": """\
[house.helping_hand]
when = "turn start"
if = "behind >= 2"
do = ["you gain 1 berry"]""",
}
