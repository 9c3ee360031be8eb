from typing import Annotated

from vm_sim import Between, Bot, Card, View, attack_action, baseline_action, can, random_fraction


class Grudge(Bot):
    """Storms whoever attacked it last."""

    patience: Annotated[int, Between(0, 40, "Turns for which it bears a grudge")] = 12
    _enemy: int = -1
    _since: int = 0

    def mirror(self, view: View) -> bool:
        self._enemy, self._since = view.rival, view.turn
        return random_fraction(self.luck) < 0.5

    def prepare(self, view: View) -> int:
        if self._enemy >= 0 and view.turn - self._since <= self.patience:
            storm = attack_action(Card.STORM, self._enemy)
            if can(view, storm):
                return storm
        return baseline_action(view)
