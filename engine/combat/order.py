"""The order of a fight: who acts together, who is up, who is next, and whom they can attack."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.characters.character import Character
from engine.combat.encounter import Encounter, Turn
from engine.errors import Refusal, Remedy
from engine.journal.state import Scene
from engine.rules.fighting import Mark


@dataclass(frozen=True)
class Order:
    """The turn order of a fight, with its characters. A place in it is one fighter, or NPCs who act together."""

    encounter: Encounter
    characters: Mapping[int, Character]  # those who are in it and in play

    @classmethod
    def of(cls, scene: Scene, encounter: Encounter) -> "Order":
        """Return a fight's turn order, with its characters named as the fight's channel knows them."""
        return cls(encounter, scene.in_channel(encounter.channel_id).characters(encounter.character_ids))

    @property
    def turn(self) -> Turn:
        return self.encounter.turn

    def group_of(self, character_id: int) -> str:
        """Return the name of the NPC group that a fighter acts with, or "". A player's character is in none."""
        character = self.characters.get(character_id)
        return "" if character and not character.is_npc else self.encounter.fighters[character_id].group

    @cached_property
    def places(self) -> list[list[int]]:
        """Every place, highest initiative first. It includes fighters who have left."""

        def rank(character_id: int) -> tuple[int, int, str, int]:
            fighter = self.encounter.fighters[character_id]
            return -fighter.initiative, -fighter.tiebreak, self.group_of(character_id), fighter.joined

        places: dict[object, list[int]] = {}
        for character_id in sorted(self.encounter.fighters, key=rank):
            places.setdefault(self.group_of(character_id) or character_id, []).append(character_id)
        return list(places.values())

    def place_of(self, character_id: int | None) -> list[int]:
        """Return the ids of all who share this fighter's place in the order, or [] if they have none."""
        return next((place for place in self.places if character_id in place), [])

    def is_yet_to_act(self, character_id: int, turn: Turn) -> bool:
        return character_id not in turn.done and self.encounter.fighters[character_id].first_round <= turn.round

    def is_surprised(self, character_id: int, round_number: int) -> bool:
        return round_number <= 1 and self.encounter.fighters[character_id].surprised

    def present(self, ids: Sequence[int]) -> list[Character]:
        """Return the characters with these ids who are still in the fight and in play."""
        return [self.characters[character_id] for character_id in ids if character_id in self.characters]

    @cached_property
    def up(self) -> list[Character]:
        """Those whose turn it is, even if they can't use it."""
        place = self.present(self.place_of(self.turn.character_id))
        return [character for character in place if self.is_yet_to_act(character.id, self.turn)]

    def named_for(self, turn: Turn) -> list[Character]:
        """Return whose turn this is, or was: those of its place who stand or, if none does, whoever began it."""
        place = self.up if turn == self.turn else self.present(self.place_of(turn.character_id))
        standing = [character for character in place if not character.is_down]
        return standing or [character for character in place if character.id == turn.character_id] or place

    @property
    def can_go_on(self) -> bool:
        """Whether someone is up, or the fight has yet to begin."""
        return self.turn.character_id is None or bool(self.up)

    @cached_property
    def acting(self) -> list[Character]:
        """Those whose turn it is, and who can use it."""
        return [
            character
            for character in self.up
            if not (character.is_down or is_passed_over(character) or self.is_surprised(character.id, self.turn.round))
        ]

    @cached_property
    def acting_while_down(self) -> list[Character]:
        """Those whose turn it is, who are down and can still use it."""
        return [character for character in self.up if acts_while_down(character)]

    @property
    def able(self) -> list[Character]:
        """Those whose turn it is, and who can attack or perform an action."""
        return [*self.acting, *self.acting_while_down]

    @cached_property
    def listed(self) -> list[Character]:
        """Everyone, in this round's order: those who have acted, those who are up, and those to come."""
        up = {character.id for character in self.up}

        def stage(character: Character) -> int:
            if character.id in up:
                return 1
            return 2 if self.is_yet_to_act(character.id, self.turn) else 0

        return sorted(self.present([member for place in self.places for member in place]), key=stage)

    def next_turn(self) -> Turn:
        """Return the turn after this one. Those who are down are passed over, unless they can still act or all are."""
        if not self.characters:
            raise Refusal("Nobody is in this fight yet.", Remedy.ADD_FIGHTERS)
        standing = [
            character.id
            for character in self.characters.values()
            if not character.is_down or acts_while_down(character)
        ]
        able = set(standing or self.characters)
        turn = Turn(round=max(1, self.turn.round), done=(*self.turn.done, *self.place_of(self.turn.character_id)))
        while True:
            for place in self.places:
                waiting = [member for member in place if self.is_yet_to_act(member, turn)]
                for member in waiting:
                    if member in able and not self.is_surprised(member, turn.round):
                        begun = self.turn.begun if turn.round == self.turn.round else ()
                        return turn.but(character_id=member, begun=tuple(one for one in begun if one not in turn.done))
                turn = turn.but(done=(*turn.done, *waiting))
            turn = Turn(round=turn.round + 1)

    def targets(self) -> tuple[list[Character], list[Character]]:
        """Return the foes of those who are up, and anyone else who stands. Where all are on one side, all are foes."""
        up = {character.id for character in self.up}
        others = [character for character in self.listed if character.id not in up and not character.is_down]
        if not self.up or len({character.is_npc for character in self.listed}) == 1:
            return others, []
        is_npcs_turn = self.up[0].is_npc
        foes = [character for character in others if character.is_npc != is_npcs_turn]
        return foes, [character for character in others if character.is_npc == is_npcs_turn]

    @property
    def is_won(self) -> bool:
        """Whether someone is down, and those who are up have either no foe left or nobody left to act for them."""
        foes, allies = self.targets()
        is_up_side_beaten = not (allies or self.able) and all(character.is_down for character in self.up)
        is_one_side = len({character.is_npc for character in self.listed}) == 1
        if is_one_side and len(foes) > 1:
            return False
        return any(character.is_down for character in self.listed) and (not foes or is_up_side_beaten)

    def spread(self, blows: int) -> list[Character]:
        """Return a foe for each of this many blows, if there are enough, and not the same ones each round."""
        foes, start = self.targets()[0], (self.turn.round - 1) * blows
        return [foes[(start + offset) % len(foes)] for offset in range(min(blows, len(foes)))]


def acts_while_down(character: Character) -> bool:
    """Return whether this character is down, and has an action that keeps their turn."""
    actions = character.game.actions
    if actions is None or character.parts.is_stand_in or not character.is_down:
        return False
    available = [action for action in actions.available(character.sheet, is_down=True) if not action.while_up]
    return any(action.in_fight and (action.keeps_npcs_turn or not character.is_npc) for action in available)


def is_passed_over(character: Character) -> bool:
    """Return whether a fighter's turn is skipped, because they spent its action in advance."""
    return any(effect.mark is Mark.SPENT and effect.rounds == 0 for effect in character.parts.effects.values())
