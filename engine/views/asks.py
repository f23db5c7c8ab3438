"""Making the public view of an ask."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from engine.checks.asks import Ask
from engine.checks.groups import GroupCheck
from engine.dice.rolls import Roll
from engine.journal.actions import Kind
from engine.journal.change_text import describe_change
from engine.journal.event_text import describe_event
from engine.journal.lines import Line, PublicLine
from engine.journal.state import Scene
from engine.play.follow_ups import OpenRoll
from engine.text.wording import signed
from engine.views.checks import follow_up_views, step_change_views, steps_of
from engine.views.fights import target_views
from engine.views.models import AnswerView, AskView, ChangeView, FollowUpView, PublicCheck
from engine.views.rolls import Shown, roll_view, working


def ask_view(
    scene: Scene, ask: Ask, lines: Sequence[PublicLine], open_rolls: Mapping[int, OpenRoll], cause: PublicCheck | None
) -> AskView:
    """Return an ask, given its lines as the channel may read them, and its answers that are open by their ids."""
    check = ask.check
    request = f"{check.skill} · {check.difficulty}" if check.difficulty else check.skill
    unanswered = ask.yet_to_roll(scene)
    waiting = [character for character in unanswered if not ask.why_left_out(character)]
    left_out = [(character.public_name, ask.why_left_out(character)) for character in unanswered]
    answer_ids = dict.fromkeys(line.action_id for line in lines if line.kind in (Kind.CHECK, Kind.DICE))
    answers: list[AnswerView] = []
    follow_ups: list[FollowUpView] = []
    has_dealt_damage = False
    harm = [line for line in lines if line.kind is Kind.DAMAGE and not line.roll]
    untold = harm
    for action_id in answer_ids:
        steps = steps_of(lines, action_id)
        if not steps:
            continue
        standing = [steps[0], *(step for step in steps[1:] if not step.is_undone)]
        changes = [] if steps[0].is_undone else list(step_change_views(steps[0]))
        if len(standing) > 1:  # a follow-up may have taken damage back, so the damage is told first
            changes += _damage([line for line in untold if line.character_id == steps[0].roller_id], is_named=False)
            untold = [line for line in untold if line.character_id != steps[0].roller_id]
            changes += _new_damage(check, standing[0].shown[0].roll, standing[-1].shown[0].roll)
        changes += [view for step in standing[1:] for view in step_change_views(step)]
        rolls = tuple(roll_view(step.shown[0]) for step in standing)
        answers.append(AnswerView(rolls, tuple(changes), steps[0].is_undone))
        follow_ups += follow_up_views(open_rolls.get(action_id), suffix=f" ({rolls[0].name})")
        has_dealt_damage |= any(check.falls_on(step.shown[0].roll) for step in standing)
    title = f"{'Everyone roll' if check.members is None else 'Roll'} {request}"
    return AskView(
        id=ask.id,
        title=f"{title} · {signed(check.modifier)}" if check.modifier else title,
        request=request,
        note=ask.note,
        stakes=_stakes(check),
        cause=cause,
        waiting=target_views(waiting),
        left_out=tuple(f"{name} is left out. {reason}" for name, reason in left_out if reason),
        answers=tuple(answers),
        damage=(*_damage(untold), *_falls(ask, lines, harm)),
        follow_ups=tuple(follow_ups),
        has_gm_follow_ups=any(line.is_npc and line.action_id in open_rolls for line in lines)
        or (check.hides_difficulty and bool(open_rolls)),
        is_blind=ask.blind,
        is_closed=ask.closed,
        is_undone=ask.removed,
        undo_id=ask.action_id if (has_dealt_damage or ask.is_a_save) and not ask.removed else None,
        player_ids=tuple(filter(None, (character.owner_id for character in waiting))) if check.pings else (),
    )


def _stakes(check: GroupCheck) -> str:
    """Describe the damage that those who fail a requested check take, or return "" if there is none."""
    if check.damage is None:
        return ""
    dice = f" · {working(Shown('', check.damage_roll))}" if check.damage_roll else ""
    return f"{check.damage} damage to those who fail{', and half to the rest' if check.half else ''}{dice}"


def _new_damage(check: GroupCheck, first: Roll, latest: Roll) -> list[ChangeView]:
    """Return a line that says how follow-ups have changed the damage that an answer earns, if they have."""
    before, after = check.damage_for(first), check.damage_for(latest)
    if before == after:
        return []
    return [ChangeView("", (f"{latest.follow_up} makes it {after or 'no'} damage, in place of {before or 'none'}",))]


def _damage(harm: Sequence[Line], is_named: bool = True) -> list[ChangeView]:
    """Return what an ask did to those who answered, given the lines of its damage."""
    views = []
    for (_, name), group in groupby(harm, lambda line: (line.action_id, line.name)):
        phrases, is_undone, is_damaged = [], False, False
        for line in group:
            phrases += describe_event(line)[1:] if line.event else describe_change(line.delta) if line.delta else []
            is_undone, is_damaged = line.undone, is_damaged or bool(line.delta and line.amount)
        if phrases:
            cause = ["damaged"] if is_damaged else []
            views.append(ChangeView(name if is_named else "", (*cause, *phrases, *(["undone"] if is_undone else []))))
    return views


def _falls(ask: Ask, lines: Sequence[Line], harm: Sequence[Line]) -> list[ChangeView]:
    """Return the NPCs whom the ask felled, which is all that players learn of their damage."""
    fallen = {line.character_id: line.name for line in lines if line.roll and line.character_id in ask.felled}
    told = {line.character_id for line in harm}
    return [ChangeView(name, ("down",)) for fallen_id, name in fallen.items() if fallen_id not in told]
