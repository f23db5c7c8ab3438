"""/fight: starting, filling, ordering and ending a fight."""

from collections.abc import Sequence
from dataclasses import replace

from discord import app_commands
from discord.ext import commands

from cogs.combat import flow, turn_card
from cogs.combat.turns import Turns
from cogs.ui import board, changes, pickers, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Tone, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.options import Characters, Initiative, Modifier
from engine import limits
from engine.characters import bag, choosing
from engine.characters.character import Character, Status
from engine.characters.npc_groups import together
from engine.characters.recruits import find_recruits
from engine.combat import npcs, rulings
from engine.combat.initiative import reset, surprising
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Happened, Kind, Visibility, deleting
from engine.journal.events import Fought
from engine.text.names import Named, key
from engine.text.wording import count
from storage.post_commit import Subject, SubjectKind
from storage.queries.fights import Fight
from storage.store import Work

CLEAR_FALLEN = Address[int]("fight.clear")

_THE_NPCS = Named("All NPCs", "in this fight", ("NPCs",))
_NOT_YOURS_TO_END = "/fight show brings the turn's message back."


async def suggest_recruits(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        here, candidates = await work.fights.in_channel(), await work.characters.in_sight()
    free = [each for each in candidates if not (here and each.id in here.order.ids)]
    return suggest.in_a_list(typed, [suggest.PARTY, *choosing.choices(sorted(free, key=lambda each: not each.is_npc))])


async def suggest_fighters(ctx: Context, typed: str) -> Sequence[Named]:
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        fighters = await work.characters.by_ids(
            [member for each in await work.fights.all() for member in each.order.ids]
        )
    return suggest.in_a_list(
        typed, [*choosing.choices(list(fighters.values()), fallen_too=True), suggest.PARTY, _THE_NPCS]
    )


async def _fighters(ctx: Context, work: Work, typed: str, among: Sequence[Character]) -> list[Character]:
    here = await work.fights.in_channel()
    theirs = [each for each in among if here and each.is_npc and each.id in here.order.ids]
    if theirs and key(typed) in _THE_NPCS.keys:
        return theirs
    with reading("character"):
        return await pickers.named(ctx, work, choosing.find_many(typed, among, fallen_too=True))


async def _recruit(
    ctx: Context, work: Work, here: Fight, chosen: Sequence[Character], given: int | None = None
) -> list[Character]:
    new = [each for each in chosen if each.id not in here.order.ids]
    if not new:
        raise Refusal(f"{chosen[0].name if len(chosen) == 1 else 'Each of them'} is in this fight already.")
    await flow.enlist(ctx, work, here, new, given)
    return new


async def _named_or_stand_in(ctx: Context, work: Work, typed: str, hit_points: int | None) -> list[Character]:
    """Return the characters that are named, making a fighter with no sheet for each new name."""
    with reading("character"):
        existing, new_names = find_recruits(typed, await work.characters.readable())
    if existing and hit_points:
        raise Refusal(f"{existing[0].name} has health already. hit_points is for someone new, with no sheet.")
    fighters = await pickers.named(ctx, work, existing)
    for name in new_names:
        made = await work.record(npcs.stand_in(ctx.actor.table.id, ctx.settings.default_game, name, hit_points))
        fighters += [change.after for change in made.changes]
    return fighters


def _in_none(fighters: Sequence[Character], fights: Sequence[Fight]) -> list[Character]:
    return [each for each in fighters if all(each.id not in fight.order.ids for fight in fights)]


async def _end(ctx: Context, fight_id: int | None = None) -> None:
    async with ctx.write() as work:
        here = await work.fights.get(fight_id)
        cast = await work.characters.by_ids(here.order.ids)
        await work.fights.end(here)
        await work.attacks.call_off(here.order.ids, others := await work.fights.all())
        down = tuple(each.id for each in cast.values() if each.is_down)
        ended = await work.record(rulings.ending(_in_none(list(cast.values()), others), here.order.round, down))
    cast |= {each.after.id: each.after for each in ended.changes}
    has_fallen = any(each.is_npc and each.is_down and each.status is Status.IN_PLAY for each in cast.values())
    title = f"The fight is over · {count(here.order.round, 'round')}" if here.order.round else "The fight is over"
    buttons = [Button("Clear the fallen NPCs (GM)", CLEAR_FALLEN(ended.id))] if has_fallen else []
    lines = turn_card.state_lines(here.order.but(turn=0, round=2), cast)
    await ctx.reply.public(Card(title, lines, [buttons], Tone.FIGHT))


class Fights(Turns, commands.GroupCog, name="fight", description="Run a fight in this channel"):
    @app_commands.command()
    @suggests(character=suggest_recruits)
    async def start(self, interaction: Interaction, character: Characters | None = None) -> None:
        """GM: start a fight here. Players tap Join.

        Args:
            character: Those to put in it at once, as in All Bandit, Chief, Everyone
        """
        ctx = await as_gm(interaction, "/attack works without a fight.")
        async with ctx.write() as work:
            here = await work.fights.start()
            await work.record(Action(Kind.FIGHT, Visibility.PUBLIC, events=[Happened(Fought())]))
            if character:
                await _recruit(ctx, work, here, await pickers.many(ctx, work, character))
        await board.show(ctx, SubjectKind.FIGHT, here.card())

    @app_commands.command()
    @suggests(character=suggest_recruits)
    async def add(
        self,
        interaction: Interaction,
        character: Characters,
        initiative: Initiative | None = None,
        hit_points: app_commands.Range[int, 1, limits.LARGEST_NUMBER] | None = None,
    ) -> None:
        """GM: put someone in the order. An NPC's name becomes public.

        Args:
            character: An NPC, a band, a list or Everyone; or, with an initiative, the name of someone with no sheet
            initiative: In place of a roll
            hit_points: For someone with no sheet. Without them, they stand until you put them down
        """
        ctx = await as_gm(interaction, "Tap Join on the turn's message.")
        if hit_points and initiative is None:
            raise Refusal("Someone with no sheet needs an initiative too.")
        async with ctx.write() as work:
            here = await work.fights.get()
            if initiative is None:
                chosen = await pickers.many(ctx, work, character)
            else:
                chosen = await _named_or_stand_in(ctx, work, character, hit_points)
            new = await _recruit(ctx, work, here, chosen, initiative)
        await ctx.reply.public(
            notice(f"{together([each.name for each in new])} {'joins' if len(new) == 1 else 'join'} the fight.")
        )

    @app_commands.command(name="set")
    @suggests(character=suggest_fighters)
    async def rule(
        self,
        interaction: Interaction,
        character: Characters,
        initiative: Initiative | None = None,
        reroll: bool = False,
        surprised: bool | None = None,
        cover: Modifier | None = None,
        down: bool | None = None,
    ) -> None:
        """GM: change a fighter's place, surprise them, give them cover, or put them down or back up.

        Args:
            character: A fighter, a band, a list, Everyone, or All NPCs
            initiative: Their new initiative
            reroll: Roll their initiative again
            surprised: They miss round 1
            cover: Added to their defence rolls, until the fight ends. 0 takes it away
            down: True puts them down. False gets them up, with the least healing that it takes
        """
        ctx = await as_gm(interaction, "/effect add puts an effect on your own character.")
        if not reroll and {initiative, surprised, cover, down} == {None}:
            raise Refusal("Say what to change: initiative, reroll, surprised, cover or down.")
        if reroll and initiative is not None:
            raise Refusal("Give initiative or reroll, not both.")
        async with ctx.write() as work:
            here = await work.fights.get()
            chosen = await _fighters(
                ctx, work, character, list((await work.characters.by_ids(here.order.ids)).values())
            )
            await work.record(rulings.ruling(chosen, cover, down))
            here = await work.fights.get()  # that may have called off an attack
            order = here.order if surprised is None else surprising(here.order, chosen, surprised)
            if reroll or initiative is not None:
                order, action = reset(order, chosen, initiative, ctx.dice)
                await work.record(action)
            await work.fights.save(here, order)
        await ctx.reply.private(
            notice(f"Done, for {together([each.name for each in chosen])}. The turn's message shows it.")
        )

    @app_commands.command()
    @suggests(character=suggest_fighters)
    async def remove(self, interaction: Interaction, character: Characters) -> None:
        """GM: take someone out of the fight, and call off attacks that wait on them.

        Args:
            character: A fighter, a band or a list
        """
        ctx = await as_gm(interaction, "Tell them if your character leaves.")
        async with ctx.write() as work:
            chosen = await _fighters(ctx, work, character, await work.characters.readable())
            ids = {each.id for each in chosen}
            # A fight in a channel that has gone must not hold anyone for ever, so this reaches the table's others too.
            theirs = [each for each in await work.fights.all() if ids & set(each.order.ids)]
            here = next((each for each in theirs if each.channel_id == ctx.actor.channel_id), None)
            others = [each for each in theirs if here and each is not here]
            if not await work.attacks.call_off(ids, others) and not theirs:
                raise Refusal(f"{chosen[0].name} is in no fight at this table. /fight show lists the fighters.")
            for each in await work.fights.all():
                if ids & set(each.order.ids) and all(each.id != other.id for other in others):
                    await work.fights.withdraw(each, ids)
            await work.record(rulings.leaving(_in_none(chosen, others)))
        names = [each.public_name if here else each.name for each in chosen if not here or each.id in here.order.ids]
        await ctx.reply.send(
            notice(f"{together(names)} {'is' if len(names) == 1 else 'are'} out of the fight."), private=not here
        )

    @app_commands.command()
    async def show(self, interaction: Interaction) -> None:
        """Bring the turn's message back to the foot of the channel."""
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            here = await work.fights.get()
            here = here if here.order.waiting_on else await work.fights.save(here, here.order.reposted())
        attack_id = here.order.waiting_on
        subject = Subject(SubjectKind.ATTACK, attack_id) if attack_id else Subject(SubjectKind.FIGHT, here.card())
        await ctx.reply.public(replace(await board.draw(ctx, subject), ping=()))

    @app_commands.command()
    async def end(self, interaction: Interaction) -> None:
        """GM: end this channel's fight. Wounds stay."""
        await _end(await as_gm(interaction, _NOT_YOURS_TO_END))

    @control(turn_card.END, not_for_players=_NOT_YOURS_TO_END)
    async def end_tapped(self, ctx: Context, fight_id: int) -> None:
        await _end(ctx, fight_id)

    @control(CLEAR_FALLEN, not_for_players="Ask one of them to tap it.")
    async def clear_fallen(self, ctx: Context, action_id: int) -> None:
        async with ctx.write() as work:
            fighting = {each for fight in await work.fights.all() for each in fight.order.ids}
            endings = (line.event for line in await work.history.of_actions([action_id]))
            ids = {each for event in endings if isinstance(event, Fought) for each in event.down or ()} - fighting
            fallen = [each for each in (await work.characters.by_ids(ids)).values() if each.is_npc and each.is_down]
            action = await work.record(deleting([each for each in fallen if not each.parts.bag]))
        laden = [each for each in fallen if each.parts.bag]
        more = [f"{each.name} stays, with {', '.join(bag.in_words(each.parts.bag))}." for each in laden]
        if laden:
            more.append("/bag give with item:everything hands it over. Then tap again, or use /npc remove.")
        else:
            await ctx.reply.remove_buttons()
        await changes.report(ctx, "Cleared away", action, more if fallen else ["No fallen NPCs are left."], undo="Undo")
