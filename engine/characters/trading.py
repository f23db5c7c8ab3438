"""Putting items into bags, taking them out, and handing them over."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from engine import limits
from engine.characters import bag, made_weapons
from engine.characters.bag import Bag
from engine.characters.character import Character
from engine.characters.party import Party
from engine.dice.amounts import read_typed_amount, roll_amount
from engine.dice.rolls import Dice, Roll
from engine.errors import Refusal, Remedy, Unclear
from engine.text.items import Item, Pile, Sharing, question_about, read_items
from engine.text.names import Named, key, search
from engine.text.wording import quoted


@dataclass(frozen=True)
class Holder:
    """A character or the party, as the owner of a bag."""

    name: str
    bag: Bag
    equipped: Sequence[str] = ()  # gear in use, which is not in the bag
    is_secret: bool = False  # from the person who is acting, so no question may name what is in it


class Added(NamedTuple):
    """The bags after items were added, what did not split evenly, and any dice that were rolled for amounts."""

    bags: list[Bag]  # in the order of the holders
    remainder: dict[str, int]  # what did not split evenly, and is in none of those bags
    rolls: list[Roll]


class Given(NamedTuple):
    """The items that each taker got, and the bags afterwards, the giver's first."""

    goods: dict[str, int]  # what each taker got
    bags: list[Bag]  # the giver's, and then each taker's


def holder_of(owner: Character | Party, is_secret: bool = False) -> Holder:
    """Return the name, bag and equipped gear of a character or the party."""
    if isinstance(owner, Party) or owner.game.gear is None:
        return Holder(owner.name, owner.bag, is_secret=is_secret)
    return Holder(owner.name, owner.bag, owner.game.gear.in_use(owner.sheet), is_secret)


def add_items(holders: Sequence[Holder], typed: str, dice: Dice, gm_only: Sequence[Named] = ()) -> Added:
    """Add the typed items to every holder's bag, or split them between the bags. Dice are rolled once for all.

    `gm_only` is the gear that the person adding may not create.
    """
    items = _read_items(typed, holders)
    for index, item in enumerate(items):
        if item.is_all:
            raise Refusal(f"Say how many {item.name}, as in 3 {item.name}.")
        if item.sharing is Sharing.SPLIT and len(holders) == 1:
            raise Refusal(
                f"There is only {holders[0].name} to split that between. Name several in character, "
                "or put a name that ends in “split” in quotes."
            )
        for holder in holders:
            _require_not_gm_only(_pile_name(holder.bag, item.name, item.pile), gm_only)
        _ask_about_similar_pile(items, index, [item.name], holders)
    amounts = [read_typed_amount(item.dice) if item.dice else item.amount or 1 for item in items]

    bags = [holder.bag for holder in holders]
    remainder: dict[str, int] = {}
    rolls = []
    for item, amount in zip(items, amounts, strict=True):
        count, roll = roll_amount(amount, dice, limits.LARGEST_COUNT)
        if roll:
            rolls.append(roll)
        if item.sharing is Sharing.SPLIT:
            count, left_over = divmod(count, len(holders))
            remainder = bag.changed(remainder, _pile_name(bags[0], item.name, item.pile), left_over)
        bags = [bag.changed(contents, _pile_name(contents, item.name, item.pile), count) for contents in bags]
    return Added(bags, remainder, rolls)


def drop_items(holders: Sequence[Holder], typed: str) -> list[Bag]:
    """Take the typed items out of every holder's bag, or an equal share out of each if they are split."""
    items = _read_items(typed, holders)
    bags = [holder.bag for holder in holders]
    for position, holder in enumerate(holders):
        for index, item in enumerate(items):
            for name, count in _find_goods(holder, items, index).items():
                is_split = item.sharing is Sharing.SPLIT and item.amount is not None
                share, left_over = divmod(count, len(holders) if is_split else 1)
                if left_over:
                    raise Refusal(f"{count:,} {name} won't split evenly between {len(holders)} of them.")
                bags[position] = bag.changed(bags[position], name, -share)
    return bags


def give_items(giver: Holder, takers: Sequence[Holder], typed: str) -> Given:
    """Move the typed items from one bag to others. What does not split evenly stays with the giver."""
    items = _read_items(typed, [giver])
    found = [_find_goods(giver, items, index) for index in range(len(items))]
    has_all = any(item.is_all or _is_everything(giver, item) for item in items)
    if len(takers) > 1 and not (items[-1].sharing or has_all):
        choices = {"Split it between them": f"{typed.strip()} split", "That much each": f"{typed.strip()} each"}
        raise Unclear(f"Is that split between the {len(takers)} of them, or for each?", choices)

    goods: dict[str, int] = {}
    bags = [taker.bag for taker in takers]
    for index, item in enumerate(items):
        shares = _shares(found[index], item, len(takers))
        _ask_about_similar_pile(items, index, shares, takers)
        for name, count in shares.items():
            goods[name] = goods.get(name, 0) + count
            for position, taker in enumerate(takers):
                pile_name = name if taker.is_secret else _pile_name(taker.bag, name, item.pile)
                bags[position] = bag.changed(bags[position], pile_name, count)
    givers_bag = with_goods(giver.bag, {name: -count * len(takers) for name, count in goods.items()})
    return Given(goods, [givers_bag, *bags])


