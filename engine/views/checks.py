"""Making the views of checks and of games' actions, with their follow-ups and what each changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from engine.characters.character import Character
from engine.characters.party import Party
from engine.dice.rolls import Redaction
from engine.journal.actions import CHECKS, Action, ChangeMode, Kind
from engine.journal.change_text import describe_change
from engine.journal.edits import Delta, merged
from engine.journal.event_text import describe_remark, describe_target
from engine.journal.events import Amended, Event, Helped, Remark, Targeted
from engine.journal.lines import Line, PublicLine
from engine.play.follow_ups import OpenRoll
from engine.play.offers import offered
from engine.text.wording import together
from engine.views.models import ChangeView, CheckView, FollowUpView, PublicCheck, RollStepView
from engine.views.rolls import Shown, from_journal, from_rolls, heading, roll_view

_FOR_GMS = " (GM)"


class _Fact(NamedTuple):
    """A change or an event, and whom it is about."""

    character_id: int | None  # None for the party
    name: str
    detail: Delta | Event
    other_name: str = ""


@dataclass(frozen=True)
class Step:
    """A roll, or one of its follow-ups, as one reader may see it."""

    action_id: int
    roller_id: int | None
    shown: Sequence[Shown]
    facts: Sequence[_Fact]
    needs_a_gm: bool  # to undo it, whomever it touched
    is_undone: bool = False

    @classmethod
    def of_lines(cls, lines: Sequence[Line]) -> "Step":
        """Return the step that one action's lines tell."""
        first, facts = lines[0], []
        for line in lines:
            if detail := line.delta if line.is_change_to_a_holder else line.event:
                facts.append(_Fact(line.character_id, line.name, detail, line.other_name))
        needs_a_gm = first.by_gm or first.kind is Kind.CHECK
        return cls(first.action_id, first.character_id, from_journal(lines), facts, needs_a_gm, first.undone)

    @classmethod
    def in_public(cls, action: Action, by_gm: bool) -> "Step":
        """Return what the channel may see of an action that has just been recorded."""
        facts = []
        for happened in action.events:
            if character := happened.character:
                other_name = happened.other.public_name if happened.other else ""
                facts.append(_Fact(character.id, character.public_name, happened.event, other_name))
        for change in (change for change in action.changes if change.mode is ChangeMode.DIRECT):
            if isinstance(change.after, Party):
                facts.append(_Fact(None, Party.name, change.delta))
            elif isinstance(change.after, Character) and not change.after.is_npc:
                facts.append(_Fact(change.after.id, change.after.name, change.delta))
        roller = action.rolls[0].character
        shown = from_rolls(action.rolls, in_public=True)
        return cls(action.id, roller.id if roller else None, shown, facts, by_gm or action.kind is Kind.CHECK)


def steps_of(lines: Sequence[Line], action_id: int) -> list[Step]:
    """Return one action's roll and then its follow-ups, out of lines that may have others too."""
    steps = []
    for _, group in groupby(lines, lambda line: line.action_id):
        own = list(group)
        follows_it = any(isinstance(line.event, Amended) and line.about_action == action_id for line in own)
        if own[0].roll and (own[0].action_id == action_id or follows_it):
            steps.append(Step.of_lines(own))
    return steps if steps and steps[0].action_id == action_id else []


def step_change_views(step: Step, names_roller: bool = False) -> tuple[ChangeView, ...]:
    """Return what a step did to each character and to the party."""
    by_holder: dict[tuple[int | None, str], list[Delta | Event]] = {}
    for fact in sorted(step.facts, key=lambda fact: fact.character_id != step.roller_id):
        by_holder.setdefault((fact.character_id, fact.name), []).append(fact.detail)
    views = []
    for (character_id, name), details in by_holder.items():
        deltas = [detail for detail in details if isinstance(detail, Delta)]
        phrases = describe_change(merged(deltas))
        for detail in details:
            if isinstance(detail, Targeted):  # a GM reads its effects in full among the changes
                phrases += describe_target(detail.but(effects=()) if deltas else detail)
            phrases += describe_remark(detail) if isinstance(detail, Remark) else []
        if phrases:
            is_named = names_roller or character_id != step.roller_id
            views.append(ChangeView(name if is_named else "", tuple(dict.fromkeys(phrases))))
    return tuple(views)


def step_view(step: Step) -> RollStepView:
    """Return what a card shows of a roll or one follow-up: its dice, its changes and whether it is undone."""
    return RollStepView(tuple(map(roll_view, step.shown)), step_change_views(step), step.is_undone)


