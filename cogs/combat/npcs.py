"""/npc: characters that the table owns, with secret sheets."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, lists, pickers, suggest
from cogs.ui.addresses import OPEN_NUMBERS, UNDO, Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Style, Tone, notice, section_lines
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control, entered
from cogs.ui.options import CharacterName, Characters, Text
from cogs.ui.remedies import in_words
from cogs.ui.text import bold
from engine import limits
from engine.characters import choosing
from engine.characters.character import Character, Status
from engine.characters.choosing import Listed, listing
from engine.combat import npcs
from engine.errors import Refusal, reading
from engine.journal.actions import Change, Kind, changing, changing_each, deleting
from engine.rules.fighting import STRENGTHS
from engine.rules.game import weapon_items
from engine.text.names import Named, key, search
from engine.text.wording import count as counted
from storage.queries.retries import Retry
from storage.work import Work

FILL_NUMBERS = Address[int, int]("npc.fill")

_INSTEAD = "/newchar makes a character of your own."


async def _models(ctx: Context, work: Work) -> list[Listed]:
    """Return what a new NPC can copy. Of namesakes, a kept template wins, then a game file's, then a character."""
    found = listing(await work.characters.templates(), for_gm=True)
    found += pickers.file_templates(ctx, found)
    names = {entry.keys[0] for entry in found}
    characters = listing(await work.characters.readable(), for_gm=True)
    return found + [entry for entry in characters if entry.keys[0] not in names]


