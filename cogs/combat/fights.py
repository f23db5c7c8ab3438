"""/fight: starting, filling, ordering and ending a fight."""

from collections.abc import Collection, Sequence

from discord import app_commands
from discord.ext import commands

from cogs.combat.turns import Turns, live_subject
from cogs.public import turn_card
from cogs.ui import board, changes, pickers, rendering, suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.options import Characters, Initiative, Modifier
from cogs.ui.stories import CONTINUE_A_STORY
from cogs.ui.text import channel_mention, marked
from engine import limits
from engine.characters import bag, choosing
from engine.characters.character import Character
from engine.characters.recruits import find_recruits
from engine.combat import fights, npcs
from engine.combat.attack import awaited_attack
from engine.combat.encounter import Encounter, Turn, encounter_in, fighter_ids, live_encounter, require_encounter
from engine.combat.order import Order
from engine.errors import Refusal, reading
from engine.journal.actions import deleting
from engine.journal.events import Fought
from engine.text.names import Named, key
from engine.text.wording import together
from engine.views.fights import fighter_views, target_views
from storage.post_commit import Subject, SubjectKind
from storage.work import Work

MOVE_HERE = Address[int]("fight.move")
END_ELSEWHERE = Address[int]("fight.end elsewhere")

_MOST_OFFERED = 5  # one row of buttons
_THE_NPCS = Named("All NPCs", "in this fight", ("NPCs",))
_NOT_YOURS_TO_END = "/fight show brings the turn's message back."


def _fighting_here(work: Work) -> Collection[int]:
    """Return the ids of the characters in this channel's fight, or none if there is no fight."""
    encounter = encounter_in(work.state, work.actor.channel_id)
    return encounter.character_ids if encounter else ()


def _unnamed(typed: str, chosen: Sequence[Character]) -> list[int]:
    """Return the players' characters who were chosen only as part of Everyone."""
    names = [name.strip() for name in typed.split(",")]
    if not any(map(choosing.is_everyone, names)):
        return []
    players = [character for character in chosen if not character.is_npc]
    return [
        player.id for player in players if player.reference not in names and key(player.name) not in map(key, names)
    ]


