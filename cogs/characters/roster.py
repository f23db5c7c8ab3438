"""/character list, use, rename, delete, retire and give: whose characters are where."""

from collections.abc import Sequence

import discord
from discord import app_commands
from discord.ext import commands

from cogs.public import notices, report_card
from cogs.ui import changes, pickers, suggest
from cogs.ui.addresses import CANCEL, LET_IN, LIST_PAGE, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Style, notice
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.controls import control
from cogs.ui.lists import list_card
from cogs.ui.options import CharacterName, Characters
from engine.characters.character import Status, require_alive
from engine.characters.choosing import find_character, listing
from engine.combat import handover
from engine.errors import Refusal, reading
from engine.journal.actions import Action, Change, Kind, Visibility, changing, deleting
from engine.text.names import Named, search
from engine.text.parsing import one_line
from engine.views import reports
from engine.views.sheets import introduction_view

CONFIRM_DELETE = Address[int]("roster.delete")


async def suggest_mine(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the user's own characters, from every table on this server."""
    async with ctx.read() as work:
        return search(typed, listing(await work.characters.mine_on_server(), for_gm=False))


class Roster(commands.Cog):
    @app_commands.command(name="list")
    async def list_characters(self, interaction: Interaction) -> None:
        """List your characters. A GM sees every player's."""
        ctx = await at_table(interaction)
        await ctx.reply.private(await list_card(ctx, npcs=False, page=0))

    @control(LIST_PAGE)
    async def turn_page(self, ctx: Context, npcs: int, page: int) -> None:
        """Show another page of the list of characters or, if `npcs` is set, of NPCs."""
        await ctx.reply.update(await list_card(ctx, bool(npcs), page))

    @app_commands.command()
    @suggests(character=suggest_mine)
    async def use(self, interaction: Interaction, character: Characters) -> None:
        """Choose which of your characters is active at this table.

        Args:
            character: One of yours. One from another table needs a tap from a GM here
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            with reading("character"):
                own = listing(await work.characters.mine_on_server(), for_gm=False)
                await pickers.require_own(ctx, work, [character], own)
                chosen = find_character(character, own)
            require_alive(chosen)
            if chosen.table_id != ctx.actor.table.id:
                card = notices.asks_to_move(ctx.actor, chosen.public_name, chosen.id)
            elif chosen.status is Status.RETIRED:
                await work.record(
                    changing(Kind.RETURN, chosen, chosen.but(status=Status.IN_PLAY, active=True), announced=True)
                )
                card = notices.out_of_retirement(chosen.public_name)
            else:
                await work.record(
                    Action(Kind.USE, Visibility.PRIVATE, changes=[Change(chosen, chosen.but(active=True))])
                )
                card = None
        if card:
            await ctx.reply.public(card)
        else:
            await ctx.reply.private(notice(f"{chosen.name} is now your active character here."))

    @control(LET_IN, not_for_players="Ask one of them to tap it.")
    async def let_in(self, ctx: Context, character_id: int, owner_id: int) -> None:
        """Handle a GM's tap that lets a player move their character here from another table."""
        async with ctx.write() as work:
            character = await work.characters.at_another_table(character_id)
            if character is None or character.owner_id != owner_id:
                raise Refusal("That character has already moved here, or is gone.")
            await work.require_free_to_move(character)
            require_alive(character)
            moved = character.but(table_id=ctx.actor.table.id, status=Status.IN_PLAY, active=True)
            await work.record(changing(Kind.MOVE, character, moved.with_starting_values(ctx.dice), announced=True))
        await ctx.reply.update(notices.has_moved(introduction_view(moved, is_from_elsewhere=True)))

    @app_commands.command()
    @suggests(character=suggest.sheets)
    async def rename(self, interaction: Interaction, name: CharacterName, character: Characters | None = None) -> None:
        """Give a character a new name.

        Args:
            name: The new name
            character: Which; your active character, unless you say
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character, templates_too=True)
            made = await work.record(changing(Kind.RENAME, chosen, chosen.but(name=name), announced=True))
        more = []
        if chosen.is_npc and chosen.known_as:
            more = [f"In this channel players still see {chosen.known_as}, until you next name this NPC in public."]
        elif chosen.is_npc and chosen.known_in:
            more = ["Players in other channels still see the name that they know, until you use this one there."]
        await changes.announce(ctx, reports.of_changes(made), "Renamed", private_remarks=more)

    @app_commands.command()
    @suggests(character=suggest.characters)
    async def delete(self, interaction: Interaction, character: Characters | None = None) -> None:
        """Delete a character. It asks first, and can be undone.

        Args:
            character: Which; your active character, unless you say
        """
        ctx = await at_table(interaction)
        chosen = await pickers.look_up(ctx, character)
        player = "" if chosen.owner_id in (None, ctx.actor.user_id) else f", played by {chosen.owner_name}"
        yes = Button("Delete", CONFIRM_DELETE(chosen.id), Style.danger)
        await ctx.reply.private(notice(f"Delete {chosen.name}{player}?", yes, Button("Keep", CANCEL())))

    @control(CONFIRM_DELETE)
    async def confirm_delete(self, ctx: Context, character_id: int) -> None:
        """Delete a character once the user has tapped to confirm it."""
        async with ctx.write() as work:
            chosen = await work.characters.permitted(character_id)
            await pickers.require_not_under_attack(ctx, work, chosen)
            deleted = await work.record(deleting([chosen]))
        await ctx.reply.update(changes.card("", deleted, [f"{chosen.name} is deleted."], undo="Undo"))

    @app_commands.command()
    @suggests(character=suggest.characters)
    async def retire(self, interaction: Interaction, character: Characters, dead: bool | None = None) -> None:
        """GM: take a character out of the party, living or dead. Its player keeps it.

        Args:
            character: Who retires
            dead: They have died, and don't heal. False brings the dead back
        """
        ctx = await as_gm(interaction, "/character use switches your own.")
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            if chosen.is_npc:
                raise Refusal(
                    "An NPC is not in the party. /fight remove takes one out of a fight, and /npc remove deletes it."
                )
            title: report_card.Title
            if chosen.status is Status.DEAD and dead is False:
                is_first = all(member.owner_id != chosen.owner_id for member in await work.characters.party())
                title, kind = "Back from the dead", Kind.RETURN
                after = chosen.but(status=Status.IN_PLAY, active=is_first)
            else:
                require_alive(chosen)
                status = Status.DEAD if dead else Status.RETIRED
                title = "Dead" if dead else "Retired"
                kind, after = Kind.RETIRE, chosen.but(status=status, active=False)
            made = await work.record(changing(kind, chosen, after, announced=True))
        await changes.announce(ctx, reports.of_changes(made), title)

    @app_commands.command()
    @suggests(character=suggest.characters)
    async def give(
        self, interaction: Interaction, character: Characters, user: discord.Member | None = None, npc: bool = False
    ) -> None:
        """GM: hand a character or an NPC to a player, or make a character an NPC.

        Args:
            character: Which
            user: Its new player
            npc: Make it an NPC instead, as when its player leaves
        """
        ctx = await as_gm(interaction, "Ask one of them to hand it over.")
        if bool(user) == npc:
            raise Refusal("Pick its new player in the user option, or make it an NPC with npc:True.")
        if user and user.bot:
            raise Refusal("A bot can't play a character. Pick a person.")
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            if user:
                action = handover.to_player(work.scene, chosen, user.id, one_line(user.display_name))
            else:
                action = handover.to_npc(work.scene, chosen)
            action = await work.record(action)
        given = action.character_changes[-1 if action.kind is Kind.GIVE else 0].after
        if handover.leaves_notes_behind(chosen, user.id if user else 0):
            left_behind = f"{chosen.name}’s private notes were not handed over. Its last player can export them."
            await ctx.reply.private(changes.card("", action, [left_behind], undo="Undo"))
        if chosen.is_npc:
            left_behind = "Its story, portrait, saved rolls, past awards and any counters that you added stayed behind."
            await ctx.reply.private(changes.card("", action, [left_behind], undo="Undo"))
        hints: list[report_card.Hint] = []
        if not (given.active or npc):
            hints.append("/character use makes it their active character.")
        await ctx.reply.public(report_card.draw(reports.of_changes(action).public, "Handed over", hints))
