"""/attack, and the target's answer."""

from collections.abc import Iterable, Sequence
from functools import partial

from discord import app_commands
from discord.ext import commands

from cogs.combat.attack_details import details_card
from cogs.combat.pings import users_to_ping
from cogs.public import attack_card, notices
from cogs.ui import board, changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import PublicCard, notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import Characters, Modifier, PublicText, Text
from engine.characters.character import Character
from engine.characters.parts import ASK_ME
from engine.combat import attacks, defences
from engine.combat.attack import Attack
from engine.combat.attacks import AttackOptions
from engine.combat.encounter import encounter_in
from engine.combat.order import Order
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, changing_each, visibility_for
from engine.play.waiting import is_elsewhere, require_here
from engine.rules.game import weapon_items
from engine.rules.sheets import Option
from engine.text.names import Named, pick, search
from engine.views.fights import attack_view
from storage.post_commit import SubjectKind
from storage.queries.follow_ups import RollRecords
from storage.work import Work

_ASK = Option("Ask me", "choose each time", ("none",), id=ASK_ME)


async def _attackers(ctx: Context, work: Work, typed: str | None) -> list[Character]:
    """Return who attacks: the named characters, or else a GM's NPCs whose turn it is, or the user's own character."""
    encounter = encounter_in(work.state, ctx.actor.channel_id)
    if typed is None and ctx.is_gm and encounter:
        acting = Order.of(work.scene, encounter).acting
        if acting and acting[0].is_npc:
            ctx.settled["character"] = ",".join(npc.reference for npc in acting)
            return pickers.about(ctx, acting)
    return await pickers.several(ctx, work, typed)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the attacker's weapons, without their numbers if the attacker is an NPC."""
    async with ctx.read() as work:
        attacker = (await _attackers(ctx, work, suggest.filled(ctx, "character")))[0]
    found = search(typed, weapon_items(attacker.game.require_gear(), attacker.sheet))
    return (
        [Named(weapon.name) for weapon in found] if attacker.is_npc else found
    )  # a label may ride on the public reply


