"""/attack, and the target's answer."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.combat import attack_card, flow
from cogs.ui import board, changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters, Modifier, PublicText, Text
from engine.characters.character import Character
from engine.characters.parts import ASK_ME
from engine.combat import attacks, turns
from engine.combat.attacks import Attack, Cast, Stage
from engine.errors import Refusal, reading
from engine.journal.actions import Change, Kind, changing_each
from engine.rules.game import weapon_items
from engine.rules.sheets import Option
from engine.text.names import Named, pick, search
from storage.post_commit import SubjectKind
from storage.store import Work

_ASK = Option("Ask me", "choose each time", ("none",), id=ASK_ME)


async def _attackers(ctx: Context, work: Work, typed: str | None) -> list[Character]:
    """Unless they are named, a GM attacks with the NPCs whose turn it is."""
    if typed is None and ctx.is_gm and (fight := await work.fights.in_channel()):
        up = turns.acting(fight.order, await work.characters.by_ids(fight.order.ids))
        if up and up[0].is_npc:
            ctx.settled["character"] = ",".join(each.reference for each in up)
            return pickers.about(ctx, up)
    return await pickers.several(ctx, work, typed)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        attacker = (await _attackers(ctx, work, suggest.filled(ctx, "character")))[0]
    found = search(typed, weapon_items(attacker.game.need_gear(), attacker.sheet))
    return [Named(each.name) for each in found] if attacker.is_npc else found  # a label may ride on the public reply


async def suggest_switches(ctx: Context, typed: str) -> Sequence[Named]:
    async with ctx.read() as work:
        return suggest.in_a_list(
            typed, (await _attackers(ctx, work, suggest.filled(ctx, "character")))[0].game.switches
        )


def _standing_defences(character: Character) -> list[Option]:
    if not attacks.has_a_choice(character):
        raise Refusal(f"In {character.game.name} an attack never waits for an answer, so there is nothing to choose.")
    return [attack_card.BEST, _ASK, *(Option(each, id=each) for each in character.game.need_fights().defences(None))]


async def suggest_defences(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, _standing_defences(await suggest.first_named(ctx)))


def _standing(characters: Sequence[Character], typed: str) -> list[Change]:
    with reading("defence"):
        return [
            Change(each, each.with_parts(defence=pick(typed, _standing_defences(each), "defence").id))
            for each in characters
        ]


def _those_mine(ctx: Context, characters: Sequence[Character], doing: str) -> list[Character]:
    """A GM acts for their own and for NPCs first, and only then for players who are away."""
    if not characters:
        raise Refusal("That attack has been answered or called off already.")
    own = [each for each in characters if each.owner_id == ctx.actor.user_id or (ctx.is_gm and each.is_npc)]
    if own or ctx.is_gm:
        return list({each.id: each for each in own or characters}.values())
    players = "".join(f" or {each.public_name}’s own player" for each in characters[:1] if not each.is_npc)
    raise Refusal(f"Only a GM{players} can {doing}.")


def _asked_of_me(ctx: Context, attack: Attack, cast: Cast) -> list[Character]:
    return _those_mine(ctx, [cast[blow.target_id] for blow in attack.at(Stage.WAITING)], "answer this")


class Attacks(commands.Cog):
    @app_commands.command()
    @suggests(
        target=suggest.several_rivals, weapon=suggest_weapons, switches=suggest_switches, character=suggest.several
    )
    async def attack(
        self,
        interaction: Interaction,
        target: Characters,
        weapon: PublicText | None = None,
        modifier: Modifier = 0,
        character: Characters | None = None,
        switches: PublicText | None = None,
    ) -> None:
        """Attack someone, in a fight or out of one. It does not end your turn.

        Args:
            target: Whom. For several, as in Mika, Ren
            weapon: For this attack only; the one in hand, unless you say
            modifier: Added to the strike, as to a check
            character: Who attacks; your active character, or for a GM the NPCs whose turn it is
            switches: In a game from a file, any of its switches, such as advantage
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            attackers = await _attackers(ctx, work, character)
            targets = await pickers.rivals(ctx, work, target, "target")
            for named in (*targets, *(attackers if character else ())):
                await work.characters.introduce(named)
            attack = await flow.strike(ctx, work, attackers, targets, weapon, modifier, switches or "")
        await flow.announce(ctx, attack)

    @app_commands.command()
    @suggests(defence=suggest_defences, character=suggest.several)
    async def defend(self, interaction: Interaction, defence: Text, character: Characters | None = None) -> None:
        """Set a standing defence, so that attacks on you need not wait for your answer.

        Args:
            defence: One of your game's, My best, or Ask me. An NPC starts with its best
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.several(ctx, work, character)
            action = await work.record(changing_each(Kind.DEFENCE, _standing(chosen, defence), announced=False))
        await changes.report(ctx, "Standing defence", action)

    @board.draws(SubjectKind.ATTACK)
    async def draw(self, work: Work, attack_id: int) -> Card:
        try:
            return await attack_card.draw(work, attack_id)
        except Refusal as gone:
            return notice(str(gone))

    @control(attack_card.ANSWER)
    async def answer(self, ctx: Context, attack_id: int, chosen: str) -> None:
        async with ctx.write() as work:
            attack, cast = await attack_card.load(work, attack_id)
            await flow.settle(ctx, work, attack, {each.id: chosen for each in _asked_of_me(ctx, attack, cast)})
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)

    @control(attack_card.ALWAYS)
    async def always(self, ctx: Context, attack_id: int) -> None:
        async with ctx.write() as work:
            attack, cast = await attack_card.load(work, attack_id)
            standing = _standing(_asked_of_me(ctx, attack, cast), entered(ctx.interaction)[0])
            await work.record(changing_each(Kind.DEFENCE, standing, announced=False))
            await flow.settle(ctx, work, attack, {})
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)
        await ctx.reply.private(notice("That is the standing defence from now on. /defend changes it."))

    @control(attack_card.COUNTER)
    async def counter(self, ctx: Context, attack_id: int) -> None:
        async with ctx.write() as work:
            attack, cast = await attack_card.load(work, attack_id)
            if not (offered := attack.at(Stage.MAY_COUNTER)):
                raise Refusal("That Counterstrike has been taken, or its chance has passed.")
            defenders = [cast[blow.target_id] for blow in offered]
            mine = {each.id for each in _those_mine(ctx, defenders, "take that Counterstrike")}
            await work.attacks.save(attack.lapsed(mine))
            pairs = [(cast[blow.target_id], cast[blow.attacker_id]) for blow in offered if blow.target_id in mine]
            declared = await work.attacks.declare(
                [attacks.declare(*each, ctx.is_gm, is_counter=True) for each in pairs]
            )
            counter = await flow.settle(ctx, work, declared, {})
        await flow.announce(ctx, counter)

    @control(attack_card.CALL_OFF)
    async def call_off(self, ctx: Context, attack_id: int) -> None:
        async with ctx.write() as work:
            attack, cast = await attack_card.load(work, attack_id)
            mine = _those_mine(ctx, [cast[blow.attacker_id] for blow in attack.at(Stage.WAITING)], "call it off")
            await work.attacks.save(attack.called_off([each.id for each in mine], as_target_too=False))
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)

    @control(attack_card.SHOW_WORKING, not_for_players="An NPC's numbers stay secret.")
    async def show_working(self, ctx: Context, attack_id: int) -> None:
        async with ctx.read() as work:
            card = attack_card.working_card(*await attack_card.load(work, attack_id))
        await ctx.reply.private(card)
