"""Adding to a check or a game's action all that its rolls do to the table, at once or when they are revealed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from engine.characters.character import Character
from engine.checks.asks import Ask
from engine.checks.groups import GroupCheck
from engine.checks.ledger import Ledger, Share
from engine.checks.secrecy import without_leaks
from engine.combat.harm import afflict
from engine.dice.consequences import TargetAmounts
from engine.dice.rolls import Roll
from engine.errors import StaleRoll
from engine.journal.actions import Action, Change, Happened, Rolled, Visibility
from engine.journal.events import Targeted
from engine.journal.lines import Line
from engine.journal.state import Scene


def with_consequences(scene: Scene, action: Action) -> Action:
    """Return a check or a game's action with the changes that its rolls make now."""
    if not any(rolled.changes_sheets for rolled in action.rolls):
        return action
    ledger, is_public = Ledger(scene), action.visibility is Visibility.PUBLIC
    targeted = (happened.character for happened in action.events if isinstance(happened.event, Targeted))
    targets = list(filter(None, targeted))
    rolls = [
        replace(rolled, roll=without_leaks(rolled.roll, rolled.character, targets)) if rolled.character else rolled
        for rolled in action.rolls
    ]
    for rolled in (rolled for rolled in rolls if rolled.changes_sheets):
        assert rolled.character is not None
        roll, character = rolled.roll, ledger.get(rolled.character.id)
        if character is None:
            continue
        if _has_changed(rolled.character, character):
            raise StaleRoll(action.faces)
        if character.is_npc or (action.is_seen and not roll.is_rivals):
            ledger.count_check(character.id, roll)
        if roll.consequences is None:
            continue
        share = _share_now(character.is_npc, is_public)
        ledger.pay(character.id, roll.consequences.cost, Share.ALL if action.is_seen else share)
        ledger.apply_own(character.id, roll, share=share)
        shares = {target.id: _share_now(target.is_npc, is_public) for target in targets}
        apply_to_targets(ledger, character, roll, shares, asks_saves=is_public)
    if not is_public:
        rolls = [_with_values_before_reveal(ledger, rolled) for rolled in rolls]
    events = [_with_health(ledger, happened, action.rolls[0].roll) for happened in action.events]
    events += [*ledger.events, *ledger.falls()]
    return replace(action, rolls=rolls, changes=[*action.changes, *ledger.changes], events=events)


def _share_now(is_npc: bool, is_public: bool) -> Share:
    """Return which of a roll's consequences apply at once: all in public, or in secret only an NPC's own."""
    if is_public:
        return Share.ALL
    return Share.OWN if is_npc else Share.NONE


def _with_values_before_reveal(ledger: Ledger, rolled: Rolled) -> Rolled:
    """Return a secret roll with the present value of each of the roller's numbers that its reveal is to set."""
    character = ledger.get(rolled.character.id) if rolled.character else None
    if character is None:
        return rolled
    waiting = ~_share_now(character.is_npc, is_public=False)
    return replace(rolled, roll=ledger.with_values_before_reveal(character.id, rolled.roll, waiting))


def _has_changed(as_rolled: Character, now: Character) -> bool:
    """Return whether the sheet that a roll was made from has changed, or an effect that the roll is to use up."""
    if as_rolled.parts.has_counted_effects and as_rolled.parts.effects != now.parts.effects:
        return True
    if as_rolled.sheet is now.sheet:
        return False
    return bool(as_rolled.journal_fields()["sheet"] != now.journal_fields()["sheet"])


def _with_health(ledger: Ledger, happened: Happened, roll: Roll) -> Happened:
    """Give the event for an NPC whom a roll has hurt or healed the word that players may know of its health."""
    if not (isinstance(happened.event, Targeted) and happened.character and happened.character.is_npc):
        return happened
    target = ledger.get(happened.character.id)
    parts = [part for part, _ in _target_parts(roll) if part.save is None]
    effects = tuple(part.amounts.effect.name for part in parts if part.amounts.effect)
    shows_health = target and any(part.damage is not None or part.heal is not None for part in parts)
    health = target.health(in_public=True) if target and shows_health else ""
    return replace(happened, event=Targeted(health=health, effects=effects))