def is_for_each(giver: Holder, typed: str) -> bool:
    """Return whether each taker is to get the typed amounts, so that it does not matter how many takers there are."""
    return all(item.sharing is Sharing.EACH for item in _read_items(typed, [giver]))


def with_goods(contents: Bag, goods: Bag) -> Bag:
    """Return a bag with each of these counts added to it."""
    for name, count in goods.items():
        contents = bag.changed(contents, name, count)
    return contents


def with_item_rules(
    taker: Character | Party, goods: Bag, giver: Character | Party, party: Sequence[Character]
) -> Character | Party:
    """Copy to the taker's sheet the rules of any house gear or made-up weapon among the goods.

    They come from the giver or, if that is the party or of another game, from whoever in the party has them.
    """
    if isinstance(taker, Party):
        return taker
    is_same_game = isinstance(giver, Character) and giver.game.id == taker.game.id
    for source in [giver] if isinstance(giver, Character) and is_same_game else party:
        taker = taker.but(sheet=taker.sheet.with_rules_for_items(goods, source.sheet))
        taker = made_weapons.copied_to(taker, goods, source)
    return taker


def _read_items(typed: str, holders: Sequence[Holder]) -> list[Item]:
    """Parse a typed list of items, taking whole any name that is in one of the holders' bags."""
    return read_items(typed, lambda name: any(bag.count(holder.bag, name) for holder in holders))


def _require_not_gm_only(name: str, gm_only: Sequence[Named]) -> None:
    if any(bag.is_same(name, gear.name) for gear in gm_only):
        raise Refusal(f"At this table only a GM hands out weapons and armour, such as {name}.")


def _pile_name(contents: Bag, name: str, pile: Pile | None) -> str:
    """Return the name under which an item goes into this bag."""
    if pile is Pile.SAME:
        return bag.similar_name(contents, name) or name
    return name


def _ask_about_similar_pile(items: list[Item], index: int, names: Iterable[str], holders: Sequence[Holder]) -> None:
    """Raise a question if an item would start a second pile beside one with a similar name."""
    item = items[index]
    if item.pile:
        return
    for name in names:
        for holder in holders:
            if not holder.is_secret and (similar := bag.similar_name(holder.bag, name)):
                answers = {
                    f"Add to {similar}": item._replace(pile=Pile.SAME),
                    "Keep them apart": item._replace(pile=Pile.NEW),
                }
                question = f"{holder.name} has {similar}. Is {quoted(name)} the same thing?"
                raise question_about(items, index, question, answers)


def _shares(goods: Bag, item: Item, taker_count: int) -> Bag:
    """Return what each taker gets of the goods that one entry names."""
    if item.sharing is Sharing.EACH:
        return goods
    shares = {name: count // taker_count for name, count in goods.items() if count >= taker_count}
    if not shares:
        name = next(iter(goods))
        raise Refusal(f"{goods[name]:,} {name} won't go round {taker_count} characters.")
    return shares


def _is_everything(holder: Holder, item: Item) -> bool:
    """Return whether the entry is the word "everything", and not an item of that name in the bag."""
    return key(item.name) == "everything" and not bag.count(holder.bag, item.name)


def _find_goods(holder: Holder, items: list[Item], index: int) -> Bag:
    """Return what one entry names, under the bag's own names. Ask if the item or its count is in doubt."""
    item = items[index]
    if item.dice:
        raise Refusal(f"Dice work only when you add items. Roll {item.dice} first, and give the number.")
    if _is_everything(holder, item):
        if not holder.bag:
            raise Refusal(f"{holder.name}’s bag is empty.")
        return holder.bag
    name = bag.name_in(holder.bag, item.name)
    if name not in holder.bag:
        raise _not_in_bag(holder, items, index)
    held = holder.bag[name]
    if item.amount is None and not item.is_all and held > 1:
        answers = {"One": item._replace(name=name, amount=1), f"All {held:,}": item._replace(name=name, amount=held)}
        raise question_about(items, index, f"How many {name}? Or type a count, as in 2 {name}.", answers)
    return {name: item.amount or held}


def _not_in_bag(holder: Holder, items: list[Item], index: int) -> Refusal:
    """Return the refusal for a missing item, which offers similar ones if the bag has any."""
    item = items[index]
    if gear := next((gear for gear in holder.equipped if bag.is_same(gear, item.name)), None):
        return Refusal(f"{holder.name} is using that {gear}. It goes into the bag when it is put away.", Remedy.EQUIP)
    missing = f"{holder.name} has no {quoted(item.name)}."
    matches = search(item.name, [Named(name) for name in holder.bag])[:5]
    names = filter(None, [bag.similar_name(holder.bag, item.name), *(match.name for match in matches)])
    if answers := {name: item._replace(name=name) for name in names}:
        return question_about(items, index, f"{missing} Do you mean something else?", answers)
    return Refusal(missing)
