"""/character skill, set and equip: changing what is on a sheet."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.ui import changes, pickers, suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.context import Context, as_gm, at_table
from cogs.ui.options import Characters, SkillName, Text, WeaponDamage
from engine.characters import equipping, own_skills
from engine.characters.character import Character
from engine.characters.choosing import require_one_game
from engine.dice.tree import Node
from engine.errors import Refusal, reading
from engine.journal.actions import Change, Kind, changing, changing_each
from engine.text.names import Named, pick, search
from engine.views import reports


async def suggest_correctable(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the numbers on a sheet that a GM can set."""
    chosen = await suggest.first_named(ctx)
    return search(typed, chosen.game.require_editing().correctable(chosen.sheet))


async def suggest_meanings(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest what setting a number can mean, such as growth or a correction."""
    return search(typed, (await suggest.first_named(ctx)).game.require_editing().meanings())


async def suggest_items(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the weapons, armour and other gear that the chosen character's game lists."""
    chosen = await suggest.first_named(ctx)
    return search(typed, chosen.game.require_gear().items(chosen.sheet))


async def suggest_weapon_skills(ctx: Context, typed: str) -> Sequence[Named]:
    chosen = await suggest.first_named(ctx)
    return search(typed, chosen.game.require_gear().weapon_skills(chosen.sheet))


def _equipped(ctx: Context, character: Character, item: str, skill: str | None, damage: Node | None) -> Character:
    """Equip an item from the list or, given a skill and a damage, a weapon that a GM makes up."""
    if skill is None and damage is None:
        return equipping.equip(character, item, ctx.is_gm, ctx.may_enter)
    ctx.require_gm("You can pick any item from the list.")
    if skill is None or damage is None:
        raise Refusal("A made-up weapon needs both a skill and a damage.")
    return equipping.equip_made_up_weapon(character, item, skill, damage)


def _corrected(character: Character, trait: str, value: int, meaning: str | None) -> Character:
    """Return the character with one number on their sheet, such as an attribute or a skill, set to `value`."""
    editing = character.game.require_editing()
    name = pick(trait, editing.correctable(character.sheet), "attribute or skill", option="trait").name
    with reading("meaning"):
        return character.but(sheet=editing.correct(character.sheet, name, value, meaning))


class Editing(commands.Cog):
    @app_commands.command()
    @suggests(character=suggest.characters, attributes=suggest.attribute_lists)
    async def skill(
        self,
        interaction: Interaction,
        name: Text,
        attributes: Text | None = None,
        rename: SkillName | None = None,
        remove: bool = False,
        character: Characters | None = None,
    ) -> None:
        """Add a custom skill to your sheet, or rename or remove one.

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
            if rename:
                after = own_skills.rename_skill(chosen, name, rename, ctx.actor.at)
            elif remove:
                after = own_skills.remove_skill(chosen, name, ctx.is_gm)
            else:
                after = chosen.but(sheet=chosen.game.require_editing().add_skill(chosen.sheet, name, attributes))
            action = await work.record(changing(Kind.SKILL, chosen, after))
        if rename or remove:
            await changes.confirm(ctx, "Skill renamed" if rename else "Skill removed", action, undo="Undo")
        else:
            hints = ["/character spend puts extra points on it."] if chosen.game.points else []
            await changes.confirm(ctx, "New skill", action, hints)

    @app_commands.command(name="set")
    @suggests(character=suggest.several_sheets, trait=suggest_correctable, meaning=suggest_meanings)
    async def set_trait(
        self, interaction: Interaction, character: Characters, trait: Text, value: int, meaning: Text | None = None
    ) -> None:
        """GM: correct a number on a sheet.

        Args:
            character: Whose sheet: a character, an NPC group, a list, or Everyone
            trait: An attribute, a skill, health or points
            value: What it should be
            meaning: For a d6 attribute: whether it changed in play, or its starting value was wrong
        """
        ctx = await as_gm(interaction, "/character spend spends your own points.")
        async with ctx.write() as work:
            chosen = await pickers.many(ctx, work, character, templates_too=True)
            require_one_game(chosen, f"{trait} {value}")
            corrected = [Change(target, _corrected(target, trait, value, meaning)) for target in chosen]
            action = await work.record(changing_each(Kind.SET, corrected, announced=False))
        await changes.confirm(ctx, "Sheet changed", action, undo="Undo")

    @app_commands.command()
    @suggests(item=suggest_items, character=suggest.several_sheets, skill=suggest_weapon_skills)
    async def equip(
        self,
        interaction: Interaction,
        item: Text,
        character: Characters | None = None,
        skill: Text | None = None,
        damage: WeaponDamage | None = None,
    ) -> None:
        """Equip a weapon, armour or a shield. Everyone sees the change, unless it is an NPC's.

        Args:
            item: One from the list, or the name of a weapon that a GM makes up
            character: Who, or a list; your active character, unless you say
            skill: GM: the skill that a made-up weapon uses
            damage: GM: a made-up weapon's damage, as a number or dice
        """
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            chosen = await pickers.several(ctx, work, character, templates_too=True)
            for wearer in chosen:  # an open attack is resolved against the gear that was worn when it was made
                await pickers.require_not_under_attack(ctx, work, wearer, gms_too=True)
            equipped, left_out = pickers.for_each(
                chosen, lambda wearer: Change(wearer, _equipped(ctx, wearer, item, skill, damage))
            )
            action = await work.record(changing_each(Kind.EQUIP, equipped, announced=True))
        await changes.announce(ctx, reports.of_changes(action, left_out), "Equipped")
