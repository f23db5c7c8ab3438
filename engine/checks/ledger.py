"""Collecting the changes that one roll's consequences make to characters, and taking an outcome's back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Flag, auto
from typing import Any

from engine.characters import effects
from engine.characters.character import Character
from engine.characters.parts import Effect
from engine.characters.party import PartyCounter, as_shown
from engine.dice.consequences import Amounts, paying
from engine.dice.rolls import Roll
from engine.entities import EntityKind, Path
from engine.errors import Refusal
from engine.journal.actions import Change, ChangeMode, Happened
from engine.journal.edits import Delta, delta_between
from engine.journal.events import Fell, LeftAlone, Stopped, Unpaid
from engine.journal.lines import Line
from engine.journal.state import Scene
from engine.rules.consequences import Move
from engine.rules.sheets import Unit


class Share(Flag):
    """Which numbers a consequence is to move now. A secret roll leaves what players can see until it is revealed."""

    NONE = 0
    OWN = auto()
    PARTY = auto()
    ALL = OWN | PARTY


class Ledger:
    """Collects the changes and events that an action's consequences cause, and tracks the characters so far."""

    def __init__(self, scene: Scene, known: Mapping[int, Character] | None = None) -> None:
        self.scene = scene
        self.changes: list[Change[Any]] = []
        self.events: list[Happened] = []
        self.used_effects: Collection[tuple[int, str]] = ()  # by character id and name: these are not given again
        self._characters = dict(known or {})
        self._to_take_back: list[tuple[int, Amounts]] = []  # each with its character's id

    def get(self, character_id: int | None) -> Character | None:
        """Return a character as it now stands, or None if it is not in play."""
        if character_id and character_id not in self._characters:
            self._characters |= self.scene.characters([character_id])
        return self._characters.get(character_id or 0)

    def __getitem__(self, character_id: int) -> Character:
        character = self.get(character_id)
        assert character is not None
        return character

    def put(
        self,
        after: Character,
        mode: ChangeMode = ChangeMode.DIRECT,
        outcome_of: int | None = None,
        set_paths: frozenset[Path] = frozenset(),
    ) -> None:
        """Record a change to a character. It joins their last change, if that is of the same sort."""
        before = self[after.id]
        if after is before:
            return
        self._characters[after.id] = after
        if any(isinstance(happened.event, Stopped) for happened in self.events):
            self._withdraw_stops(before, after)
        for index, change in reversed(list(enumerate(self.changes))):
            if change.after.key == after.key:
                if (change.mode, change.outcome_of) != (mode, outcome_of):
                    break
                self.changes[index] = replace(change, after=after, set_paths=change.set_paths | set_paths)
                return
        self.changes.append(Change(before, after, mode, outcome_of, set_paths))

    def apply(
        self, character_id: int, amounts: Amounts, outcome_of: int | None = None, share: Share = Share.ALL
    ) -> Sequence[Move]:
        """Apply amounts to a character, and note what stopped at a limit. `outcome_of` is as on `Change`."""
        if not amounts:
            return ()
        before = self[character_id]
        amounts = _by_present_skills(amounts, before)
        names = (*amounts.change, *amounts.set, *amounts.refill, *amounts.ticks)
        if gone := tuple(name for name in names if not before.sheet.current_name(name)):
            self.events.append(Happened(LeftAlone(names=gone, have_gone=True), before))
        amounts = _share_of(amounts, before, share)
        after, moves = _moved(before, amounts)
        stopped = [move.name for move in moves if move.stopped]
        if (effect := amounts.effect) and (outcome_of is None or (character_id, effect.name) not in self.used_effects):
            after = effects.with_new_effects(after, [effect])
            if effect.name in before.parts.effects and before.parts.effects == after.parts.effects:
                stopped.append(effect.name)  # they have it already, and effects of one name don't add up
            stopped += [] if effect.name in after.parts.effects else ["Effects"]
        self.put(after, outcome_of=outcome_of, set_paths=_set_paths(before, amounts))
        if stopped and not before.is_npc:
            self.events.append(_remark(Stopped(names=tuple(stopped)), before))
        return moves

    def _withdraw_stops(self, before: Character, after: Character) -> None:
        """Stop saying that a number is at its limit, if this change to its character has moved it again."""
        numbers = before.sheet.numbers()
        moved = {name for name, value in after.sheet.numbers().items() if numbers.get(name) != value}
        kept = []
        for happened in self.events:
            event, character = happened.event, happened.character
            if not (isinstance(event, Stopped) and character and character.id == after.id):
                kept.append(happened)
            elif names := tuple(name for name in event.names if name not in moved):
                kept.append(_remark(Stopped(names=names), character))
        self.events[:] = kept

    def pay(self, character_id: int, cost: Mapping[str, int], share: Share = Share.ALL) -> Sequence[Move]:
        """Take a cost, or refuse if it can no longer be paid."""
        before = self[character_id]
        after, moves = _moved(before, _share_of(paying(cost), before, share))
        for move in moves:
            if move.stopped:
                raise Refusal(f"{move.name} changed just then, and is now too low. Nothing was rolled.")
        self.put(after)
        return moves

    def pay_late(self, character_id: int, cost: Mapping[str, int], share: Share) -> bool:
        """Take a secret roll's cost as it is revealed. If it can no longer be paid, note that and return False."""
        before = self[character_id]
        _, moves = _moved(before, _share_of(paying(cost), before, share))
        if too_low := tuple(move.name for move in moves if move.stopped):
            self.events.append(_remark(Unpaid(names=too_low), before))
            return False
        self.apply(character_id, paying(cost), share=share)
        return True

    def apply_own(self, character_id: int, roll: Roll, blow: int = 0, share: Share = Share.ALL) -> list[Move]:
        """Apply all that a roll does to whoever made it, other than its cost."""
        if roll.consequences is None:
            return []
        moves: list[Move] = []
        for amounts in roll.consequences.own:
            moves += self.apply(character_id, amounts, blow if amounts.follows_roll else None, share)
        return [*moves, *self.apply(character_id, roll.consequences.outcome, blow, share)]

    def with_values_before_reveal(self, character_id: int, roll: Roll, waiting: Share) -> Roll:
        """Return a secret roll with the present value of each of the roller's numbers that its reveal is to set."""
        consequences, character = roll.consequences, self[character_id]
        if consequences is None:
            return roll
        shares = (_share_of(amounts, character, waiting) for amounts in (*consequences.own, consequences.outcome))
        names = {name for amounts in shares for name in amounts.set}
        set_from = {name: value for name, value in character.sheet.numbers().items() if name in names}
        return roll.but(consequences=consequences.but(set_from=set_from))

    def without_outdated(self, character_id: int, roll: Roll) -> Roll:
        """Return a secret roll that sets no number which has changed since it was rolled, and note any such."""
        assert roll.consequences is not None
        character = self[character_id]
        numbers = character.sheet.numbers()
        set_from, current_name = roll.consequences.set_from, character.sheet.current_name
        changed = tuple(name for name, was in set_from.items() if numbers.get(current_name(name), was) != was)
        if changed:
            self.events.append(_remark(LeftAlone(names=changed), character))
        return roll.but(consequences=roll.consequences.without_setting(changed))

    def count_check(self, character_id: int, roll: Roll) -> None:
        """Count a roll against the effects that last for some checks."""
        character = self[character_id]
        if character.parts.has_counted_effects:
            self.put(effects.after_check(character, roll), ChangeMode.AUTOMATIC)

    def take_back(self, lines: Iterable[Line], roller_id: int) -> list[Move]:
        """Reverse the changes in these lines, as far as limits allow, and return how the roller's numbers moved.

        The party's go through the roller's sheet.
        """
        for line in reversed(list(lines)):
            if line.delta is None or line.entity is None:
                continue
            if line.entity.kind is EntityKind.PARTY:
                self._to_take_back.append((roller_id, _reversed_party_amounts(line.delta)))
            elif character := self.get(line.character_id):
                self.put(_without_wounds_and_effects(character, line.delta))
                self._to_take_back.append((character.id, _reversed_amounts(line.delta)))
        return self.take_back_the_rest(roller_id)

    def take_back_the_rest(self, roller_id: int) -> list[Move]:
        """Take back whatever a limit has stopped so far, and return how the roller's numbers moved.

        A gain that has been spent then comes out of the new outcome's, so that it is not had twice.
        """
        rollers_moves: list[Move] = []
        waiting, self._to_take_back = self._to_take_back, []
        for character_id, amounts in waiting:
            after, moves = _moved(self[character_id], amounts)
            self.put(after)
            stopped = (move for move in moves if move.stopped and move.name in amounts.change)
            if rest := {move.name: amounts.change[move.name] - (move.after - move.before) for move in stopped}:
                self._to_take_back.append((character_id, Amounts(change=rest)))
            if character_id == roller_id:
                rollers_moves += [move._replace(stopped=False) for move in moves]
        return rollers_moves

    def falls(self) -> list[Happened]:
        """Return an event for each player's character whom the changes so far have put down."""
        at_first: dict[int, Character] = {}
        for change in self.changes:
            if isinstance(change.before, Character) and not change.before.is_npc:
                at_first.setdefault(change.before.id, change.before)
        fallen = (before for before in at_first.values() if self[before.id].is_down and not before.is_down)
        return [Happened(Fell(), character) for character in fallen]

    def spent_gains(self, character_id: int) -> list[str]:
        """Return the names of this character's numbers that are too low for a gain to be taken back in full."""
        waiting = (amounts.change for owner_id, amounts in self._to_take_back if owner_id == character_id)
        return [name for change in waiting for name, amount in change.items() if amount < 0]