async def suggest_recruits(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM the characters who are not yet in this channel's fight, NPCs first."""
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        fighting = _fighting_here(work)
        free = [character for character in await work.characters.in_sight() if character.id not in fighting]
    return suggest.in_a_list(
        typed, [suggest.PARTY, *choosing.choices(sorted(free, key=lambda recruit: not recruit.is_npc))]
    )


async def suggest_fighters(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM the characters who are in a fight at this table, and groups of them."""
    if not ctx.is_gm:
        return []
    async with ctx.read() as work:
        fighters = work.scene.characters(fighter_ids(work.state))
    return suggest.in_a_list(
        typed, [*choosing.choices(list(fighters.values()), fallen_too=True), suggest.PARTY, _THE_NPCS]
    )


async def _fighters(ctx: Context, work: Work, typed: str, among: Sequence[Character]) -> list[Character]:
    """Return the characters in `among` that the text names, where "All NPCs" means those in this channel's fight."""
    fighting_npcs = [character for character in among if character.is_npc and character.id in _fighting_here(work)]
    if fighting_npcs and key(typed) in _THE_NPCS.keys:
        return fighting_npcs
    with reading("character"):
        return await pickers.named(ctx, work, choosing.find_many(typed, among, fallen_too=True))


def _require_in_the_fight(typed: str, fighters: Sequence[Character], everyone: Sequence[Character]) -> None:
    """Refuse a list that names a character or a group that is not fighting, or Everyone if none of the party is."""
    if choosing.is_everyone(typed) and not any(fighter.active for fighter in fighters):
        raise Refusal("None of the party is in this fight yet. Players tap Join, or /fight add brings them in.")
    if outside := choosing.named_outside(typed, fighters, everyone, for_gm=True):
        raise Refusal(f"{outside[0].name} is not in this fight. /fight add brings them in.")


async def _named_or_stand_in(ctx: Context, work: Work, typed: str, hit_points: int | None) -> list[Character]:
    """Return the characters that are named, with a fighter who has no sheet for each new name."""
    with reading("character"):
        existing, new_names = find_recruits(typed, await work.characters.readable())
    if existing and hit_points:
        raise Refusal(f"{existing[0].name} has health already. hit_points is for someone new, with no sheet.")
    stand_ins = [npcs.stand_in(work.scene, name, hit_points) for name in new_names]
    return [*await pickers.named(ctx, work, existing), *stand_ins]


async def _end(ctx: Context, fight_id: int | None = None) -> None:
    """End this channel's fight, and post the card that shows how each fighter came out of it."""
    async with ctx.write() as work:
        encounter = require_encounter(work.scene, fight_id)
        before = Order.of(work.scene, encounter).characters
        ended = await work.record(fights.end(work.scene, encounter))
        after = work.scene.characters(before)
    has_fallen_npcs = any(fighter.is_npc and fighter.is_down for fighter in after.values())
    # Someone with no sheet has gone with the fight, and is shown as they were.
    order = Order(encounter.but(turn=Turn(character_id=0, round=2)), {**before, **after})
    card = turn_card.fight_over(encounter.turn.round, fighter_views(order), ended.id, has_fallen_npcs)
    if len(rendering.messages(card.card)) == 1:  # the fighters are not in the journal, so Show all could not list them
        card = card.showing(Subject(SubjectKind.ACTION, ended.id))
    await ctx.reply.public(card)


async def _offer_other_fights(ctx: Context) -> bool:
    """Offer a GM to move or end the table's other fights, if this channel has none. Return whether it did."""
    async with ctx.read() as work:
        elsewhere = [] if encounter_in(work.state, ctx.actor.channel_id) else work.state.live(Encounter)
    if not (elsewhere and ctx.is_gm):
        return False
    lines: list[str] = [
        "There is no fight in this channel. You can end one of this table's others, or move it here. "
        "Moving it shows this channel its NPCs' names, and any attack that waits in it."
    ]
    moves, ends = [], []
    for number, encounter in enumerate(elsewhere[:_MOST_OFFERED], 1):
        lines.append(marked("**Fight {}** · {}", number, channel_mention(encounter.channel_id)))
        moves.append(Button(f"Move fight {number} here", MOVE_HERE(encounter.id), Style.primary))
        ends.append(Button(f"End fight {number}", END_ELSEWHERE(encounter.id), Style.danger))
    await ctx.reply.private(Card("", lines, [moves, ends, [CONTINUE_A_STORY]]))
    return True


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
            chosen = await pickers.many(ctx, work, character) if character else []
            started = await work.record(fights.start(work.scene, chosen, _unnamed(character or "", chosen)))
        await board.show(ctx, SubjectKind.FIGHT, started.changes[0].after.card_id())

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
            character: An NPC, a group, a list or Everyone; or, with an initiative, the name of someone with no sheet
            initiative: In place of a roll
            hit_points: For someone with no sheet. Without them, they stand until you put them down
        """
        ctx = await as_gm(interaction, "Tap Join on the turn's message.")
        if hit_points and initiative is None:
            raise Refusal("Someone with no sheet needs an initiative too.")
        async with ctx.write() as work:
            encounter = require_encounter(work.scene)
            if initiative is None:
                chosen = await pickers.many(ctx, work, character)
            else:
                chosen = await _named_or_stand_in(ctx, work, character, hit_points)
            joining = fights.newcomers(encounter, chosen)
            await work.record(fights.add(work.scene, encounter, joining, initiative, _unnamed(character, joining)))
            joined = work.scene.characters(fighter.id for fighter in joining)
        await ctx.reply.public(turn_card.joined_the_fight(target_views(list(joined.values()))))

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
            character: A fighter, a group, a list, Everyone, or All NPCs
            initiative: Their new initiative
            reroll: Roll their initiative again
            surprised: They miss round 1, as in an ambush
            cover: Added to their defence rolls, until the fight ends. 0 takes it away
            down: True puts them down. False gets them up, with the least healing that it takes
        """
        ctx = await as_gm(interaction, "/effect add puts an effect on your own character.")
        ruling = fights.Ruling(initiative, reroll, surprised, cover, down)
        async with ctx.write() as work:
            encounter = require_encounter(work.scene)
            fighters = Order.of(work.scene, encounter).listed
            _require_in_the_fight(character, fighters, await work.characters.readable())
            chosen = await _fighters(ctx, work, character, fighters)
            action = await work.record(fights.rule(work.scene, encounter, chosen, ruling))
        words = f"Done, for {together([fighter.name for fighter in chosen])}. The turn's message shows it."
        await ctx.reply.private(changes.card("", action, [words], undo="Undo"))

    @app_commands.command()
    @suggests(character=suggest_fighters)
    async def remove(self, interaction: Interaction, character: Characters) -> None:
        """GM: take someone out of the fight, and call off attacks that wait on them.

        Args:
            character: A fighter, a group or a list
        """
        ctx = await as_gm(interaction, "Tell them if your character leaves.")
        async with ctx.write() as work:
            chosen = await _fighters(ctx, work, character, await work.characters.readable())
            leaving = [fighter for fighter in chosen if fighter.id in _fighting_here(work)]
            await work.record(fights.remove(work.scene, chosen))
        if leaving:
            await ctx.reply.public(turn_card.left_the_fight(target_views(leaving)))
        else:
            verb = "is" if len(chosen) == 1 else "are"
            await ctx.reply.private(
                notice(f"{together([fighter.name for fighter in chosen])} {verb} out of the fight.")
            )

    @app_commands.command()
    async def show(self, interaction: Interaction) -> None:
        """Bring the turn's message back to the foot of the channel. A GM can move a fight here."""
        ctx = await at_table(interaction)
        if await _offer_other_fights(ctx):
            return
        async with ctx.write() as work:
            encounter = require_encounter(work.scene)
            if not awaited_attack(work.state, encounter):
                await work.record(fights.repost(encounter))
            subject = live_subject(work, require_encounter(work.scene))
        await ctx.reply.public((await board.draw(ctx, subject)).pinging(()))

    @app_commands.command()
    async def end(self, interaction: Interaction) -> None:
        """GM: end this channel's fight. Wounds stay."""
        ctx = await as_gm(interaction, _NOT_YOURS_TO_END)
        if not await _offer_other_fights(ctx):
            await _end(ctx)

    @control(MOVE_HERE, not_for_players="Ask one of them to move it.")
    async def move_here(self, ctx: Context, fight_id: int) -> None:
        """Move another channel's fight to this one, from the button that offered to. Its turn is then posted."""
        async with ctx.write() as work:
            encounter = live_encounter(work.state, fight_id)
            action = await work.record(fights.move_here(work.scene, encounter))
            if encounter.channel_id not in ctx.actor.here:  # a thread's story is also its channel's
                await work.record(fights.moving_away(encounter, action.id))
        await ctx.reply.private(changes.card("", action, ["The fight is in this channel now."], undo="Undo"))

    @control(END_ELSEWHERE, not_for_players=_NOT_YOURS_TO_END)
    async def end_elsewhere(self, ctx: Context, fight_id: int) -> None:
        """End a fight in another of the table's channels, from the button that offered to."""
        async with ctx.write() as work:
            action = await work.record(fights.end(work.scene, live_encounter(work.state, fight_id)))
        await ctx.reply.private(changes.card("", action, ["That fight is over."], undo="Undo"))

    @control(turn_card.END, not_for_players=_NOT_YOURS_TO_END)
    async def end_tapped(self, ctx: Context, fight_id: int) -> None:
        """End this channel's fight, from the button on its card."""
        await _end(ctx, fight_id)

    @control(turn_card.CLEAR_FALLEN, not_for_players="Ask one of them to tap it.")
    async def clear_fallen(self, ctx: Context, action_id: int) -> None:
        """Delete the NPCs who were down when a fight ended, except any who carry items or are fighting again."""
        async with ctx.write() as work:
            fighting = fighter_ids(work.state)
            endings = (line.event for line in await work.history.of_actions([action_id]))
            ids = {npc_id for event in endings if isinstance(event, Fought) for npc_id in event.down or ()} - fighting
            fallen = [npc for npc in (await work.characters.by_ids(ids)).values() if npc.is_npc and npc.is_down]
            action = await work.record(deleting([npc for npc in fallen if not npc.parts.bag]))
        carrying = [npc for npc in fallen if npc.parts.bag]
        more = [f"{npc.name} stays, with {', '.join(bag.in_words(npc.parts.bag))}." for npc in carrying]
        if carrying:
            more.append("/bag give with item:everything hands it over. Then tap again, or use /npc remove.")
        else:
            await ctx.reply.remove_buttons()
        title = "Cleared away" if action.changes else "Nothing was cleared"
        await changes.confirm(ctx, title, action, more if fallen else ["No fallen NPCs are left."], undo="Undo")
