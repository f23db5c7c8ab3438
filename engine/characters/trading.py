"""Putting things into bags, taking them out, and handing them over."""

import re
from collections.abc import Sequence

from engine.characters import bag
from engine.characters.character import Character, Status
from engine.errors import Refusal, Remedy, Unclear
from engine.text.items import Item, read_items
from engine.text.names import Named, key, search
from engine.text.wording import quoted

_SHARING = re.compile(r"(?i)[ ,]+(each|split)$")


def _read(typed: str, holder: Character) -> list[Item]:
    return read_items(typed, lambda name: bag.count(holder.parts.bag, name) > 0)


def _with(holder: Character, goods: bag.Bag, sign: int) -> Character:
    contents = holder.parts.bag
    for name, count in goods.items():
        contents = bag.changed(contents, name, sign * count)
    return holder.with_parts(bag=contents)


def adding(holder: Character, typed: str, is_gms_to_give: Sequence[Named]) -> Character:
    for item in _read(typed, holder):
        if item.is_all:
            raise Refusal(f"Say how many {item.name}, as in 3 {item.name}.")
        if any(bag.is_same(item.name, each.name) for each in is_gms_to_give):
            raise Refusal(f"At this table only a GM hands out weapons and armour, such as {item.name}.")
        holder = _with(holder, {item.name: item.amount or 1}, 1)
    return holder


def _is_everything(holder: Character, typed: str) -> bool:
    return key(typed) == "everything" and not bag.count(holder.parts.bag, typed)


def _taken(holder: Character, typed: str, suffix: str = "") -> dict[str, int]:
    """What is named, under the bag's own names for it."""
    if _is_everything(holder, typed):
        if not holder.parts.bag:
            raise Refusal(f"{holder.name}’s bag is empty.")
        return dict(holder.parts.bag)
    items, goods = _read(typed, holder), dict[str, int]()
    for place, item in enumerate(items):
        try:
            name, count = _find(holder, item)
        except Unclear as unclear:
            before, after = map(str, items[:place]), map(str, items[place + 1 :])
            around = ", ".join([*before, "\0", *after]) + suffix
            raise Unclear(
                str(unclear), {label: around.replace("\0", each) for label, each in unclear.choices.items()}
            ) from None
        goods[name] = goods.get(name, 0) + count
    return goods


def _find(holder: Character, item: Item) -> tuple[str, int]:
    contents, gear = holder.parts.bag, holder.game.gear
    name = bag.name_in(contents, item.name)
    if name not in contents:
        in_use = gear.in_use(holder.sheet) if gear and holder.status is not Status.SHARED else ()
        if held := next((each for each in in_use if bag.is_same(each, name)), None):
            raise Refusal(
                f"{holder.name} is using that {held}. It goes into the bag when it is put away.", Remedy.EQUIP
            )
        missing = f"{holder.name} has no {quoted(name)}."
        if close := search(name, list(map(Named, contents)))[:5]:
            raise Unclear(
                f"{missing} Do you mean something else?",
                {each.name: str(item._replace(name=each.name)) for each in close},
            )
        raise Refusal(missing)
    if item.amount is None and not item.is_all and contents[name] > 1:
        choices = {"One": str(Item(name, 1)), f"All {contents[name]:,}": str(Item(name, contents[name]))}
        raise Unclear(f"How many {name}? Or type a count, as in 2 {name}.", choices)
    return name, item.amount or contents[name]


def dropping(holder: Character, typed: str) -> Character:
    return _with(holder, _taken(holder, typed), -1)


def giving(
    giver: Character, typed: str, takers: Sequence[Character], party: Sequence[Character]
) -> tuple[dict[str, int], list[Character]]:
    """What each taker gets; and everyone as they are afterwards, the giver first. What won't split stays behind."""
    typed = typed.strip()
    sharing = _SHARING.search(typed) if len(takers) > 1 else None
    goods = _taken(giver, typed[: sharing.start()] if sharing else typed, sharing[0] if sharing else "")
    if is_whole := _is_everything(giver, typed):
        goods = {name: count for name, count in goods.items() if count >= len(takers)} or goods
    is_all = len(takers) > 1 and not sharing and (is_whole or any(each.is_all for each in _read(typed, giver)))
    if len(takers) > 1 and not (sharing or is_all):
        choices = {"Split it between them": f"{typed} split", "That much each": f"{typed} each"}
        raise Unclear(f"Is that split between the {len(takers)} of them, or for each?", choices)
    if is_all or (sharing and sharing[1].lower() == "split"):
        if few := next((name for name, count in goods.items() if count < len(takers)), None):
            raise Refusal(f"{goods[few]:,} {few} won't go round {len(takers)} of them.")
        goods = {name: count // len(takers) for name, count in goods.items()}
    return goods, [_with(giver, goods, -len(takers)), *(_receiving(each, goods, giver, party) for each in takers)]


def _receiving(taker: Character, goods: dict[str, int], giver: Character, party: Sequence[Character]) -> Character:
    """A giver of another game can't say what a house item does, but whoever had it earlier can."""
    sheet = taker.sheet
    for source in [giver] if giver.game.id == taker.game.id else party:
        sheet = sheet.given(goods, source.sheet)
    return _with(taker.but(sheet=sheet), goods, 1)