def follow_up_views(roll: OpenRoll | None, for_gms: bool = False, suffix: str = "") -> tuple[FollowUpView, ...]:
    """Return the follow-ups that a roll offers: in public, or else those that only GMs may know of."""
    if roll is None:
        return ()
    offers = [offer for offer in roll.offers() if offer.for_gms == for_gms]
    suffix += _FOR_GMS if roll.character.is_npc and not for_gms else ""
    taken = len(roll.record.follow_ups(roll.blow))
    return tuple(FollowUpView(offer.label, roll.record.first.action_id, roll.blow, taken, suffix) for offer in offers)


def first_follow_up_views(action: Action, character: Character) -> tuple[FollowUpView, ...]:
    """Return what a roll that has just been recorded offers in public. `character` is as the roll has left them."""
    offers = offered(character, action.rolls[0].roll, {})
    suffix = _FOR_GMS if character.is_npc else ""
    return tuple(FollowUpView(offer.label, action.id, suffix=suffix) for offer in offers if not offer.for_gms)


def check_view(steps: Sequence[Step], note: str, follow_ups: tuple[FollowUpView, ...] = ()) -> CheckView:
    """Return a roll with its follow-ups."""
    first = steps[0]
    title = heading(first.shown)
    if targets := [fact.name for fact in first.facts if isinstance(fact.detail, Targeted)]:
        title += f" → {together(targets)}"
    title += "".join(f" · to help {fact.other_name}" for fact in first.facts if isinstance(fact.detail, Helped))
    latest = next((step for step in reversed(steps) if not step.is_undone), None)
    rolls = [shown.roll for step in steps for shown in step.shown]
    return CheckView(
        id=first.action_id,
        title=title,
        note=note,
        steps=tuple(map(step_view, steps)),
        follow_ups=follow_ups,
        has_details=any(roll.shown and roll.steps for roll in rolls),
        has_secret_details=any(roll.veil is not Redaction.NOTHING for roll in rolls),
        undo_id=latest.action_id if latest and _can_be_undone(latest) else None,
        undo_needs_a_gm=bool(latest and _undo_needs_a_gm(latest)),
        can_roll_again=_is_plain_check(first),
    )


def _is_plain_check(step: Step) -> bool:
    """Return whether this is a check with nothing secret in it, and no opponent, action or helping."""
    roll = step.shown[0].roll
    is_helping = any(isinstance(fact.detail, Helped) for fact in step.facts)
    return roll.veil is Redaction.NOTHING and not (roll.opposed or roll.action or is_helping)


def new_public_check(action: Action, character: Character, by_gm: bool) -> PublicCheck:
    """Return a check that has just been recorded, for the channel. `character` is as the roll has left them."""
    return PublicCheck(
        check_view([Step.in_public(action, by_gm)], action.note, first_follow_up_views(action, character))
    )


def stored_check(lines: Sequence[Line], action_id: int, roll: OpenRoll | None, for_gms: bool) -> CheckView | None:
    """Return a check from the journal. With `for_gms` it has only the follow-ups that are for GMs alone."""
    steps = steps_of(lines, action_id)
    return check_view(steps, lines[0].note, follow_up_views(roll, for_gms)) if steps else None


def stored_public_check(lines: Sequence[PublicLine], action_id: int, roll: OpenRoll | None) -> PublicCheck | None:
    """Return a check from the journal, for the channel."""
    check = stored_check(lines, action_id, roll, for_gms=False)
    return PublicCheck(check) if check else None


def reveal_view(lines: Sequence[Line]) -> CheckView | None:
    """Return the check in a revealed secret's lines, if they hold just one."""
    is_one_check = len({line.action_id for line in lines}) == 1 and lines[0].kind in CHECKS
    return check_view([Step.of_lines(lines)], lines[0].note) if is_one_check else None


def _can_be_undone(step: Step) -> bool:
    """Return whether the step changed anything that its reader can see, since an NPC's change is a clue."""
    for fact in step.facts:
        if isinstance(fact.detail, Delta | Amended):
            return True
        if isinstance(fact.detail, Targeted) and fact.detail != Targeted():
            return True
    return False


def _undo_needs_a_gm(step: Step) -> bool:
    threw_dice = any(isinstance(fact.detail, Amended) and fact.detail.threw_dice for fact in step.facts)
    touching = (fact for fact in step.facts if not (isinstance(fact.detail, Delta) and fact.detail.is_only_help))
    others = {fact.character_id for fact in touching} - {step.roller_id, None}
    return step.needs_a_gm or threw_dice or bool(others)