def _remark(event: Stopped | Unpaid | LeftAlone, character: Character) -> Happened:
    """Return an event about some of a character's numbers, marking those that are the party's."""
    shared = {counter.name for counter in character.sheet.party_counters()}
    return Happened(event.but(of_party=tuple(name for name in event.names if name in shared)), character)


def _moved(character: Character, amounts: Amounts) -> tuple[Character, Sequence[Move]]:
    """Return the character with amounts applied to their sheet by its game's rules, and how each number moved."""
    rules = character.game.consequences
    if rules is None or character.parts.is_stand_in or not amounts.changes_sheet:
        return character, ()
    sheet, moves = rules.apply(character.sheet, amounts)
    return character.but(sheet=sheet), moves


def _set_paths(character: Character, amounts: Amounts) -> frozenset[Path]:
    """Return the paths of the character's values that these amounts set or refill."""
    if not (amounts.set or amounts.refill):
        return frozenset()
    after, _ = _moved(character, Amounts(set=amounts.set, refill=amounts.refill))
    party_paths = (("party", name) for name in after.sheet.party_changes())
    return frozenset((*(edit.path for edit in delta_between(character, after).edits), *party_paths))


def _by_present_skills(amounts: Amounts, character: Character) -> Amounts:
    """Return amounts with the present name of each own skill that has been renamed since they were worked out."""
    if not character.parts.former_skills:
        return amounts

    def renamed(values: Mapping[str, int]) -> dict[str, int]:
        is_present = character.sheet.current_name
        return {name if is_present(name) else character.current_skill_name(name): values[name] for name in values}

    return amounts.but(change=renamed(amounts.change), set=renamed(amounts.set), ticks=renamed(amounts.ticks))


