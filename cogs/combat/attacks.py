"""/attack, and the target's answer."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.combat import attack_card
from cogs.ui import board, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.options import Modifier
from cogs.ui.responder import DISCORD_FAILURES
from engine.characters.character import Character
from engine.combat import attacks
from engine.combat.attacks import Attack, Cast, Stage
from engine.errors import Refusal, Remedy
from engine.rules.game import weapon_items
from engine.text.names import Named, search
from storage.aftermath import About
from storage.store import Work


async def _attacker(ctx: Context, work: Work, typed: str | None) -> Character:
    """Unless one is named, a GM attacks with the NPC whose turn it is."""
    if typed is None and ctx.is_gm and (fight := await work.fights.in_channel()) and fight.order.turn:
        up = await work.characters.permitted(fight.order.turn)
        typed = up.reference if up.is_npc else None
    return await pickers.one(ctx, work, typed)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        attacker = await _attacker(ctx, work, suggest.filled(ctx, "character"))
    return search(typed, weapon_items(attacker.game.need_gear(), attacker.sheet))


async def _announce(ctx: Context, attack: Attack) -> None:
    try:
        await board.show(ctx, About.ATTACK, attack.id)
    except DISCORD_FAILURES:  # with no card, nobody could ever answer it
        async with ctx.write() as work:
            await work.attacks.save(attack.called_off(attack.ids, as_target_too=True))
        ctx.reply.saved = False
        raise


async def _load(work: Work, attack_id: int) -> tuple[Attack, Cast]:
    attack = await work.attacks.get(attack_id)
    cast = await work.characters.by_ids(attack.ids, deleted_too=True)
    if len(cast) < len(attack.ids):
        raise Refusal("Someone in that attack is no longer at this table.", Remedy.READ_LOG)
    return attack, cast


def _those_mine(ctx: Context, characters: Sequence[Character], doing: str) -> set[int]:
    if not characters:
        raise Refusal("That attack has been answered or called off already.")
    if mine := {each.id for each in characters if ctx.actor.may_act_for(each)}:
        return mine
    players = "".join(f" or {each.public_name}’s own player" for each in characters[:1] if not each.is_npc)
    raise Refusal(f"Only a GM{players} can {doing}.")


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
            attack = await work.attacks.declare([attacks.declare(attacker, victim, ctx.is_gm, weapon, modifier)])
        await _announce(ctx, attack)

    @board.draws(About.ATTACK)
    async def draw(self, work: Work, attack_id: int) -> Card:
        try:
            return attack_card.card(*await _load(work, attack_id))
        except Refusal as gone:
            return notice(str(gone))

    @control(attack_card.ANSWER)
    async def answer(self, interaction: Interaction, attack_id: int, chosen: str) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            attack, cast = await _load(work, attack_id)
            mine = _those_mine(ctx, [cast[blow.target_id] for blow in attack.at(Stage.WAITING)], "answer this")
            attack, action = attacks.answer(attack, cast, mine, chosen, ctx.dice)
            await work.attacks.save(attack, settled_by=await work.record(action))
        await board.refresh(ctx, About.ATTACK, attack_id)

    @control(attack_card.COUNTER)
    async def counter(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            attack, cast = await _load(work, attack_id)
            if not (offered := attack.at(Stage.MAY_COUNTER)):
                raise Refusal("That Counterstrike has been taken, or its chance has passed.")
            mine = _those_mine(ctx, [cast[blow.target_id] for blow in offered], "take that Counterstrike")
            await work.attacks.save(attack.lapsed(mine))
            counter = await work.attacks.declare(
                [
                    attacks.declare(cast[blow.target_id], cast[blow.attacker_id], ctx.is_gm, is_counter=True)
                    for blow in offered
                    if blow.target_id in mine
                ]
            )
        await _announce(ctx, counter)

    @control(attack_card.CALL_OFF)
    async def call_off(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            attack, cast = await _load(work, attack_id)
            mine = _those_mine(ctx, [cast[blow.attacker_id] for blow in attack.at(Stage.WAITING)], "call it off")
            await work.attacks.save(attack.called_off(mine, as_target_too=False))
        await board.refresh(ctx, About.ATTACK, attack_id)

    @control(attack_card.SHOW_WORKING)
    async def show_working(self, interaction: Interaction, attack_id: int) -> None:
        ctx = await as_gm(interaction, "An NPC's numbers stay secret.")
        async with ctx.read() as work:
            card = attack_card.working_card(*await _load(work, attack_id))
        await ctx.reply.private(card)