async def suggest_switches(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the attacker's switches, such as advantage, completing the last of a list."""
    async with ctx.read() as work:
        return suggest.in_a_list(typed, (await _attackers(ctx, work, suggest.filled(ctx, "character")))[0].switches)


def _standing_defences(character: Character) -> list[Option]:
    """Return the ways in which a character can choose to always answer attacks, or refuse if there is no choice."""
    if not defences.has_a_choice(character):
        raise Refusal(f"In {character.game.name} an attack never waits for an answer, so there is nothing to choose.")
    return [
        attack_card.BEST,
        _ASK,
        *(Option(defence, id=defence) for defence in character.game.require_fights().defences(None)),
    ]


async def suggest_defences(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the defences with which the chosen character can always answer attacks."""
    return search(typed, _standing_defences(await suggest.first_named(ctx)))


def _default_defence_changes(characters: Sequence[Character], typed: str) -> list[Change[Character]]:
    """Return the changes that make the typed defence each character's automatic answer to attacks."""
    with reading("defence"):
        return [
            Change(character, character.with_parts(defence=pick(typed, _standing_defences(character), "defence").id))
            for character in characters
        ]


def _controlled_by_caller(ctx: Context, characters: Sequence[Character], doing: str) -> list[Character]:
    """Return the characters that the caller acts for. A GM acts for players only if no NPC or their own is there."""
    if not characters:
        raise Refusal("That attack has been answered or called off already.")
    own = [
        character
        for character in characters
        if character.owner_id == ctx.actor.user_id or (ctx.is_gm and character.is_npc)
    ]
    if own or ctx.is_gm:
        return list({character.id: character for character in own or characters}.values())
    players = "".join(
        f" or {character.public_name}’s own player" for character in characters[:1] if not character.is_npc
    )
    raise Refusal(f"Only a GM{players} can {doing}.")


def _controlled_among(ctx: Context, work: Work, ids: Iterable[int], doing: str) -> list[Character]:
    """Return the characters with these ids that the caller acts for. `doing` words the refusal if there are none."""
    return _controlled_by_caller(ctx, list(work.scene.characters(ids).values()), doing)


def _callers_targets(ctx: Context, work: Work, attack: Attack) -> list[Character]:
    """Return the targets yet to answer an attack that the caller may answer for, or refuse if there are none."""
    return _controlled_among(ctx, work, (blow.target.id for blow in attack.waiting.values()), "answer this")


async def _load(work: Work, attack_id: int) -> Attack:
    """Load an attack, or refuse if it has gone or is not part of this channel's story."""
    if attack := await work.load(Attack, attack_id):
        require_here(work.scene, attack)
        return attack
    raise Refusal(
        "That attack is not at this table. If this channel has left its table, the attack waits there, "
        "and a GM can continue the story in another of its channels."
    )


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
            named = [fighter.id for fighter in (*targets, *(attackers if character else ()))]
            options = AttackOptions(weapon, modifier, switches or "")
            attack = partial(attacks.attack, work.scene, attackers, targets, options, named)
            action = await work.record(await work.compute(max(len(attackers), len(targets)), attack))
        await board.show(ctx, SubjectKind.ATTACK, attacks.declared_in(action).id)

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
            action = await work.record(
                changing_each(Kind.DEFENCE, _default_defence_changes(chosen, defence), announced=False)
            )
        await changes.confirm(ctx, "Standing defence", action)

    @board.draws(SubjectKind.ATTACK)
    async def draw(self, work: Work, attack_id: int) -> PublicCard:
        """Return the public card of an attack, pinging those who must answer it."""
        attack = await work.load(Attack, attack_id)
        if attack is None:
            return notices.fixed("This attack is not at this table.")
        if is_elsewhere(work.scene, attack):
            return notices.fixed("This attack is part of another channel’s story now.")
        view = attack_view(work.scene, attack, await RollRecords(work).open_blows(attack))
        encounter = encounter_in(work.state, work.actor.channel_id)
        return attack_card.draw(view, await users_to_ping(work, view.waiting_for, encounter))

    @control(attack_card.ANSWER)
    async def answer(self, ctx: Context, attack_id: int, chosen: str) -> None:
        """Answer an attack with the defence that was tapped, for each target that the user controls."""
        async with ctx.write() as work:
            attack = await _load(work, attack_id)
            tapped = {target.id: chosen for target in _callers_targets(ctx, work, attack)}
            await work.record(attacks.answer(work.scene, attack, tapped))
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)

    @control(attack_card.ALWAYS)
    async def always(self, ctx: Context, attack_id: int) -> None:
        """Make the picked defence the automatic one for the user's targets, and answer this attack with it."""
        async with ctx.write() as work:
            attack = await _load(work, attack_id)
            standing = _default_defence_changes(_callers_targets(ctx, work, attack), entered(ctx.interaction)[0])
            await work.record(
                Action(
                    Kind.DEFENCE,
                    visibility_for([change.after for change in standing], announced=False),
                    changes=standing,
                )
            )
            await work.record(attacks.answer(work.scene, attack, {}))
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)
        await ctx.reply.private(notice("That is the standing defence from now on. /defend changes it."))

    @control(attack_card.COUNTER)
    async def counter(self, ctx: Context, attack_id: int) -> None:
        """Make the counterstrike that an attack has offered to the user's characters, and post its card."""
        async with ctx.write() as work:
            attack = await _load(work, attack_id)
            if not attack.open_counters:
                raise Refusal("That Counterstrike has been taken, or its chance has passed.")
            offered_to = (blow.target.id for blow in attack.open_counters.values())
            own = [defender.id for defender in _controlled_among(ctx, work, offered_to, "take that Counterstrike")]
            action = await work.record(attacks.counterstrike(work.scene, attack, own))
        await board.show(ctx, SubjectKind.ATTACK, attacks.declared_in(action).id)

    @control(attack_card.CALL_OFF)
    async def call_off(self, ctx: Context, attack_id: int) -> None:
        """Cancel the blows of the user's attackers that are still waiting for an answer."""
        async with ctx.write() as work:
            attack = await _load(work, attack_id)
            own = _controlled_among(ctx, work, (blow.attacker.id for blow in attack.waiting.values()), "call it off")
            await work.record(attacks.call_off(attack, [attacker.id for attacker in own]))
        await board.refresh(ctx, SubjectKind.ATTACK, attack_id)

    @control(attack_card.SHOW_DETAILS, not_for_players="An NPC's numbers stay secret.")
    async def show_details(self, ctx: Context, attack_id: int) -> None:
        """Show a GM, in private, how an attack was worked out, with the NPCs' numbers."""
        async with ctx.read() as work:
            card = await details_card(work, await _load(work, attack_id))
        await ctx.reply.private(card)