def _share_of(amounts: Amounts, character: Character, share: Share) -> Amounts:
    """Return only the amounts in this share: those for the character's own sheet, for party counters, or both."""
    if share is Share.ALL or not amounts:
        return amounts
    party = {counter.name for counter in character.sheet.party_counters()}

    def is_shared(name: str) -> bool:
        return (Share.PARTY if character.sheet.current_name(name) in party else Share.OWN) in share

    return Amounts(
        change={name: amount for name, amount in amounts.change.items() if is_shared(name)},
        set={name: value for name, value in amounts.set.items() if is_shared(name)},
        refill=tuple(filter(is_shared, amounts.refill)),
        ticks=amounts.ticks if Share.OWN in share else {},
        effect=amounts.effect if Share.OWN in share else None,
    )


def _reversed_amounts(delta: Delta) -> Amounts:
    """Return the amounts that take back what a recorded change did to a sheet's numbers and skill ticks."""
    pairs = [(before, after) for before, after in delta.readings if before and after and not after.item]
    change = {after.name: before.value - after.value for before, after in pairs}
    readings = [(before or after, before is not None) for before, after in delta.readings]
    ticks = {reading.name: was_ticked for reading, was_ticked in readings if reading and reading.unit is Unit.TICK}
    return Amounts(change=change, ticks=ticks)


def _reversed_party_amounts(delta: Delta) -> Amounts:
    """Return the amounts that take back what a recorded change did to the party's counters."""
    change = {}
    for edit in delta.edits:
        if edit.path[0] == "counters" and edit.before and edit.after:
            before, after = as_shown(PartyCounter(**edit.before), PartyCounter(**edit.after))
            change[after.name] = before.now - after.now
    return Amounts(change=change)


def _without_wounds_and_effects(character: Character, delta: Delta) -> Character:
    """Return the character with a recorded change's edits to their wounds and effects reversed."""
    for edit in delta.edits:
        if edit.path == ("parts", "wounds"):
            character = character.with_parts(wounds=max(0, character.parts.wounds + edit.before - edit.after))
        elif edit.path[:2] == ("parts", "effects"):
            remaining = {name: effect for name, effect in character.parts.effects.items() if name != edit.path[2]}
            earlier = {edit.path[2]: Effect.model_validate(edit.before)} if edit.before else {}
            character = character.with_parts(effects=remaining | earlier)
    return character
