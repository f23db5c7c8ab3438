"""/character skill, set and equip: changing what is on a sheet."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, as_gm, at_table
from engine.characters.character import Character
from engine.errors import Refusal, reading
from engine.journal.actions import Kind, changing
from engine.rules.game import Gear
from engine.rules.sheets import Sheet
from engine.text.names import Named, pick, search


async def _being_edited(ctx: Context) -> Character:
    return await pickers.look_up(ctx, suggest.filled(ctx, "character"))


async def suggest_correctable(ctx: Context, typed: str) -> Sequence[Named]:
    chosen = await _being_edited(ctx)
    return search(typed, chosen.game.need_editing().correctable(chosen.sheet))


async def suggest_meanings(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, (await _being_edited(ctx)).game.need_editing().meanings())


async def suggest_items(ctx: Context, typed: str) -> Sequence[Named]:
    chosen = await _being_edited(ctx)
    return search(typed, chosen.game.need_gear().items(chosen.sheet))


async def suggest_weapon_skills(ctx: Context, typed: str) -> Sequence[Named]:
    chosen = await _being_edited(ctx)
    return search(typed, chosen.game.need_gear().weapon_skills(chosen.sheet))


def _equipped(ctx: Context, character: Character, item: str, skill: str | None, damage: int | None) -> Sheet:
    gear: Gear[Sheet] = character.game.need_gear()
    sheet = character.sheet
    if skill is None and damage is None:
        with reading("item"):
            hint = "Pick one from the list. A GM can make up a weapon by adding skill and damage."
            return gear.equip(sheet, pick(item, gear.items(sheet), "item", hint).name, ctx.is_gm)
    ctx.require_gm("You can pick any item from the list.")
    if skill is None or damage is None:
        raise Refusal("A made-up weapon needs both a skill and a damage.")
    with reading("skill"):
        return gear.invent(sheet, item, pick(skill, gear.weapon_skills(sheet), "weapon skill").name, damage)


class Editing(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters, attributes=suggest.attribute_lists)
    async def skill(
        self,
        interaction: Interaction,
        name: str,
        attributes: str | None = None,
        rename: str | None = None,
        remove: bool = False,
        character: str | None = None,
    ) -> None:
        """Write in or invent a skill of your own, or rename or remove one.

        Args:
            name: The skill
            attributes: In the d6 game, the two or more that it is built on, such as Mind, Dexterity
            rename: A new name for one that you have
            remove: Take it off the sheet
            character: Whose; your active character's, unless you say
        """
        ctx = await at_table(interaction)
        if sum(map(bool, (attributes, rename, remove))) > 1:
            raise Refusal("Give one of attributes, rename and remove at a time.")
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            editing, sheet = chosen.game.need_editing(), chosen.sheet
            if rename or remove:
                with reading("name"):
                    own = pick(name, editing.own_skills(sheet), "skill of their own", "/sheet shows them.").name
                sheet = (
                    editing.rename_skill(sheet, own, rename) if rename else editing.remove_skill(sheet, own, ctx.is_gm)
                )
            else:
                sheet = editing.add_skill(sheet, name, attributes)
            made = await work.record(changing(Kind.SKILL, chosen, chosen.but(sheet=sheet)))
        if rename or remove:
            await changes.report(ctx, "Skill renamed" if rename else "Skill removed", made, undo="Undo")
        else:
            await changes.report(
                ctx, "New skill", made, ["/character spend puts extra points on it."] if chosen.game.points else []
            )

    @app_commands.command(name="set")
    @suggests(character=suggest.characters, trait=suggest_correctable, meaning=suggest_meanings)
    async def set_trait(
        self, interaction: Interaction, character: str, trait: str, value: int, meaning: str | None = None
    ) -> None:
        """GM: correct a number on a sheet.

        Args:
            character: Whose sheet
            trait: An attribute, a skill, health or points
            value: What it should be
            meaning: For a d6 attribute: a change in play, or a correction of its start. I ask if I need to know
        """
        ctx = await as_gm(interaction, "/character spend spends your own points.")
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            editing = chosen.game.need_editing()
            with reading("trait"):
                name = pick(trait, editing.correctable(chosen.sheet), "attribute or skill").name
            with reading("meaning"):
                sheet = editing.correct(chosen.sheet, name, value, meaning)
            made = await work.record(changing(Kind.SET, chosen, chosen.but(sheet=sheet)))
        await changes.report(ctx, "Sheet changed", made, undo="Undo")

    @app_commands.command()
    @suggests(item=suggest_items, character=suggest.characters, skill=suggest_weapon_skills)
    async def equip(
        self,
        interaction: Interaction,
        item: str,
        character: str | None = None,
        skill: str | None = None,
        damage: int | None = None,
    ) -> None:
        """Take up a weapon, armour or a shield. The table is told.

        Args:
            item: One from the list, or the name of a weapon that a GM makes up
            character: Who; your active character, unless you say
            skill: GM: the skill that a made-up weapon uses
            damage: GM: a made-up weapon's damage, in dice for the d6 game
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.one(ctx, work, character)
            sheet = _equipped(ctx, chosen, item, skill, damage)
            made = await work.record(changing(Kind.EQUIP, chosen, chosen.but(sheet=sheet), announced=True))
        await changes.report(ctx, "Equipped", made)
