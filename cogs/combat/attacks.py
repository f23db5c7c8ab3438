"""/attack, and the target's answer."""

from collections.abc import Mapping, Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import pickers, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, Tone, notice
from cogs.ui.changes import undo_button
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.options import Modifier
from cogs.ui.responder import DISCORD_FAILURES
from cogs.ui.text import bold, joined
from engine.characters.character import Character, require_in_play, require_same_game
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Rolled, Visibility
from engine.rules.fighting import Attack, Beat, Side, Weapon
from engine.rules.game import weapon_items
from engine.text.names import Named, key, pick, search
from engine.text.wording import signed
from storage.queries.attacks import Declared, Result, Stage
from storage.store import Work

ANSWER = Address[int, str]("attack.answer")
COUNTER = Address[int]("attack.counter")
CALL_OFF = Address[int]("attack.off")
SHOW_WORKING = Address[int]("attack.working")

Sides = Mapping[Side, Character]


async def _attacker(ctx: Context, work: Work, typed: str | None) -> Character:
    """Unless one is named, a GM attacks with the NPC whose turn it is."""
    if typed is None and ctx.is_gm and (fight := await work.fights.in_channel()) and fight.order.turn:
        up = await work.characters.permitted(fight.order.turn)
        if up.is_npc:
            return up
    return await pickers.one(ctx, work, typed)


def _weapon(character: Character, typed: str | None) -> Weapon:
    gear = character.game.need_gear()
    if typed is None:
        return gear.in_hand(character.sheet)
    with reading("weapon"):
        name = pick(typed, weapon_items(gear, character.sheet), "weapon").name
    return next(weapon for weapon in gear.weapons(character.sheet) if weapon.name == name)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        attacker = await _attacker(ctx, work, suggest.filled(ctx, "character"))
    return search(typed, weapon_items(attacker.game.need_gear(), attacker.sheet))


def _require_able(ctx: Context, attacker: Character) -> None:
    require_in_play(attacker)
    if attacker.is_down and not ctx.is_gm:
        raise Refusal(f"{attacker.name} is down, and can't attack until healed, unless a GM does it for them.")


async def _announce(ctx: Context, declared: Declared, sides: Sides) -> None:
    try:
        await ctx.reply.public(_waiting_card(declared, sides))
    except DISCORD_FAILURES:  # with no card, nobody could ever answer it
        async with ctx.write() as work:
            await work.attacks.advance(declared.id, Stage.OVER, None)
        ctx.reply.saved = False
        raise


def _title(attack: Attack, sides: Sides) -> str:
    verb = "counterstrikes" if attack.is_counter else "attacks"
    title = f"{sides[Side.ATTACKER].public_name} {verb} {sides[Side.TARGET].public_name} · {attack.weapon.name}"
    return f"{title} · {signed(attack.modifier)}" if attack.modifier and not sides[Side.ATTACKER].is_npc else title


def _waiting_card(declared: Declared, sides: Sides, ping: bool = True) -> Card:
    target = sides[Side.TARGET]
    defences = target.game.need_fights().defences(declared.attack, target.sheet)
    buttons = [Button(defence, ANSWER(declared.id, key(defence)), Style.primary) for defence in defences]
    who = "A GM" if target.is_npc else f"{target.owner_name}, or a GM,"
    lines = [f"How does {target.public_name} answer? {who} chooses before any dice are thrown."]
    rows = [buttons, [Button("Call off", CALL_OFF(declared.id))]]
    return Card(
        _title(declared.attack, sides),
        lines,
        rows,
        Tone.FIGHT,
        ping=[target.owner_id] if ping and target.owner_id else [],
    )


def beat_lines(beats: Sequence[Beat], sides: Sides, in_public: bool) -> list[str]:
    lines: list[str] = []
    for beat in beats:
        character = sides[beat.side]
        if text := beat.veiled if character.is_npc and in_public else beat.text:
            lines.append(joined([bold(character.public_name if in_public else character.name), text], " · "))
    return lines


async def _load(work: Work, attack_id: int) -> tuple[Declared, Sides | None]:
    """The attack, and its two sides if both are still here."""
    declared = await work.attacks.get(attack_id)
    found = await work.characters.by_ids([declared.attacker_id, declared.target_id])
    if len(found) < 2:
        return declared, None
    return declared, {Side.ATTACKER: found[declared.attacker_id], Side.TARGET: found[declared.target_id]}


async def _load_waiting(work: Work, attack_id: int) -> tuple[Declared, Sides | None]:
    declared, sides = await _load(work, attack_id)
    if declared.stage is not Stage.WAITING:
        raise Refusal("That attack has been answered or called off already.")
    return declared, sides


def _defence(declared: Declared, target: Character, chosen: str) -> str | None:
    defences = target.game.need_fights().defences(declared.attack, target.sheet)
    return next((defence for defence in defences if key(defence) == chosen), None)


