"""Describing what an action changed, once for whoever made it and once for the channel."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from engine.actors import Caller
from engine.characters import awards, bag
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.holders import BagOwner
from engine.characters.party import Party
from engine.combat.attack import Attack
from engine.entities import ENTITY_NAMES, EntityKind
from engine.journal.actions import REVERSALS, Action, Change, ChangeMode, Kind
from engine.journal.change_text import describe_change
from engine.journal.edits import NOTES, STATUS
from engine.journal.entity_text import NO_NAMES, Names, describe_entity_change
from engine.play.gifts import Gift
from engine.rules.fighting import ExchangeStep
from engine.tables import Table
from engine.text import durations
from engine.text.wording import listed
from engine.views.models import ChangeView, GiftView, PublicReport, ReportView
from engine.views.rolls import Shown, outcome, working

_HAVE_THEIR_OWN_CARDS = {EntityKind.ATTACK, EntityKind.OFFER, EntityKind.ASK}


@dataclass(frozen=True)
class Report:
    """One action, as its maker may read it and as the channel may."""

    action: Action
    private: ReportView
    public: PublicReport


def _report(
    action: Action,
    lines: Callable[[bool], Sequence[ChangeView]],
    title: str = "",
    gift: Callable[[bool], GiftView | None] = lambda in_public: None,
) -> Report:
    """Return an action's private and public reports. `lines` and `gift` are told whether they are for the channel."""

    def view(in_public: bool) -> ReportView:
        return ReportView(action.undo_id, title, gift(in_public), tuple(lines(in_public)), action.note)

    return Report(action, view(False), PublicReport(view(True)))


def _sentence(text: str) -> ChangeView:
    """Return a line of a report that is only this text, with no character's name before it."""
    return ChangeView("", (text,))


def _dice(action: Action, with_total: bool = False) -> list[ChangeView]:
    """Return a line for each amount that was typed as dice."""
    shown = [Shown("", rolled.roll) for rolled in action.rolls if rolled.character is None]
    return [_sentence(f"{outcome(dice.roll)} · {working(dice)}" if with_total else working(dice)) for dice in shown]


def change_view(
    change: Change[Any], in_public: bool, names: Names = NO_NAMES, is_undo: bool = False
) -> ChangeView | None:
    """Return what one change did. In public, nothing of an NPC's."""
    before, after = change.before, change.after
    if not isinstance(after, Character):
        phrases = describe_entity_change(after.KIND, change.delta, names=names, is_undo=is_undo)
        name = ENTITY_NAMES[after.KIND]
        if isinstance(after, Attack):
            name = after.title_of_change(change.delta, names.characters)
        return ChangeView(name, tuple(phrases)) if phrases else None
    if after.is_npc and in_public:
        return ChangeView(before.name, ("an NPC again",)) if before and not before.is_npc else None
    unseen = "still down" if after.has_sheet_loaded and after.is_down else "too little to show on the sheet"
    return ChangeView(after.name, tuple(describe_change(change.delta)) or (unseen,))


def change_views(action: Action, in_public: bool, names: Names = NO_NAMES) -> list[ChangeView]:
    """Return what an action changed. An attack, an offer or an ask has its own card, but an undo names its attack."""
    changes = [change for change in action.changes if change.mode is ChangeMode.DIRECT]
    if action.kind is Kind.GIVE:  # the table need not know whether there were private notes to leave behind
        changes = [change for change in changes if not change.delta.edit(NOTES)]
    views: list[ChangeView | None] = []
    if successors := _successors(action):
        views += [_new_role(change, in_public) for change in successors]
        changes = [change for change in changes if not change.delta.edit(STATUS)]
    if any(isinstance(change.after, Table) for change in changes):  # what moves with a story may be another channel's
        changes = [change for change in changes if change.after.key.kind not in _HAVE_THEIR_OWN_CARDS]
    elif any(isinstance(change.after, Character) for change in changes):
        left_out = _HAVE_THEIR_OWN_CARDS - {EntityKind.ATTACK} if action.kind in REVERSALS else _HAVE_THEIR_OWN_CARDS
        changes = [change for change in changes if change.after.key.kind not in left_out]
    views += [change_view(change, in_public, names, action.kind is Kind.UNDO) for change in changes]
    return list(filter(None, views))


def _successors(action: Action) -> list[Change[Character]]:
    """Return the changes to those who are left in play by a handover, or by its undo or redo."""
    changes = [change for change in action.changes if isinstance(change.after, Character)]
    if action.kind is Kind.HANDOVER:
        return [change for change in changes if change.before is None]
    return [change for change in changes if change.after.id in action.successors.values()]


def _new_role(change: Change[Character], in_public: bool) -> ChangeView:
    """Say who holds a character now. The channel knows an NPC by the name that it was handed over with."""
    successor, handed_over = change.after, change.before or change.after
    if not successor.is_npc:
        return ChangeView(successor.name, (f"now played by {successor.owner_name}",))
    return ChangeView(handed_over.name if in_public else successor.name, ("now an NPC",))


LeftOut = Sequence[tuple[Character, str]]
"""Characters whom a command passed over, each with the reason."""


