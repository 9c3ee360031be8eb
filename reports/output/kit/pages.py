"""Draws each page of a kit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, product
from math import pi, sin

from reports.charts.style import INK, SOFT
from reports.output.kit import contents
from reports.output.kit.contents import COLOURS, SEA, Piece, pieces_in
from reports.output.kit.document import MARGIN, Box, Document, pale
from reports.output.kit.rules_sheet import Paragraph, named, rules_sheet
from simulator.rules.keys import KEYS, is_assumed, value_of
from simulator.rules.model import Rules
from simulator.rules.wording import Catalogue

CARD_WIDTH, CARD_HEIGHT, TOKEN = 63, 88, 21
WIDTH = 3 * CARD_WIDTH  # of whatever is cut out
BELOW_HEADING = 34
WHITE, SAND, WATER, CUT = "#ffffff", "#f7e3b0", "#dff2fa", "#8d99a6"
PARTS = ("board", "islands", "deck", "spinner", "wheel")  # sections of the rules
DOTTED = {6: "6.", 9: "9."}  # as they may be read upside down
# The columns of the playtest sheet, and their widths.
PLAYTEST = {"date": 20, "edition": 29, "players": 20, "minutes": 20, "winner_age": 22, "fun": 32}
PLAYTEST |= {"again": 22, "notes": 24}


class Kit(Document):
    def __init__(self, rules: Rules, say: Catalogue, paper: str) -> None:
        super().__init__(paper, rules.edition or say("brief.printed_label"), say)
        self.rules, self.left = rules, (self.w - WIDTH) / 2
        self.cut_short: dict[str, None] = {}  # the pieces whose words do not fit
        self.cell_size = max(12, min(20, 360 / (rules.board.size + 2)))
        self.deck, self.tokens = pieces_in("cards", rules, say), [*contents.tokens(rules, say)]
        self.characters = [*contents.characters(rules, say)]
        self.islands = pieces_in("secrets", rules, say)
        self._cover()
        self._page("sheet")
        self.flow(rules_sheet(rules, say), BELOW_HEADING - 2)
        for part in (self._cards, self._wheels, self._board, self._islands_and_tokens):
            part()
        self._playtest_sheet()

    def _page(self, part: str) -> None:
        self.add_page()
        self.label(self.say(f"kit.{part}.title"), (self.left, 9, WIDTH, 10), 20, SEA, True, "L")
        self.label(self.say(f"kit.{part}.hint"), (self.left, 19, WIDTH, 12), 9, SOFT, align="L")

    def _name(self, piece: Piece, box: Box, size: float, colour: str = INK) -> None:
        if not self.label(piece.name, box, size, colour, bold=True):
            self.cut_short[piece.name] = None

    def _waves(self, left: float, top: float, width: float, colour: str, depth: float) -> None:
        crest = [(left + width * at / 90, top + sin(at * pi / 9) * 1.1) for at in range(91)]
        with self.local_context(fill_color=colour):
            self.polygon([*crest, (left + width, top + depth), (left, top + depth)], style="F")

    def _cover(self) -> None:
        say, rules, left = self.say, self.rules, self.left
        self.add_page()
        self.box((left, 12, WIDTH, 82), WATER)
        self.label("One Piece: En route pour Grand Line", (left, 16, WIDTH, 8), 13, SOFT)
        self.label(self.name, (left + 8, 24, WIDTH - 16, 20), 32, SEA, bold=True)
        for name, x, size in (("unknown", 32, 30), ("ship", 95, 40), ("unknown", 160, 24)):
            self.picture(name, left + x, 88 - size / 2, size)
        self._waves(left, 84, WIDTH, SEA, 10)
        self.label(say("kit.players", n=rules.players), (left, 86, WIDTH, 8), 11, WHITE, True)
        pitch = str(value_of(rules, "pitch") or "")
        self.label(pitch, (left + 8, 97, WIDTH - 16, 24), 13)
        lists = {"cards": self.deck, "characters": self.characters, "islands": self.islands}
        said: list[Paragraph] = [[("heading", say("kit.box.title"))]]
        said.append([("plain", say("kit.box.board"))])
        for part, pieces in (lists | {"tokens": self.tokens}).items():
            if count := sum(int(piece.copies) for piece in pieces):
                items = ", ".join(f"{piece.name} ×{piece.copies:g}" for piece in pieces)
                said.append([("name", say(f"kit.box.{part}", n=count)), ("plain", f" {items}.")])
        assumed = {key.partition(".")[0] for key in KEYS if is_assumed(rules, key)}
        if ours := say.listed(say(f"kit.assumed.{part}") for part in PARTS if part in assumed):
            said.append([("assumed", say("kit.box.assumed", parts=ours))])
        said += [[("heading", say("kit.box.also"))], [("plain", say("kit.box.tools"))]]
        for sides in contents.dice(rules):
            phrase = "die_or_spinner" if sides <= contents.MOST_SECTORS else "die"
            said.append([("plain", say(f"kit.box.{phrase}", n=sides))])
        self.flow(said, 124 if pitch else 100)

    def _cards(self) -> None:
        say, rules = self.say, self.rules
        aid = say("kit.aid", **rules.prices.model_dump())
        cards = [card for card in self.deck for _ in range(int(card.copies))] + self.characters
        cards += [
            Piece(say("kit.player", n=seat + 1), "boat", 1, COLOURS[seat], aid, say("kit.aid_kind"))
            for seat in range(rules.players)
        ]
        top = (self.h - 3 * CARD_HEIGHT) / 2
        for at, card in enumerate(cards):
            if at % 9 == 0:
                self.add_page()
            self._card(card, self.left + at % 3 * CARD_WIDTH, top + at // 3 % 3 * CARD_HEIGHT)

    def _card(self, card: Piece, x: float, y: float) -> None:
        self.box((x, y, CARD_WIDTH, CARD_HEIGHT), None, CUT)
        x, y, width, height = x + 3, y + 3, CARD_WIDTH - 6, CARD_HEIGHT - 6
        art = max(0, min(36, (420 - len(card.text)) / 8))  # A long text takes the picture's room.
        self.box((x, y, width, 16), card.colour, radius=3)
        self.box((x, y + 13, width, 3 + art), pale(card.colour) if art > 8 else WHITE)
        if art > 8:
            self.picture(card.picture, x + width / 2, y + 14 + art / 2, art - 4, card.colour)
            self._waves(x, y + 14 + art, width, WHITE, 3)
        self.box((x, y, width, height), None, card.colour, radius=3)
        self._name(card, (x + 2, y + 0.4, width - 4, 12.2), 15, WHITE)
        if not self.label(card.text, (x + 2, y + 15.5 + art, width - 4, height - 21 - art), 11):
            self.cut_short[card.name] = None
        self.label(card.kind, (x + 2, y + height - 5.5, width - 4, 4.5), 8, card.colour, True)

    def _wheels(self) -> None:
        say, rules = self.say, self.rules
        faces = pieces_in("faces", rules, say)
        whole = sum(face.copies for face in faces)
        self._page("wheel")
        self._wheel(faces, self.w / 2, BELOW_HEADING + 72, 72)
        shares = (f"{face.name} ({say.percent(face.copies / whole, 1)})" for face in faces)
        legend = [face._replace(name=name) for face, name in zip(faces, shares, strict=True)]
        self.flow(named(legend), BELOW_HEADING + 150)
        spinners = {say("kit.sailing"): Counter(rules.spinner.faces)} | {
            say("kit.die", n=sides): Counter(range(1, sides + 1))
            for sides in contents.dice(rules)
            if sides <= contents.MOST_SECTORS
        }
        boxes = self._places("spinners", [(WIDTH / 2, 104)] * len(spinners))
        for (name, counts), (x, y, width, _) in zip(spinners.items(), boxes, strict=True):
            self.label(name, (x, y, width, 9), 12, bold=True)
            numbers = [Piece(DOTTED.get(n, str(n)), "", counts[n]) for n in sorted(counts)]
            self._wheel(numbers, x + width / 2, y + 55, 45)

    def _wheel(self, sectors: Sequence[Piece], x: float, y: float, radius: float) -> None:
        whole, start = sum(each.copies for each in sectors), 0.0
        for piece, colour in zip(sectors, cycle([*COLOURS, "#16a5c4"])):
            angle = 360 * piece.copies / whole
            with self.rotation(-start - angle / 2, x, y):  # It is drawn pointing up.
                with self.local_context(fill_color=pale(colour, 0.3), draw_color=INK):
                    corner, ends = (x - radius, y - radius), (270 - angle / 2, 270 + angle / 2)
                    self.solid_arc(*corner, 2 * radius, *ends, style="DF")
                room = 1.5 * radius * sin(min(angle, 70) * pi / 360)  # across, near the rim
                if not piece.picture:
                    box = (x - room / 2, y - radius + 2, room, 14)
                    self.label(piece.name, box, 26, bold=True)
                elif room > 8:
                    self.picture(piece.picture, x, y - radius + 14, min(room, 22))
                    with self.rotation(90, x, y):
                        along = (x + 17, y - room / 7, 29, room / 3.5)
                        self.label(piece.name, along, 12, bold=True)
            start += angle
        with self.local_context(fill_color=INK):
            self.circle(x, y, 1.5, "F")

    def _board(self) -> None:
        """A ring of berths lies round it. It takes as many sheets as its cells need."""
        board, cell = self.rules.board, self.cell_size
        size, middle, across = board.size, board.size // 2, int(WIDTH / cell)
        start = middle - board.start_size // 2
        squares = [(start, start, board.start_size)]
        squares += [(x, y, board.island_size) for x, y in board.places]
        firsts = range(-1, size + 1, across)
        for top, left in product(firsts, firsts):
            self._page("board")
            where = self.say("kit.board.part", x=firsts.index(left) + 1, y=firsts.index(top) + 1)
            self.label(where, (self.left, 9, WIDTH, 10), 12, SOFT, align="R")
            for row, column in product(range(across), repeat=2):
                x, y = left + column, top + row
                box = (self.left + column * cell, BELOW_HEADING + row * cell, cell, cell)
                centre = box[0] + cell / 2, box[1] + cell / 2
                if 0 <= x < size and 0 <= y < size:
                    is_land = any(0 <= x - a < n and 0 <= y - b < n for a, b, n in squares)
                    self.box(box, SAND if is_land else WATER, pale(SEA, 0.6))
                    if x == y == middle:
                        self.picture("star", *centre, cell * 0.7)
                elif {x, y} <= {-1, middle, size}:
                    self.box(box, pale(SEA, 0.6), SEA, radius=3)
                    self.picture("ship", *centre, cell * 0.6)
                elif max(x, y) <= size:
                    self.box(box, None, CUT)

    def _places(self, part: str, sizes: Sequence[tuple[float, float]]) -> Iterator[Box]:
        """A box of each size, in rows, on as many pages as it takes."""
        x, y, tallest = 0.0, self.h, 0.0
        for width, height in sizes:
            if x + width > WIDTH + 0.01:
                x, y, tallest = 0, y + tallest, 0
            if y + height > self.h - MARGIN:
                self._page(part)
                x, y, tallest = 0, BELOW_HEADING, 0
            yield self.left + x, y, width, height
            x, tallest = x + width, max(tallest, height)

    def _islands_and_tokens(self) -> None:
        side = min(self.rules.board.island_size * self.cell_size, WIDTH / 2)
        sides = 1 if self.rules.board.face_up else 2
        islands = [each for each in self.islands for _ in range(int(each.copies))]
        boxes = self._places(f"islands_{sides}", [(sides * side, side)] * len(islands))
        for island, (x, y, width, _) in zip(islands, boxes, strict=True):
            self.box((x, y, width, side), SAND, INK)
            self.picture(island.picture, x + side / 2, y + side * 0.37, side * 0.55)
            self._name(island, (x + 1, y + side * 0.66, side - 2, side * 0.32), 12)
            if sides == 2:
                self.box((x + side + 0.2, y + 0.2, side - 0.4, side - 0.4), WATER)
                self.box((x + side * 1.12, y + side * 0.7, side * 0.76, side * 0.2), SAND, radius=2)
                self.picture("unknown", x + side * 1.5, y + side * 0.47, side * 0.7)
        tokens = [each for each in self.tokens for _ in range(int(each.copies))]
        boxes = self._places("token_sheet", [(TOKEN, TOKEN)] * len(tokens))
        for token, (x, y, _, _) in zip(tokens, boxes, strict=True):
            self.box((x, y, TOKEN, TOKEN), pale(token.colour), CUT)
            self.picture(token.picture, x + TOKEN / 2, y + 7.5, 12.5, token.colour)
            self._name(token, (x + 0.5, y + 14.3, TOKEN - 1, 6.2), 8.5)

    def _playtest_sheet(self) -> None:
        self._page("playtest")
        written = {"edition": self.name, "fun": "1  2  3  4  5", "again": self.say("kit.yes_no")}
        x = self.left
        for column, width in PLAYTEST.items():
            for row in range(15):
                box = (x, BELOW_HEADING + 15 * row, width, 15)
                self.box(box, None if row else SEA, CUT)
                if row:
                    self.label(written.get(column, ""), (x + 1, box[1], width - 2, 15), 10, SOFT)
                else:
                    self.label(self.say(f"kit.columns.{column}"), box, 9, WHITE, bold=True)
            x += width