async def _resolve(ctx: Context, work: Work, declared: Declared, sides: Sides, defence: str) -> Card:
    attacker, target = sides[Side.ATTACKER], sides[Side.TARGET]
    exchange = target.game.need_fights().resolve(declared.attack, attacker.sheet, target.sheet, defence, ctx.dice)
    rolls = [Rolled.by(sides[side], roll) for side, roll in exchange.rolls]
    wanted = [Change(sides[side], sides[side].but(sheet=exchange.sheets[side])) for side in Side]
    changes = (await work.record(Action(Kind.ATTACK, Visibility.PUBLIC, rolls, wanted))).changes
    stage = Stage.MAY_COUNTER if exchange.offers_counter else Stage.OVER
    await work.attacks.advance(declared.id, stage, Result(outcome=exchange.outcome, beats=tuple(exchange.beats)))

    victim = None if exchange.victim is None else wanted[exchange.victim].after
    now = [f"{victim.public_name}: {victim.health(in_public=True)}"] if victim else []
    lines = [bold(" · ".join([exchange.outcome, *now])), *beat_lines(exchange.beats, sides, in_public=True)]
    buttons = [Button("Counterstrike", COUNTER(declared.id), Style.danger)] if exchange.offers_counter else []
    buttons += [Button("Working (GM)", SHOW_WORKING(declared.id))] if attacker.is_npc or target.is_npc else []
    # Whether a blow got through to an NPC is itself a clue to its numbers, so the button is there either way.
    buttons += [undo_button(ctx, "Undo (GM)")] if changes or (victim and victim.is_npc) else []
    return Card(_title(declared.attack, sides), lines, [buttons], Tone.FIGHT)


class Attacks(commands.Cog):
    @app_commands.command()
    @suggests(target=suggest.rivals, weapon=suggest_weapons, character=suggest.characters)
    async def attack(
        self,
        interaction: Interaction,
        target: str,
        weapon: str | None = None,
        modifier: Modifier = 0,
        character: str | None = None,
    ) -> None:
        """Attack someone. Their player, or a GM, answers with a button.

        Args:
            target: Whom
            weapon: For this attack only; the one in hand, unless you say
            modifier: Added to the strike in the d100 game, or to its dice in the d6 game
            character: Who attacks; your active character, or for a GM the NPC whose turn it is
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            attacker, victim = await _attacker(ctx, work, character), await pickers.rival(ctx, work, target, "target")
            if attacker.id == victim.id:
                raise Refusal("A character can't attack itself. Pick another target.")
            require_same_game(attacker, victim, "fight each other")
            _require_able(ctx, attacker)
            declared = attacker.game.need_fights().declare(attacker.sheet, _weapon(attacker, weapon), modifier, False)
            attacker, victim = await work.characters.introduce(attacker), await work.characters.introduce(victim)
            await work.attacks.lapse_counters([attacker.id])
            waiting = await work.attacks.add(attacker.id, victim.id, declared)
        await _announce(ctx, waiting, {Side.ATTACKER: attacker, Side.TARGET: victim})

    @control(ANSWER)
    async def answer(self, interaction: Interaction, attack_id: int, chosen: str) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            declared, sides = await _load_waiting(work, attack_id)
            if sides is None:
                await work.attacks.advance(attack_id, Stage.OVER, None)
                card = notice("This attack is off: someone in it is no longer at the table.")
            elif not ctx.actor.may_act_for(sides[Side.TARGET]):
                raise Refusal(f"Only a GM or {sides[Side.TARGET].public_name}’s own player can answer this.")
            elif defence := _defence(declared, sides[Side.TARGET], chosen):
                card = await _resolve(ctx, work, declared, sides, defence)
            else:
                card = _waiting_card(
                    declared, sides, ping=False
                )  # the target has gone down since, and has other choices
        await ctx.reply.update(card)

    @control(COUNTER)
    async def counter(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            declared, sides = await _load(work, attack_id)
            if sides is None or declared.stage is not Stage.MAY_COUNTER:
                raise Refusal("That Counterstrike has been taken, or its chance has passed.")
            striker = sides[Side.TARGET]
            if not ctx.actor.may_act_for(striker):
                raise Refusal(f"Only a GM or {striker.public_name}’s own player can take that Counterstrike.")
            _require_able(ctx, striker)
            await work.attacks.advance(attack_id, Stage.OVER, declared.result)
            strike = striker.game.need_fights().declare(striker.sheet, _weapon(striker, None), 0, True)
            waiting = await work.attacks.add(striker.id, declared.attacker_id, strike)
        await _announce(ctx, waiting, {Side.ATTACKER: striker, Side.TARGET: sides[Side.ATTACKER]})

    @control(CALL_OFF)
    async def call_off(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            _, sides = await _load_waiting(work, attack_id)
            if sides and not ctx.actor.may_act_for(sides[Side.ATTACKER]):
                raise Refusal("Only a GM or the attacker's own player can call it off.")
            await work.attacks.advance(attack_id, Stage.OVER, None)
        await ctx.reply.update(notice("This attack was called off."))

    @control(SHOW_WORKING)
    async def show_working(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await as_gm(interaction, "An NPC's numbers stay secret.")
        async with ctx.read() as work:
            declared, sides = await _load(work, attack_id)
        if sides is None or declared.result is None:
            raise Refusal("Someone in that attack is no longer at the table. /log still has its rolls.")
        lines = [bold(declared.result.outcome), *beat_lines(declared.result.beats, sides, in_public=False)]
        footer = " · ".join(f"{each.name} now: {each.health(in_public=False)}" for each in sides.values())
        await ctx.reply.private(Card(_title(declared.attack, sides), lines, tone=Tone.SECRET, footer=footer))