def _with_left_out(action: Action, left_out: LeftOut, in_public: bool) -> list[ChangeView]:
    """Return a report's lines for an action's changes, and then for each character it passed over and why."""
    skipped = [(character, why) for character, why in left_out if not (in_public and character.is_npc)]
    reasons = [ChangeView(character.name, (f"left out: {why}",)) for character, why in skipped]
    return [*change_views(action, in_public), *reasons]


def of_changes(action: Action, left_out: LeftOut = ()) -> Report:
    """Report an action's changes, and then any dice that it rolled for an amount."""
    return _report(action, lambda in_public: [*_with_left_out(action, left_out, in_public), *_dice(action)])


def of_undo(action: Action, names: Names) -> Report:
    """Report an undo or a redo. `names` are those by which its audience knows the fighters."""
    return _report(action, lambda in_public: change_views(action, in_public, names))


def of_award(action: Action, given: Sequence[awards.Award], points: int, xp: int, left_out: LeftOut) -> Report:
    """Report an award of skill points or XP, with any characters who were left out."""
    title = awards.describe_awards(given, points, xp)
    return _report(action, lambda in_public: _with_left_out(action, left_out, in_public), title)


def of_downtime(action: Action, left_out: LeftOut) -> Report:
    """Report the passing of game time, with any characters who were left out."""
    title = f"Time passes · {durations.describe(action.amount or 0)}"
    return _report(action, lambda in_public: _with_left_out(action, left_out, in_public), title)


def of_loot(action: Action, keeper_of_remainder: BagOwner | None) -> Report:
    """Report items that were added to bags."""

    def lines(in_public: bool) -> list[ChangeView]:
        views = [*_dice(action, with_total=True), *change_views(action, in_public)]
        if keeper_of_remainder:
            [name] = _names([keeper_of_remainder], for_gm=not in_public)
            views.append(_sentence(f"{name} gets what did not split evenly."))
        return views if action.changes else [*views, _sentence("The amount is 0, so nothing was added.")]

    return _report(action, lines)


def of_gift(action: Action, gift: Gift, by_gm: bool) -> Report:
    """Report items that were handed over. A player who gives to an NPC reads no more than the channel."""

    def view(in_public: bool) -> GiftView:
        for_gm = by_gm and not in_public
        # Unmet givers are all "Someone", and players must not count them.
        is_unmet = isinstance(gift.givers[0], Character) and gift.givers[0].is_unmet
        shown_givers = gift.givers[:1] if is_unmet and not for_gm else gift.givers
        names = _names([*shown_givers, *gift.takers], for_gm)
        givers, takers = names[: len(shown_givers)], names[len(shown_givers) :]
        items = ", ".join(bag.in_words(gift.goods)) + (" each" if len(takers) > 1 else "")
        return GiftView(listed(givers), items, listed(takers), len(givers) > 1)

    return _report(action, lambda in_public: change_views(action, in_public or not by_gm), gift=view)


def _names(owners: Sequence[BagOwner], for_gm: bool) -> list[str]:
    """Return the names of these characters or the party, as a GM or else as players know them."""
    characters = listing([owner for owner in owners if isinstance(owner, Character)], for_gm)
    names = {entry.character.key: entry.name for entry in characters}
    return [names.get(owner.key, Party.name) for owner in owners]


def of_damage(
    action: Action, amount: int, wanted: Sequence[Change[Character]], steps: Sequence[Sequence[ExchangeStep]]
) -> Report:
    """Report damage. `wanted` has a change for every victim, even one that came to nothing, and `steps` its working."""
    return _of_health(action, f"{amount} damage", wanted, steps)


def of_healing(action: Action, amount: int, wanted: Sequence[Change[Character]], healer: Caller | None) -> Report:
    """Report healing. `healer` is the player who did it, unless a GM did."""
    title = f"{amount} healing · from {healer.name}" if healer else f"{amount} healing"
    return _of_health(action, title, wanted, [()] * len(wanted))


def _of_health(
    action: Action, title: str, wanted: Sequence[Change[Character]], steps: Sequence[Sequence[ExchangeStep]]
) -> Report:
    """Report damage or healing, with each character's health before and after. The channel sees no NPC's."""

    def lines(in_public: bool) -> list[ChangeView]:
        views = _dice(action)
        for change, victim_steps in zip(wanted, steps, strict=True):
            if change.before and not (in_public and change.after.is_npc):
                views += _health_views(change.before, change.after, victim_steps)
        return views

    return _report(action, lines, title)


def _health_views(before: Character, after: Character, steps: Sequence[ExchangeStep]) -> list[ChangeView]:
    """Return a report's lines for one character's health before and after, and for how that was worked out."""
    old, new = before.health(in_public=False), after.health(in_public=False)
    views = [ChangeView(after.name, (f"{old} → {new}" if old != new else f"{new}, as before",))]
    phrases = [after.game.require_fights().describe_step(step, False) for step in steps if step.kind != "down"]
    if phrases:
        views.append(_sentence(" · ".join(phrase[:1].upper() + phrase[1:] for phrase in phrases)))
    return views
