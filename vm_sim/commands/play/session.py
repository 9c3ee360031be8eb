"""A game in the terminal: telling, asking, hints and undoing."""

import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from reports.wording.captions import rules_caveats
from reports.wording.experts import doubts_about
from simulator.basics.errors import InputError
from simulator.basics.values import escaped, shown
from simulator.engine.one_game import OneGame
from simulator.game.choices import Decision
from simulator.game.state import View
from simulator.narration.narrator import Narrator
from simulator.narration.story import Step
from simulator.narration.transcript import novelties, outcome, seating
from simulator.narration.words import counted, describe_card, fitted, holdings_of, listed, seat_name
from simulator.records.arms import Arm
from simulator.rules.edition import effects_of
from simulator.rules.pieces import NOBODY
from simulator.running.threads import interruptibly
from strategies.loading.binding import bind
from vm_sim.commands.play import YOU, NoScreen, screen
from vm_sim.commands.play.screen import Item, menu
from vm_sim.commands.replay import check_page_path
from vm_sim.pipeline.experts import evaluator_for, ready_to_play
from vm_sim.pipeline.new_files import write_new

COMMANDS = {
    "hint": "what expert would do, and your chance of winning after each choice",
    "undo": "take back the last choice that a person made",
    "map": "the board and the players",
    "rules": "what each card does",
    "quit": "leave the game",
}
REMINDER = "h hint, u undo, m map, r rules, q quit"
HINTS_SHOWN = 3
WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it
# A pipe that repeats one wrong entry would otherwise be asked for ever.
MOST_WRONG_ENTRIES = 1_000


