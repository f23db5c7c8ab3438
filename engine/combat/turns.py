"""Passing the turn, and what effects do as turns begin and end."""

from typing import Any

from engine import limits
from engine.characters.character import Character
from engine.characters.effects import expired
from engine.combat import initiative
from engine.combat.encounter import Encounter, Tick, Turn
from engine.combat.harm import harm_between, hurt
from engine.combat.order import Order, is_passed_over
from engine.dice.amounts import roll_amount, stored_amount
from engine.dice.rolls import Dice
from engine.errors import Refusal
from engine.journal.actions import Action, Change, ChangeMode, Happened, Kind, Rolled, Visibility
from engine.journal.events import Hurt, PassedOver
from engine.journal.state import Scene


def pass_turn(scene: Scene, encounter: Encounter, cause_id: int | None = None) -> Action:
    """End the turn and begin the next. It goes on past anyone whom their effects leave unable to act."""
    start = order = Order.of(scene, encounter)
    effects = _TurnEffects(dict(order.characters), scene.dice)
    for _ in range(len(order.characters) + 1):
        effects.end_turn(order)
        order = _next_turn(order, effects, scene.dice)
        effects.begin_turn(order)
        begun = tuple(dict.fromkeys((*order.turn.begun, *(character.id for character in order.up))))
        order = Order(order.encounter.but(turn=order.turn.but(begun=begun)), effects.characters)
        if order.able or all(character.is_down for character in effects.characters.values()):
            break
    turn = order.turn.but(action_id=scene.action_id, ticks=tuple(effects.ticks))
    reordered = order.encounter.but(turn=encounter.turn)
    changes: list[Change[Any]] = [
        Change(encounter, reordered, ChangeMode.AUTOMATIC),
        Change(reordered, reordered.but(turn=turn)),
    ]
    for before in start.characters.values():
        after = effects.characters[before.id]
        if after is not before:
            changes.append(Change(before, after, ChangeMode.AUTOMATIC))
    events = [Happened(tick.event, effects.characters[tick.character_id]) for tick in effects.ticks]
    return Action(
        Kind.TURN,
        Visibility.PUBLIC,
        effects.rolls,
        changes,
        events=events,
        cause_id=cause_id,
        channel_id=encounter.channel_id,
    )


def _next_turn(order: Order, effects: "_TurnEffects", dice: Dice) -> Order:
    """Return the order at its next turn. A new round may bring new initiative, and so begin with someone else."""
    encounter, turn = order.encounter, order.next_turn()
    if turn.round > order.turn.round > 0:
        encounter, rolls = initiative.for_new_round(Order(encounter, effects.characters), turn.round, dice)
        effects.rolls += rolls
        if encounter is not order.encounter:
            turn = Order(encounter.but(turn=Turn(round=turn.round)), effects.characters).next_turn()
    return Order(encounter.but(turn=turn), effects.characters)


class _TurnEffects:
    """Applies effects to the fighters, and collects the rolls and ticks."""

    def __init__(self, characters: dict[int, Character], dice: Dice) -> None:
        self.characters = characters
        self.rolls: list[Rolled] = []
        self.ticks: list[Tick] = []
        self._dice = dice

    def end_turn(self, order: Order) -> None:
        """Remove the expired effects of those whose turn is ending."""
        for character in order.up:
            if character.parts.effects:
                self.characters[character.id] = expired(self.characters[character.id])

    def begin_turn(self, order: Order) -> None:
        """Deal the effects' damage to those whose turn is beginning, and count their effects down."""
        for character in order.up:
            # Someone who left a group during its turn takes the rest of that turn later.
            if character.parts.effects and not character.is_down and character.id not in order.turn.begun:
                self.characters[character.id] = self._counted_down(self._damaged(character))

    def _damaged(self, character: Character) -> Character:
        """Return the character after each effect's damage for this turn, and record the rolls and the harm."""
        for name, effect in character.parts.effects.items():
            if not effect.damage or effect.rounds == 0 or character.is_down:
                continue
            try:
                amount, roll = roll_amount(stored_amount(effect.damage), self._dice, limits.LARGEST_COUNT)
                after, _ = hurt(character, amount, True, self._dice)
            except Refusal:  # dice that can't be rolled, as by dividing by zero, must not stop the fight
                continue
            if roll:
                self.rolls.append(Rolled.by(after, roll, is_telling=True))
            event = Hurt(effect=name, harm=harm_between(character, after))
            self.ticks.append(Tick(character_id=character.id, event=event))
            character = after
        return character

    def _counted_down(self, character: Character) -> Character:
        """Return the character with a turn taken off each timed effect, and record if their turn is skipped."""
        effects = {
            name: effect.but(rounds=effect.rounds - 1) if effect.rounds else effect
            for name, effect in character.parts.effects.items()
        }
        character = character.with_parts(effects=effects)
        if is_passed_over(character):
            self.ticks.append(Tick(character_id=character.id, event=PassedOver()))
        return character
