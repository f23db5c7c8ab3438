"""Taking forgotten users out of what they shared with others: fights, attacks, asks and a table's past GMs."""

from dataclasses import dataclass
from typing import Any

from engine.checks.asks import Ask
from engine.combat.attack import Attack, Blow, Combatant, Result
from engine.combat.encounter import Encounter, Turn
from engine.entities import Entity
from engine.journal.edits import Delta, Edit
from engine.rules.fighting import Strike, Weapon

_UNKNOWN_STRIKE = Strike(weapon=Weapon(name="Something", skill="", damage=0))


@dataclass(frozen=True)
class Erasure:
    """Users who are being forgotten, and their characters. The ids of characters may stay, since they lead nowhere."""

    user_ids: frozenset[int]
    character_ids: frozenset[int]

    def entity(self, entity: Entity) -> Entity | None:
        """Return an entity with the forgotten users taken out, or None if it is theirs alone, as a draft is."""
        is_theirs = entity.owner_id in self.user_ids
        match entity:
            case Encounter():
                past_turns = {revision: self._turn(turn) for revision, turn in entity.past_turns.items()}
                gm_id = None if is_theirs else entity.gm_id
                return entity.but(gm_id=gm_id, turn=self._turn(entity.turn), past_turns=past_turns)
            case Attack():
                return self._attack(entity)
            case Ask():
                return entity.but(asker_id=None, note="") if is_theirs else entity
        return None if is_theirs or not self.character_ids.isdisjoint(entity.character_ids) else entity

    def _turn(self, turn: Turn) -> Turn:
        """Return a turn without its record of what effects did to the forgotten characters."""
        return turn.but(ticks=tuple(tick for tick in turn.ticks if tick.character_id not in self.character_ids))

    def _attack(self, attack: Attack) -> Attack:
        """Return an attack with the forgotten characters' blows called off or, if answered, cut to their verdicts."""
        if self.character_ids.isdisjoint(attack.character_ids):
            return attack
        results, followed_up = (
            {index: self._result(attack.blows[index], result) for index, result in by_blow.items()}
            for by_blow in (attack.results, attack.followed_up)
        )
        blows = tuple(map(self._blow, attack.blows))
        return attack.without(self.character_ids).but(blows=blows, results=results, followed_up=followed_up)

    def _result(self, blow: Blow, result: Result) -> Result:
        """Return a blow's result, with only its verdict left if an erased character was in it."""
        if self.character_ids.isdisjoint((blow.attacker.id, blow.target.id)):
            return result
        return Result(verdict=result.verdict, victim=result.victim, action_id=result.action_id)

    def _blow(self, blow: Blow) -> Blow:
        """Return a blow with any forgotten character's name hidden, and their weapon too if they struck it."""
        strike = _UNKNOWN_STRIKE if blow.attacker.id in self.character_ids else blow.strike
        return blow.but(attacker=self._combatant(blow.attacker), target=self._combatant(blow.target), strike=strike)

    def _combatant(self, combatant: Combatant) -> Combatant:
        """Return one side of a blow, renamed "Someone" if it is a forgotten character."""
        return combatant.but(name="Someone") if combatant.id in self.character_ids else combatant

    def delta(self, document: str, attack: Attack | None = None) -> str:
        """Return a stored change to a table, a fight or this attack, without the erased users and characters."""
        delta = Delta.model_validate_json(document)
        edits = tuple(self._edit(edit, attack) for edit in delta.edits)
        return document if edits == delta.edits else delta.but(edits=edits).model_dump_json(exclude_defaults=True)

    def _edit(self, edit: Edit, attack: Attack | None) -> Edit:
        """Return an edit with the forgotten users taken out of both its values."""

        def without_them(value: Any) -> Any:
            if value and edit.path == ("gms",):
                return value | {"users": [user_id for user_id in value["users"] if user_id not in self.user_ids]}
            if value and edit.path == ("turn",):
                return self._turn(Turn.model_validate(value)).model_dump(mode="json")
            if value and attack and edit.path[0] == "followed_up":
                blow = attack.blows[int(edit.path[1])]
                return self._result(blow, Result.model_validate(value)).model_dump(mode="json")
            return value

        return edit.but(before=without_them(edit.before), after=without_them(edit.after))
