"""A state machine, a frozen dataclass of settings, and a parent class."""
from dataclasses import dataclass

from vm_sim import Bot, Crew, holds, opponents, progress_of


@dataclass(frozen=True)
class Settings:
    panic_at: int = 4


SETTINGS = Settings()
CALM, PANIC = range(2)


class Watchful(Bot):
    @staticmethod
    def danger(view):
        return max(progress_of(view, seat) for seat in opponents(view))

    def mirror(self, view):
        return self.danger(view) > 0


class Moody(Watchful):
    mood = CALM

    def prepare(self, view):
        if self.danger(view) >= SETTINGS.panic_at and not all(holds(view, view.seat, t) for t in Crew):
            self.mood = PANIC
        return Bot.prepare(self, view)

    def mirror(self, view):
        richer = sum(1 for player in view.players if player.berrys > view.me.berrys)
        return self.mood == PANIC or richer >= 2 or super().mirror(view)
