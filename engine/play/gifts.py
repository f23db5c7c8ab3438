"""Giving items from one bag to others, or emptying several bags into one."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.characters import made_weapons, trading
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.characters.holders import BagOwner
from engine.characters.party import Party
from engine.errors import Refusal, Unclear
from engine.journal.actions import Action, Change, Happened, Kind, Visibility, visibility_for
from engine.journal.events import Gave
from engine.text.names import key
from engine.text.wording import listed


class Gift(NamedTuple):
    """The action that hands over items, with who took part."""

    action: Action
    givers: Sequence[BagOwner]
    takers: Sequence[BagOwner]
    goods: Bag  # all that each taker gets


def give(
    givers: Sequence[BagOwner], takers: Sequence[BagOwner], typed: str, party: Sequence[Character], by_gm: bool
) -> Gift:
    """Hand over the typed items. `party` are the players' characters, who may have the rules for custom gear."""
    if len(givers) > 1:
        givers = _bags_to_empty(givers, takers, typed)
    visibility = visibility_for([*givers, *takers], announced=True)
    unmet = [giver for giver in givers if _is_secret(giver, visibility)]
    if unmet and len(unmet) < len(givers):
        met = ", ".join(giver.reference for giver in givers if not _is_secret(giver, visibility))
        question = f"Players here have not met {listed(giver.name for giver in unmet)}. Leave them out?"
        raise Unclear(question, {"Leave them out": met}, "character")
    changes: list[Change[BagOwner]] = []
    events: list[Happened] = []
    all_goods: Bag = {}
    received = takers
    for giver in givers:
        holders = [trading.holder_of(taker, is_secret=is_npc(taker) and not by_gm) for taker in received]
        goods, (givers_bag, *bags) = trading.give_items(trading.holder_of(giver), holders, typed)
        received = [
            trading.with_item_rules(taker, goods, giver, party).with_bag(contents)
            for taker, contents in zip(received, bags, strict=True)
        ]
        changes.append(Change(giver, _after_giving(giver.with_bag(givers_bag), goods, received)))
        events += [_gave(giver, taker, goods, visibility) for taker in takers]
        all_goods = trading.with_goods(all_goods, goods)
    changes += map(Change, takers, received)
    if unmet:  # they give as one "Someone", so that players can't count them
        events = [_gave(givers[0], taker, all_goods, visibility) for taker in takers]
    return Gift(Action(Kind.GIFT, visibility, changes=changes, events=events), givers, takers, all_goods)


def _after_giving(giver: BagOwner, goods: Bag, takers: Sequence[BagOwner]) -> BagOwner:
    """Return a giver without the numbers of the made-up weapons that have gone to another's sheet."""
    for taker in takers:
        if isinstance(giver, Character) and isinstance(taker, Character):
            giver = made_weapons.without_those_given(giver, goods, taker)
    return giver


def is_npc(owner: BagOwner) -> bool:
    return isinstance(owner, Character) and owner.is_npc


def _bags_to_empty(givers: Sequence[BagOwner], takers: Sequence[BagOwner], typed: str) -> list[BagOwner]:
    """Return those of several givers who have anything. They can only give all of it, to one taker."""
    if key(typed) != "everything" or len(takers) > 1:
        raise Refusal("Several bags can only give everything, to one character or Party. Or name one bag.")
    carrying = [giver for giver in givers if giver.bag]
    if not carrying:
        raise Refusal("Those bags are all empty.")
    return carrying


def _gave(giver: BagOwner, taker: BagOwner, goods: Bag, visibility: Visibility) -> Happened:
    """Return the journal event for goods that one character or the party gave to another."""
    event = Gave(goods=goods, from_party=isinstance(giver, Party), to_party=isinstance(taker, Party))
    return Happened(event, _named_in_story(giver, visibility), _named_in_story(taker, visibility))


def _named_in_story(owner: BagOwner, visibility: Visibility) -> Character | None:
    """Return the character to name in a gift's line. An unmet NPC is left out, so that its log never finds it."""
    return None if isinstance(owner, Party) or _is_secret(owner, visibility) else owner


def _is_secret(owner: BagOwner, visibility: Visibility) -> bool:
    """Return whether this is an NPC whom players have not met, in a gift that they are told of."""
    return visibility is Visibility.PUBLIC and isinstance(owner, Character) and owner.is_unmet