async def suggest_models(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM the templates and characters that a new NPC can be copied from."""
    async with ctx.read() as work:
        return search(typed, await _models(ctx, work)) if ctx.is_gm else []


async def _made_by(work: Work, action_id: int, character_id: int) -> list[Character]:
    """Return the NPCs that an action made, or else the one NPC or template."""
    ids = [line.character_id or 0 for line in await work.history.of_actions([action_id])] or [character_id]
    characters = (await work.characters.by_ids(ids, deleted_too=True)).values()
    if found := [npc for npc in characters if npc.is_npc and npc.status is not Status.DELETED]:
        return found
    raise Refusal("Those NPCs are gone. /npc list shows the rest.")


async def _model(
    ctx: Context, work: Work, name: str, strength: str | None, like: str | None, game: str | None
) -> Character:
    """Return the character that new NPCs are made from: a copy of `like`, a template of that name, or a stock one."""
    if like:
        if strength or game:
            raise Refusal("A copy takes its game and strength from the sheet in like. Give one or the other.")
        with reading("like"):
            original = await pickers.among(ctx, work, like, await _models(ctx, work))
        return npcs.copy_of(original) if original.id else original
    template = None if strength else await _template_called(ctx, work, name, game)
    return template or npcs.ready_made(ctx.actor.table.id, ctx.game(game), strength)


async def _template_called(ctx: Context, work: Work, name: str, game: str | None) -> Character | None:
    """Return a copy of the kept template with this name, or else the game file's, or None."""
    rules = ctx.game(game)
    for template in await work.characters.templates():
        if key(template.name) == key(name) and (not game or template.game.id == rules.id):
            return npcs.copy_of(template)
    in_the_file = npcs.templates_of(ctx.actor.table.id, rules)
    return next((template for template in in_the_file if key(template.name) == key(name)), None)


async def suggest_strengths(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest how strong a new NPC can be, from weak to boss."""
    return search(typed, STRENGTHS)


async def suggest_weapons(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the weapons that the NPC being made could hold."""
    like = suggest.filled(ctx, "like")
    async with ctx.read() as work:
        model = await _model(
            ctx, work, suggest.filled(ctx, "name") or "", None, like, None if like else suggest.filled(ctx, "game")
        )
    return search(typed, weapon_items(model.game.require_gear(), model.sheet))


async def _npcs_and_templates(work: Work) -> list[Character]:
    return [character for character in await work.characters.readable(templates_too=True) if character.is_npc]


async def suggest_npcs(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest groups of NPCs, NPCs and templates."""
    async with ctx.read() as work:
        return search(typed, choosing.choices(await _npcs_and_templates(work), fallen_too=True))


async def suggest_single_npcs(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest NPCs one by one, under names that tell them from any player's character of the same name."""
    async with ctx.read() as work:
        listed = listing(await work.characters.readable(), for_gm=True)
    return search(typed, [entry for entry in listed if entry.character.is_npc])


class Npcs(commands.GroupCog, name="npc", description="GM: the table's own characters"):
    @app_commands.command()
    @suggests(strength=suggest_strengths, weapon=suggest_weapons, like=suggest_models, game=suggest.games)
    async def add(
        self,
        interaction: Interaction,
        name: CharacterName,
        count: app_commands.Range[int, 1, limits.NPCS_AT_ONCE] = 1,
        strength: Text | None = None,
        weapon: Text | None = None,
        like: Text | None = None,
        game: Text | None = None,
    ) -> None:
        """GM: make NPCs that are ready to roll and fight. Players see nothing yet.

        Args:
            name: Such as Bandit, or a template's name. Several are numbered
            count: How many
            strength: Weak, average, tough or boss; average, unless you say
            weapon: What they hold
            like: A template, a character or an NPC to copy, in place of a strength
            game: Which game; this table's, unless you say
        """
        ctx = await as_gm(interaction, _INSTEAD)
        async with ctx.write() as work:
            model = await _model(ctx, work, name, strength, like, game)
            unused_template = strength and await _template_called(ctx, work, name, game)
            action = await work.record(
                npcs.making(model, name, count, weapon, await work.characters.readable(), ctx.dice)
            )
        names, model = [change.after.name for change in action.changes], action.changes[0].after
        lines = [bold(", ".join(names)), *section_lines(model.game.display.sections(model.sheet)[:1])]
        if unused_template:
            lines.append(f"This is a stock NPC. For the template {unused_template.name}, undo and leave out strength.")
        footer = "Secret until you name them in public, as /fight start does. /sheet shows the rest."
        buttons = [Button("Numbers", OPEN_NUMBERS(action.id, 0, 0), Style.primary), Button("Undo", UNDO(action.id))]
        await ctx.reply.private(Card(f"{counted(count, 'NPC')} ready", lines, [buttons], Tone.SECRET, footer))

    @app_commands.command(name="list")
    async def list_npcs(self, interaction: Interaction) -> None:
        """GM: list this table's NPCs, with their health, and its templates."""
        ctx = await as_gm(interaction, "/character list shows your own characters.")
        await ctx.reply.private(await lists.list_card(ctx, npcs=True, page=0))

    @app_commands.command()
    @suggests(name=suggest_npcs)
    async def remove(self, interaction: Interaction, name: Characters) -> None:
        """GM: delete an NPC, a whole numbered group, or a template. It can be undone.

        Args:
            name: An NPC, a group such as All Bandit, a template, or a list
        """
        ctx = await as_gm(interaction, "/character delete deletes your own.")
        async with ctx.write() as work:
            with reading("name"):
                chosen = choosing.find_many(name, await _npcs_and_templates(work), fallen_too=True)
            made = await work.record(deleting(chosen))
        await changes.confirm(ctx, "Removed", made, undo="Undo")

    @app_commands.command()
    @suggests(character=suggest_single_npcs)
    async def keep(self, interaction: Interaction, character: Characters) -> None:
        """GM: put an NPC away as a template, for /npc add to copy.

        Args:
            character: Which
        """
        ctx = await as_gm(interaction, _INSTEAD)
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            action = await work.record(changing(Kind.TEMPLATE, chosen, npcs.as_template(chosen)))
        await changes.confirm(ctx, "Template kept", action, [f"/npc add name:{chosen.name} makes more."], undo="Undo")

    @control(OPEN_NUMBERS, not_for_players="An NPC's numbers stay secret.")
    async def open_numbers(self, ctx: Context, action_id: int, character_id: int, retry_id: int) -> None:
        """Open the form for an NPC's numbers. `retry_id` names the text of a refused try, or is 0."""
        async with ctx.read() as work:
            form = npcs.numbers_form((await _made_by(work, action_id, character_id))[0])
            typed = (await work.retries.get(retry_id)).typed if retry_id else ()
        await ctx.reply.form(form, FILL_NUMBERS(action_id, character_id), typed)

    @control(FILL_NUMBERS, not_for_players="An NPC's numbers stay secret.")
    async def fill_numbers(self, ctx: Context, action_id: int, character_id: int) -> None:
        """Handle the form that sets the numbers on NPCs' sheets. If it is refused, keep the typing for another try."""
        typed = entered(ctx.interaction)
        try:
            async with ctx.read() as work:
                cast = await _made_by(work, action_id, character_id)
            made = [
                Change(npc, await ctx.run_in_worker(npcs.with_numbers, npc, typed, cast[0].numbers)) for npc in cast
            ]
            async with ctx.write() as work:
                if await _made_by(work, action_id, character_id) != cast:
                    raise Refusal("They changed just then, so nothing was set.")
                action = await work.record(changing_each(Kind.SET, made, announced=False))
        except Refusal as refusal:
            async with ctx.write() as work:
                again = OPEN_NUMBERS(action_id, character_id, await work.retries.add(Retry(typed=tuple(typed))))
            await ctx.reply.private(notice(in_words(refusal), Button("Put it right", again, Style.primary)))
        else:
            await changes.confirm(ctx, "Numbers set", action, undo="Undo")