def targeted_events(ledger: Ledger, roller: Character, roll: Roll, target_ids: Sequence[int]) -> list[Happened]:
    """Return an event for each NPC among these targets that says what players may know of the roll's effect on it."""
    targets = filter(None, map(ledger.get, target_ids))
    events = [_with_health(ledger, Happened(Targeted(), target, roller), roll) for target in targets]
    return [happened for happened in events if happened.event != Targeted()]


def _target_parts(roll: Roll) -> list[tuple[TargetAmounts, int | None]]:
    """Return what a roll does to its targets, each with 0 if a follow-up can take it back and otherwise None."""
    return roll.consequences.target_parts if roll.consequences else []


def apply_to_targets(
    ledger: Ledger, roller: Character, roll: Roll, shares: dict[int, Share], asks_saves: bool = True
) -> None:
    """Apply a roll to each of these targets, by id. Where it allows a save, ask those who have a sheet for one.

    A secret roll is applied without `asks_saves`, and asks when it is revealed.
    """
    targets = [target for target in map(ledger.get, shares) if target]
    for part, outcome_of in _target_parts(roll):
        saving = [target for target in targets if part.save and not target.parts.is_stand_in]
        for target in targets:
            if target not in saving:
                afflict(ledger, target.id, part, outcome_of, shares[target.id])
        if saving and asks_saves:
            ledger.changes.append(Change(None, _ask_for_saves(ledger.scene, roller, part, saving)))


def _ask_for_saves(scene: Scene, roller: Character, part: TargetAmounts, targets: Sequence[Character]) -> Ask:
    """Return the ask for a save. It has the id of the action that makes it, as any ask does."""
    assert part.save is not None
    hides_difficulty = roller.is_npc and part.save.rests_on_sheet
    difficulty = roller.game.checks.difficulty(part.save.difficulty, None)
    check = GroupCheck(
        skill=part.save.trait,
        typed_difficulty=part.save.difficulty,
        difficulty=None if hides_difficulty else difficulty,
        hides_difficulty=hides_difficulty,
        members=tuple(target.id for target in targets),
        seen_in=scene.actor.seen_in,
        pings=True,
        damage=part.damage,
        half=part.save.half,
        on_failure=TargetAmounts(heal=part.heal, amounts=part.amounts) if part.heal or part.amounts else None,
    )
    action_id = scene.action_id
    return Ask(id=action_id, action_id=action_id, check=check, asker_id=scene.actor.user_id, is_a_save=True)


def on_first_reveal(scene: Scene, reveal: Action, secrets: Sequence[Line]) -> Action:
    """Return a reveal with the changes that its rolls kept back, for those that no channel has been shown."""
    ledger = Ledger(scene)
    unseen = [line for line in secrets if not line.revealed_anywhere]
    for _, group in groupby(unseen, lambda line: line.action_id):
        lines = list(group)
        targets = [line for line in lines if isinstance(line.event, Targeted)]
        shares = {line.character_id or 0: ~_share_now(line.is_npc, False) for line in targets}
        for line in lines:
            if not (line.roll and line.roll.consequences and (roller := ledger.get(line.character_id))):
                continue
            share = ~_share_now(line.is_npc, False)
            roll = ledger.without_outdated(roller.id, line.roll)
            cost = line.roll.consequences.cost if line.visibility is Visibility.HIDDEN else {}
            if not ledger.pay_late(roller.id, cost, share):
                continue
            ledger.apply_own(roller.id, roll, share=share)
            apply_to_targets(ledger, roller, roll, shares)
    events = [*reveal.events, *ledger.events, *ledger.falls()]
    return replace(reveal, changes=[*reveal.changes, *ledger.changes], events=events)
