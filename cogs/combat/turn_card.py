"""A turn's message: the whole state of the fight, and what can be done next. Once it is over, it is only its story."""

from collections.abc import Sequence
from itertools import groupby

from cogs.ui.addresses import Address
from cogs.ui.cards import Button, Card, Menu, Row, Style, Tone, notice
from cogs.ui.text import bold, joined
from engine.characters import effects
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.characters.npc_groups import together
from engine.combat import turns
from engine.combat.attacks import Cast
from engine.combat.order import Fighter, Order
from engine.journal.actions import Line
from engine.journal.event_text import describe_event
from storage.queries.fights import REVISIONS, Fight
from storage.store import Work

JOIN = Address[int]("fight.join")
GO_NEXT = Address[int, int]("fight.next")
END_TURN = Address[int, int]("fight.done")
GO_BACK = Address[int, int]("fight.back")
STRIKE = Address[int, int, int]("fight.strike")
STRIKE_PICKED = Address[int, int]("fight.pick")
SPREAD = Address[int, int]("fight.spread")
MORE = Address[int, int]("fight.more")
STRIKE_AS_FILLED = Address[int, int]("fight.fill")
END = Address[int]("fight.end")
PICK_UP = Address[int, int]("fight.pickup")

_MOST_BUTTONS = 9


async def cast_of(work: Work, fight: Fight) -> tuple[Order, Cast]:
    """Less anyone who was erased between the two reads."""
    cast = await work.characters.by_ids(fight.order.ids)
    return fight.order.without(set(fight.order.ids) - set(cast)), cast


async def gms_to_ping(work: Work, fight: Fight | None) -> Sequence[int]:
    if fight and fight.gm_id:
        return [fight.gm_id]
    gms = (await work.tables.current()).settings.gms
    return gms.users if gms and gms.users else await work.attacks.gm_who_defends()


def state_lines(order: Order, cast: Cast) -> list[str]:
    """Those of a band who are down share a line."""
    lines: list[str] = []
    for _, place in groupby(order.fighters, lambda each: each.band or each.character_id):
        fighters = {each: cast[each.character_id] for each in place}
        down = [each.public_name for each in fighters.values() if each.is_down]
        lines += [_state_line(order, *each) for each in fighters.items() if len(down) < 2 or not each[1].is_down]
        lines += [joined([together(down), "down"])] if len(down) > 1 else []
    return lines


def _state_line(order: Order, fighter: Fighter, character: Character) -> str:
    is_up = character.id in order.up and not character.is_down
    name = bold(f"▶ {character.public_name}") if is_up else character.public_name
    initiative = f"initiative {fighter.initiative}" if order.turn is None and not character.is_npc else ""
    surprised = "surprised" if fighter.surprised and order.round <= 1 else ""
    conditions = effects.in_words(character, in_public=True)
    return joined([name, character.health(in_public=True), initiative, surprised, *conditions])


def fight_buttons(fight: Fight) -> list[Button]:
    here, join = (fight.id, fight.order.revision), Button("Join", JOIN(fight.id))
    if fight.order.turn is None:
        return [join, Button("Next", GO_NEXT(*here), Style.primary)]
    return [join, Button("Back (GM)", GO_BACK(*here)), Button("Next", GO_NEXT(*here))]


def _whose_turn(order: Order, cast: Cast, character_id: int | None) -> str:
    place = [cast[each] for each in order.place_of(character_id) if each in cast]
    names = [each.public_name for each in place if not each.is_down] or [each.public_name for each in place]
    return together(names) if names else "Someone"


def _tick_lines(ticks: Sequence[Line]) -> list[str]:
    return [
        joined([bold(describe_event(line)[0]), *describe_event(line)[1:]])
        for line in ticks
        if line.event and not line.undone
    ]


def _attack_rows(fight: Fight, order: Order, cast: Cast) -> list[Row]:
    here, acting = (fight.id, order.revision), turns.acting(order, cast)
    foes, others = turns.targets(order, cast)
    ending = [Button("End turn", END_TURN(*here))]
    if not acting or acting[0].parts.is_stand_in or not acting[0].game.gear or not (foes or others):
        return [ending]
    buttons = [Button("Spread", SPREAD(*here), Style.danger)] if len(acting) > 1 and len(foes) > 1 else []
    buttons += [
        Button(each.name, STRIKE(*here, each.character.id), Style.danger)
        for each in listing(foes[:_MOST_BUTTONS], False)
    ]
    rest = listing([*foes[_MOST_BUTTONS:], *others], for_gm=False)
    menu: list[Row] = [Menu("Attack someone else…", STRIKE_PICKED(*here), rest)] if len(foes) > _MOST_BUTTONS else []
    ending.append(Button("More", MORE(*here)))
    if dropped := [weapon for each in acting for weapon in effects.dropped(each)]:
        ending.append(Button(f"Pick up {dropped[0]}", PICK_UP(*here), Style.primary))
    return [buttons, *menu, ending]


async def draw(work: Work, card_id: int) -> Card:
    fight = next((each for each in await work.fights.all() if each.id == card_id // REVISIONS), None)
    if fight is None:
        return notice("This fight is over.")
    order, cast = await cast_of(work, fight)
    if card_id != fight.card():
        return await _story(work, fight, card_id)
    if order.turn is None:
        footer = "Players tap Join. A GM adds NPCs with /fight add, then taps Next to begin."
        return Card("Fight · Getting ready", state_lines(order, cast), [fight_buttons(fight)], Tone.FIGHT, footer)
    who, ticks = _whose_turn(order, cast, order.turn), _tick_lines(await work.history.of_actions([order.ticks or 0]))
    if order.waiting_on:
        return Card("", [f"Round {order.round} · {who}", *ticks])
    up, acting = cast[order.turn], turns.acting(order, cast)
    weapon = up.game.gear.in_hand(up.sheet).name if up.game.gear and acting and not up.is_npc else ""
    foes, rows = turns.targets(order, cast)[0], [*_attack_rows(fight, order, cast), fight_buttons(fight)]
    footer = f"Tap a foe to attack{f' · {weapon}' if weapon else ''}" if acting and up.game.gear and foes else ""
    if not foes and any(each.is_down for each in cast.values()):
        footer, rows = (
            "Only one side is left standing.",
            [[Button("End the fight (GM)", END(fight.id), Style.success)], *rows],
        )
    lines = [*ticks, *([""] if ticks else []), *state_lines(order, cast)]
    ping = [up.owner_id] if up.owner_id else await gms_to_ping(work, fight)
    return Card(f"Round {order.round} · {who}", lines, rows, Tone.FIGHT, footer, ping=ping)


async def _story(work: Work, fight: Fight, card_id: int) -> Card:
    turn = next((each for each in fight.order.past if fight.card(each.revision) == card_id), None)
    if turn is None:
        return notice("The fight goes on below.")
    if turn.character_id is None:
        return notice("The fight begins.")
    ticks = _tick_lines(await work.history.of_actions([turn.ticks or 0]))
    everyone = fight.order.but(fighters=fight.order.fighters + fight.order.left)
    cast = await work.characters.by_ids(everyone.place_of(turn.character_id), deleted_too=True)
    return Card("", [f"Round {turn.round} · {_whose_turn(everyone, cast, turn.character_id)}", *ticks])
