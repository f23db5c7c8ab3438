"""An attack as it is stored: its blows, and what came of each."""

from collections.abc import Callable, Collection, Mapping
from typing import Self

from pydantic import model_validator

from engine.characters.character import Character
from engine.characters.ids import ChannelIds, CharacterId, RowId
from engine.combat.encounter import Encounter
from engine.dice.rolls import Roll
from engine.entities import Entity, EntityKind
from engine.frozen import FrozenModel
from engine.journal.edits import Delta
from engine.journal.state import TableState
from engine.rules.fighting import ExchangeStep, Side, Strike, Verdict
from engine.text.wording import count, together


class Combatant(FrozenModel):
    """One side of a blow, as the channel knew them when it was declared."""

    id: CharacterId
    name: str
    is_npc: bool = False

    @classmethod
    def of(cls, character: Character) -> Self:
        """Return the character's id, public name and whether it is an NPC, as a blow stores them."""
        return cls(id=character.id, name=character.public_name, is_npc=character.is_npc)

    def name_to_show(self, present_name: str | None) -> str:
        """Return a player's character's present name, if it has one, or an NPC's name as it was announced."""
        return present_name if present_name and not self.is_npc else self.name


class Blow(FrozenModel):
    """One attacker's strike at one target."""

    attacker: Combatant
    target: Combatant
    strike: Strike
    made_while_down: bool = False  # as a GM may rule, so the attacker's fall does not call it off

    def side(self, side: Side) -> Combatant:
        """Return the attacker or the target, whichever this side is."""
        return self.attacker if side is Side.ATTACKER else self.target


class Result(FrozenModel):
    """The outcome of one blow of an attack: its verdict, who was hurt, and the steps that decided it."""

    verdict: Verdict
    victim: Side | None = None
    health: str = ""  # the victim's as the blow left it, as players may see it
    happenings: tuple[ExchangeStep, ...] = ()
    offers_counter: bool = False
    action_id: RowId | None = None
    check: Roll | None = None  # the attacker's whole roll, if it missed and can be followed up


class Attack(Entity):
    """One or more blows, each of which waits until its target answers. The dictionaries are keyed by their index.

    It is an entity of its own, since it can be made outside a fight and its card outlives one.
    """

    KIND = EntityKind.ATTACK
    UNJOURNALLED = ("results",)  # dice are never unrolled

    game: str
    blows: tuple[Blow, ...]
    seen_in: ChannelIds = ()  # where it was made, and a public thread's parent
    encounter_id: RowId | None = None  # the fight that everyone in it is in, if there is one
    turn_id: RowId | None = None  # the action that began the turn which its last answer ends
    results: dict[int, Result] = {}
    applied: dict[int, bool] = {}  # an undo takes a blow out of here, and leaves its dice in `results`
    followed_up: dict[int, Result] = {}  # in place of a miss in `results`
    called_off: dict[int, bool] = {}
    counters_closed: dict[int, bool] = {}

    @model_validator(mode="after")
    def _require_known_blows(self) -> Self:
        """Raise ValueError if a result is for a blow that the attack lacks, or an applied blow has no result."""
        if not self.applied.keys() | self.followed_up.keys() <= self.results.keys() <= set(range(len(self.blows))):
            raise ValueError("it has a result for a blow that it lacks")
        return self

    def title_of_change(self, delta: Delta, present_names: Mapping[int, str]) -> str:
        """Return a title such as "Mika’s attack on Ren", for the blows that a change is about, or else for all.

        Players' characters go by any name in `present_names`.
        """

        def name(side: Combatant) -> str:
            return side.name_to_show(present_names.get(side.id))

        changed = {int(edit.path[1]) for edit in delta.edits if edit.path[0] in ("applied", "called_off")}
        indexes = sorted(changed or range(len(self.blows)))
        blows = [self.blows[index] for index in indexes]
        attackers = list(dict.fromkeys(name(blow.attacker) for blow in blows))
        targets = list(dict.fromkeys(name(blow.target) for blow in blows))
        title = f"{together(attackers)}’s attack on {together(targets)}"
        is_only_part = any(
            name(blow.attacker) in attackers and name(blow.target) in targets
            for index, blow in enumerate(self.blows)
            if index not in indexes
        )
        return f"{count(len(blows), 'blow')} of {title}" if is_only_part else title

    def result_of(self, index: int) -> Result:
        """Return what came of a blow that has been answered, after any follow-ups."""
        return self.followed_up.get(index) or self.results[index]

    @property
    def waiting(self) -> dict[int, Blow]:
        """The blows that have yet to be answered."""
        if self.removed:
            return {}
        closed = self.results.keys() | self.called_off.keys()
        return {index: blow for index, blow in enumerate(self.blows) if index not in closed}

    @property
    def open_counters(self) -> dict[int, Blow]:
        """The blows whose target may still strike back."""
        standing = (index for index in self.applied if index not in self.counters_closed)
        return {index: self.blows[index] for index in standing if self.results[index].offers_counter}

    @property
    def is_live(self) -> bool:
        """Whether any blow still waits for a defence, or any target may still strike back."""
        is_all_answered = len(self.results) == len(self.blows)
        if is_all_answered and not any(result.offers_counter for result in self.results.values()):
            return False  # the usual case, and quick to tell
        return bool(self.waiting or self.open_counters)

    @property
    def character_ids(self) -> Collection[int]:
        return {combatant.id for blow in self.blows for combatant in (blow.attacker, blow.target)}

    def calling_off(self, is_off: Callable[[Blow], bool]) -> Self:
        """Return the attack with each unanswered blow for which `is_off` holds cancelled."""
        indexes = [index for index, blow in self.waiting.items() if is_off(blow)]
        return self.but(called_off=self.called_off | dict.fromkeys(indexes, True)) if indexes else self

    def closing_counters(self, defender_ids: Collection[int]) -> Self:
        """Return the attack with these defenders' chances to strike back withdrawn."""
        indexes = [index for index, blow in self.open_counters.items() if blow.target.id in defender_ids]
        return self.but(counters_closed=self.counters_closed | dict.fromkeys(indexes, True)) if indexes else self

    def without(self, character_ids: Collection[int]) -> Self:
        """Return the attack with these characters' unanswered blows, and their chances to strike back, cancelled."""
        attack = self.calling_off(lambda blow: blow.attacker.id in character_ids or blow.target.id in character_ids)
        return attack.closing_counters(character_ids)


def awaited_attack(state: TableState, encounter: Encounter) -> Attack | None:
    """Return the attack whose last answer will end this fight's turn."""
    for attack in state.live(Attack):
        if attack.turn_id and attack.turn_id == encounter.turn.action_id and attack.waiting:
            return attack
    return None


def is_under_attack(state: TableState, character_id: int) -> bool:
    """Return whether a blow is waiting for this character's answer."""
    return any(blow.target.id == character_id for attack in state.live(Attack) for blow in attack.waiting.values())
