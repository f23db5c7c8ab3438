"""A GM's request for a roll, and who has yet to answer it."""

from collections.abc import Collection
from typing import Any

from engine.characters.character import Character, Status, require_able
from engine.characters.ids import CharacterId, RowId
from engine.checks.groups import GroupCheck
from engine.entities import Entity, EntityKind
from engine.errors import Refusal, Remedy
from engine.journal.actions import Action, Change, ChangeMode, Kind, Visibility
from engine.journal.state import Scene, TableState


class Ask(Entity):
    """A GM's request that some characters make a check, and who has answered it."""

    KIND = EntityKind.ASK

    check: GroupCheck
    asker_id: int | None = None
    action_id: RowId | None = None  # the action that made it, with which its damage is undone
    note: str = ""
    blind: bool = False
    closed: bool = False
    is_a_save: bool = False  # one of a game's actions made it
    felled: dict[CharacterId, bool] = {}  # NPCs whom its damage put down, which is all that players learn of it
    answered: dict[CharacterId, RowId] = {}  # the action that holds each roll
    handed_over: dict[CharacterId, bool] = {}  # those who changed hands after answering, and their copies
    is_finished: bool = False  # all who could have answered, so it waits on nobody who comes or recovers later

    @property
    def is_live(self) -> bool:
        """Whether the request is still open: neither closed nor undone."""
        return not (self.removed or self.closed)

    @property
    def character_ids(self) -> Collection[int]:
        return (*(self.check.members or ()), *self.answered)

    @property
    def owner_id(self) -> int | None:
        return self.asker_id

    @property
    def seen_in(self) -> tuple[int, ...]:
        return self.check.seen_in

    def has_answer_for(self, character: Character, state: TableState) -> bool:
        """Return whether this character has answered or, if the party was asked, any character of the same player."""
        if character.id in self.answered or character.id in self.handed_over:
            return True
        if self.check.members is not None:
            return False
        # Only some commands load those who are deleted or have moved, so their answers must count for none.
        answerers = filter(None, map(state.characters.get, self.answered.keys() - self.handed_over.keys()))
        here = (one for one in answerers if one.status is not Status.DELETED and one.table_id == state.table.id)
        return any(answerer.owner_id == character.owner_id for answerer in here)

    def yet_to_roll(self, scene: Scene) -> list[Character]:
        """Return those who were asked and have not answered, each with the party's own skills to borrow.

        Once it is finished, these are only those who can't answer.
        """
        party = [character for character in scene.state.characters.values() if character.active]
        if self.check.members is None:
            asked = [character for character in party if character.is_present]
        else:
            asked = list(scene.characters(self.check.members).values())
        waiting = [character for character in asked if not self.has_answer_for(character, scene.state)]
        waiting = [character.borrowing_from(party) for character in waiting]
        return list(filter(self.why_left_out, waiting)) if self.is_finished else waiting

    def waiting_on(self, scene: Scene) -> list[Character]:
        """Return those who can still answer, and have not."""
        unanswered = self.yet_to_roll(scene) if self.is_live else []
        return [character for character in unanswered if not self.why_left_out(character)]

    def why_left_out(self, character: Character) -> Refusal | None:
        """Return why this character is not waited on, if they are not."""
        if character.is_down:
            return Refusal("They are down.")
        return self.check.why_not(character)


def ask_for(scene: Scene, check: GroupCheck, note: str, blind: bool) -> Action:
    """Ask for a roll. The ask has its action's id, so that asks sort by age."""
    ask_id = scene.action_id
    ask = Ask(id=ask_id, action_id=ask_id, check=check, asker_id=scene.actor.user_id, note=note, blind=blind)
    if ask.yet_to_roll(scene) and not ask.waiting_on(scene):  # all of them are left out
        ask = ask.but(is_finished=True)
    visibility = Visibility.BLIND if blind else Visibility.PUBLIC
    return Action(Kind.ASK, visibility, changes=[Change(None, ask)], ask_id=ask_id)


def answer(scene: Scene, ask: Ask, character: Character) -> Action:
    """Return the action in which one character rolls the check that a GM asked for."""
    if not ask.is_live:
        raise Refusal("The GM has closed that request.", Remedy.MAKE_CHECK)
    is_asked = character.active if ask.check.members is None else character.id in ask.check.members
    if not is_asked:
        raise Refusal(f"{character.name} was not asked.")
    if ask.has_answer_for(character, scene.state):
        raise Refusal("That has been answered already. Each player rolls once.")
    require_able(character, scene.actor.is_gm, "make a check")
    answered = ask.but(answered=ask.answered | {character.id: scene.action_id})
    answered = answered.but(is_finished=not answered.waiting_on(scene))
    return Action(
        Kind.DICE if ask.check.is_dice else Kind.CHECK,
        Visibility.BLIND if ask.blind else Visibility.PUBLIC,
        [ask.check.rolled_by(character, scene.dice)],
        [Change(ask, answered, ChangeMode.PERMANENT)],
        note=ask.note,
        ask_id=ask.id,
    )


def close(ask: Ask) -> Action:
    """Return the action that closes a GM's request for a roll to further answers."""
    return Action(Kind.ASK, Visibility.PUBLIC, changes=[Change(ask, ask.but(closed=True))], ask_id=ask.id)


def after_handover(state: TableState, old_id: int, new_id: int) -> list[Change[Any]]:
    """Return the changes that keep a character's answers its own, and not its player's, as it changes hands."""
    return [
        Change(ask, ask.but(handed_over=ask.handed_over | {new_id: True}), ChangeMode.PERMANENT)
        for ask in state.live(Ask)
        if (old_id in ask.answered or old_id in ask.handed_over) and new_id not in ask.handed_over
    ]