class Session:
    def __init__(
        self, arm: Arm, seed: int, number: int, people: Sequence[int], takes_over: bool
    ) -> None:
        """`takes_over` says that the user named a bot for the seat of the only person."""
        self.game = OneGame.of_run(ready_to_play(arm), seed, number, bind)
        # The story calls a lone person "you". Several are told only what everybody may know.
        self.rules, self.people = arm.rules, people
        self.you = self._at_screen = people[0] if len(people) == 1 else NOBODY
        self.names = [bot.name for bot in self.game.origin.seated]
        self._replaced = f", in place of {self.names[self.you]}" if takes_over else ""
        for seat in people:
            self.names[seat] = YOU if len(people) == 1 else "person"
        self._narrator = Narrator(self.game.state, self.rules, self.you)
        self._latest: list[Step] = []  # since a person last chose
        self._earlier: list[OneGame] = []  # the game before each of your choices
        self._turn_told = self._turn_shown = 0

    def play(self) -> None:
        interruptibly(lambda: [bind(bot) for bot in self.game.origin.arm.entrants])
        self._welcome()
        self.game.start()
        self._tell(self._narrator.take_steps())
        while not self.game.over:
            if self.game.state.table.seat not in self.people:
                self._make(interruptibly(self.game.ask))
            elif not self._let_you_decide():
                tell("", f"You leave the game in turn {self.game.state.table.turn}.")
                return
        view = self.game.view()
        show(["", *screen.players(view, self.rules, self.names), ""])
        won = f"You win, in {counted(view.turn, 'turn')}!"
        tell(won if self.game.winner == self.you else outcome(self.game.state, self.names))

    def offer_page(self, path: Path | None, expert: bool) -> None:
        prompt = "To save a replay page, type a name such as game.html (or just Enter): "
        while path is None and self.game.over and (name := read(prompt)):
            try:
                path = check_page_path(name)
            except InputError as error:
                tell(str(error))
                if not is_typing():
                    break
        if path:
            from vm_sim.commands.replay.page import page_of

            write_new(path, page_of(self.game, self.names, expert))
            tell(f"Replay page: {path}")

    def _welcome(self) -> None:
        origin = self.game.origin
        deal = f"--seed {origin.seed}" + (f" --game {origin.number}" if origin.number else "")
        seats = listed(map(seat_name, self.people))
        tell(f"You take {seats}{self._replaced}. To get this deal again: {deal}")
        lines = [*seating(self.game.state.table, self.names), *novelties(self.rules)]
        tell(*(f"  {line}" for line in lines), indent=6)
        tell(screen.aim_of_the_game(self.rules))
        tell(*(f"! {caveat}" for caveat in rules_caveats(self.rules)), indent=2)

    def _make(self, choice: int) -> None:
        self._narrator.choice(choice)
        self.game.play(choice)
        self._tell(self._narrator.take_steps())

    def _tell(self, steps: Sequence[Step]) -> None:
        self._latest = [*self._latest, *steps]
        for step in steps:
            if step.turn != self._turn_told:
                self._turn_told, rounds = step.turn, (step.turn - 1) // self.rules.players + 1
                mover = f"{seat_name(step.seat)} ({self.names[step.seat]})"
                heading = fitted(f"Turn {step.turn} (round {rounds}): {mover}")
                show(["", *(click.style(line, bold=step.seat in self.people) for line in heading)])
            tell(*(f"  {sentence}" for sentence in step.sentences(self.you)), indent=4)

    def _let_you_decide(self) -> bool:
        """Play or undo a choice. False if the player leaves."""
        view = self.game.view()
        if view.seat != self._at_screen and not self._hand_over(view):
            return False
        self._latest = []
        items = menu(view, self.rules)
        self._set_scene(view)
        asking = ["", *screen.asking(view, self.rules, items)]
        show(asking)
        choices, wrong = {item.entry: item.choice for item in items}, 0
        while (entry := read(f"Your choice ({REMINDER}): ")) is not None:
            command = next((name for name in COMMANDS if entry.lower() in (name, name[0])), None)
            if entry in choices:
                self._earlier.append(self.game.copy())
                self._make(choices[entry])
                return True
            if command == "undo" and self._earlier:
                self._undo()
                return True
            if command == "quit":
                break
            if command == "undo":
                tell("You have made no choice yet, so there is nothing to undo.")
            elif command == "hint":
                self._hint(view, items)
            elif command:
                self._show_table(view, True) if command == "map" else self._show_rules()
                show(asking)
            else:
                self._ask_again(entry, items, wrong := wrong + 1)
        return False

    def _hand_over(self, view: View) -> bool:
        """Wipe the last person's cards, and wait for the next. False if they leave."""
        if is_typing() and self._at_screen != NOBODY:
            click.echo(WIPE, nl=False)
            self._turn_told = 0
            self._tell(self._latest)
        self._at_screen, self._turn_shown = view.seat, 0
        tell("", f"Pass the keyboard to {seat_name(view.seat)}.")
        if is_typing() and view.me.hand_size:
            entry = read("Press Enter once nobody else is looking: ")
            return entry is not None and entry.lower() not in ("q", "quit")
        return True

    def _set_scene(self, view: View) -> None:
        """The table once a turn, and the board whenever it is time to sail."""
        is_preparing = view.decision == Decision.PREPARE
        with_board = view.decision == Decision.SAIL or (is_preparing and not self._earlier)
        if with_board or (is_preparing and view.turn != self._turn_shown):
            self._show_table(view, with_board)
        elif is_preparing:
            tell("", f"You have {'; '.join(holdings_of(view.me, self.rules))}.", indent=2)
            show(screen.hand(view, self.rules))

    def _show_table(self, view: View, with_board: bool) -> None:
        self._turn_shown = view.turn
        show(["", *screen.board(view, self.rules)] if with_board else [""])
        show([*screen.players(view, self.rules, self.names), *screen.hand(view, self.rules)])

    def _show_rules(self) -> None:
        cards = enumerate(effects_of(self.rules).cards)
        lines = [
            f"Card {effect.name}: {describe_card(card, self.rules)}"
            for card, effect in cards
            if effect.weight and not effect.designed
        ]
        tell("", screen.aim_of_the_game(self.rules))
        tell(*(f"  {line}" for line in (*lines, *novelties(self.rules))), indent=6)
        tell(*(f"! {caveat}" for caveat in rules_caveats(self.rules)), indent=2)

    def _ask_again(self, entry: str, items: Sequence[Item], wrong: int) -> None:
        if wrong == MOST_WRONG_ENTRIES and not is_typing():
            raise InputError(f"{wrong:,} entries in a row were wrong. Check what is piped in.")
        if entry.lower() in ("?", "help"):
            tell(*(f"  {name[0]}  {name}: {meaning}" for name, meaning in COMMANDS.items()))
            return
        fault = f"{shown(entry)} is not on offer. " if entry else ""
        entries = ", ".join(sorted((item.entry for item in items), key=int))
        tell(f"{fault}Type one of {entries}, or ? for help.")

    def _undo(self) -> None:
        self.game = self._earlier.pop()
        self._narrator = Narrator(self.game.state, self.rules, self.you)
        self._turn_told, self._turn_shown = self.game.state.table.turn, 0
        tell("", f"Taken back. It is turn {self._turn_told} again.")

    def _hint(self, view: View, items: Sequence[Item]) -> None:
        evaluator = evaluator_for(self.rules)
        chances = evaluator.values(view)
        best, *others = sorted(items, key=lambda item: -chances[item.choice])[:HINTS_SHOWN]
        tell(f"Hint: expert would choose {best.entry}. Your chance of winning, by its estimate:")
        for item in (best, *others):
            tell(f"  {item.entry:>2}  {chances[item.choice]:6.1%}  {item.label}", indent=14)
        tell(*(f"! {doubt}" for doubt in doubts_about(evaluator.net)), indent=2)


def is_typing() -> bool:
    """Whether entries come from somebody who sees each prompt before answering it."""
    return sys.stdin is not None and sys.stdin.isatty()


def show(lines: Iterable[str]) -> None:
    """Lines that are already safe, and fit. Their colours are only for a terminal."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    try:
        for line in lines:
            click.echo(line, color=False if plain else None)
    except OSError as error:
        raise NoScreen(error.errno, error.strerror) from None


def tell(*lines: str, indent: int = 0) -> None:
    show(part for line in lines for part in fitted(line, indent))


def read(prompt: str) -> str | None:
    """None once there is no more to read."""
    try:
        entry = input(prompt)
    except UnicodeDecodeError:
        return "�"
    except (EOFError, OSError, RuntimeError):  # The last is for a closed standard input.
        show([""])
        return None
    if not is_typing():
        show([escaped(entry.strip()[:20])])
    return entry.strip().removeprefix("\ufeff")
