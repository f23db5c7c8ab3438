"""Gains from lucky rolls, which wait for a GM to agree."""

from collections.abc import Collection, Sequence
from typing import Any

from engine import limits
from engine.characters.character import Character
from engine.characters.ids import ChannelIds, CharacterId, RowId
from engine.entities import Entity, EntityKind
from engine.journal.actions import Action, Change, ChangeMode, Kind, Rolled, Visibility
from engine.journal.state import Scene, TableState


class Offer(Entity):
    """A skill increase or XP that a lucky roll earned, waiting for a GM to agree. A skill has at most one open."""

    KIND = EntityKind.OFFER

    character_id: CharacterId
    skill: str | None = None  # None for XP
    action_id: RowId | None = None  # the roll that earned it
    seen_in: ChannelIds = ()  # where it was earned, and a public thread's parent

    @property
    def character_ids(self) -> Collection[int]:
        return (self.character_id,)


def open_offer(state: TableState, rolled: Rolled, action_id: int) -> Offer | None:
    """Return the open offer that this roll earned, or that was already open for its skill."""
    for offer in state.live(Offer):
        if not rolled.character or offer.character_id != rolled.character.id:
            continue
        if offer.skill == rolled.skill if rolled.earns_offer else offer.skill is None and offer.action_id == action_id:
            return offer
    return None


def earned_by(scene: Scene, rolls: Sequence[Rolled], mode: ChangeMode) -> list[Change[Any]]:
    """Return the changes that offer a skill increase or XP for each roll that earns one, as far as there is room."""
    offers: list[Offer] = []
    for rolled in rolls:
        if rolled.character is None or not (rolled.earns_offer or rolled.earns_xp):
            continue
        skill = rolled.skill if rolled.earns_offer else None
        others = (*scene.state.live(Offer), *offers)
        waiting = sum(offer.character_id == rolled.character.id and offer.skill == skill for offer in others)
        if waiting < (1 if skill else limits.XP_OFFERS):
            offer = Offer(id=scene.new_id(), character_id=rolled.character.id, skill=skill, action_id=scene.action_id)
            offers.append(offer.but(seen_in=scene.actor.seen_in))
    return [Change(None, offer, mode) for offer in offers]


def earned_in_public(scene: Scene, action: Action) -> list[Change[Any]]:
    """Make the offers that a public action's rolls earn. A secret roll makes its offer when it is revealed."""
    return earned_by(scene, action.first_rolls, ChangeMode.PERMANENT) if action.visibility is Visibility.PUBLIC else []


def following_rename(state: TableState, character: Character, old: str, new: str) -> list[Change[Any]]:
    """Return the change that keeps a character's open offer with its skill, which has been renamed."""
    own = (offer for offer in state.live(Offer) if offer.character_id == character.id)
    return [Change(offer, offer.but(skill=new), ChangeMode.AUTOMATIC) for offer in own if offer.skill == old]


def settle(offer: Offer, character: Character, agreed: bool) -> Action:
    """Close an offer. If a GM agrees, the character has the gain, unless the skill can go no higher."""
    changes: list[Change[Any]] = [Change(offer, offer.but(removed=True))]
    if agreed and (raised := _with_gain(character, offer.skill)):
        changes.insert(0, Change(character, raised))
    return Action(Kind.CRITICAL, Visibility.PUBLIC, changes=changes)


def _with_gain(character: Character, skill: str | None) -> Character | None:
    """Return the character with a skill raised or, with no skill, XP added. Return None if it can go no higher."""
    game, sheet = character.game, character.sheet
    if skill is None:
        experience = game.require_experience()
        return character.but(sheet=experience.add(sheet, experience.EARNED))
    training = game.require_training()
    return character.but(sheet=training.raise_skill(sheet, skill)) if training.can_raise(sheet, skill) else None
