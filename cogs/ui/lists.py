"""A table's characters or NPCs, a page at a time."""

from cogs.ui import pickers
from cogs.ui.addresses import LIST_PAGE
from cogs.ui.cards import Button, Card, notice
from cogs.ui.context import Context
from cogs.ui.remedies import refusal_card
from cogs.ui.text import bold, joined, marked
from engine.characters.character import Character, Status
from engine.combat.npcs import templates_of
from engine.text.names import key
from storage.work import Work

_PAGE = 20


async def list_card(ctx: Context, npcs: bool, page: int) -> Card:
    """Return one page of the players' characters, or of the NPCs and then the templates."""
    async with ctx.read() as work:
        found = [character for character in await work.characters.readable() if character.is_npc == npcs]
        if npcs:
            found += await _templates(ctx, work)
        else:
            own = await work.characters.mine_on_server()
            found += [character for character in own if character.table_id != ctx.actor.table.id]
        pages = (len(found) - 1) // _PAGE + 1
        page = min(page, pages - 1)
        shown = await work.characters.in_full(found[page * _PAGE :][:_PAGE])
    lines = [_list_line(ctx, character) for character in shown if not character.is_template]
    templates = [_template_line(character) for character in shown if character.is_template]
    title = "NPCs" if npcs else "Characters"
    if not lines:
        title, lines = "Templates", templates
    elif templates:
        lines += [marked("__**{}**__", "Templates"), *templates]
    if not found:
        return (
            notice("This table has no NPCs. /npc add makes some.") if npcs else refusal_card(pickers.no_character(work))
        )
    buttons = [
        Button("Previous", LIST_PAGE(int(npcs), page - 1), disabled=page == 0),
        Button("Next", LIST_PAGE(int(npcs), page + 1), disabled=page == pages - 1),
    ]
    return Card(title, lines) if pages == 1 else Card(title, lines, [buttons], footer=f"Page {page + 1} of {pages}")


async def _templates(ctx: Context, work: Work) -> list[Character]:
    """Return the table's own templates by name, and then those in its game's file. A player gets none."""
    kept = sorted(await work.characters.templates(), key=lambda template: key(template.name))
    from_file = templates_of(ctx.actor.table.id, ctx.settings.default_game) if ctx.is_gm else []
    return [*kept, *(template.but(status=Status.TEMPLATE) for template in from_file)]


def _template_line(template: Character) -> str:
    """Return an NPC template's line in a list: its name, and its health or that it is in the game's file."""
    return joined([bold(template.name), template.health(in_public=False) if template.id else "in the game’s file"])


def _list_line(ctx: Context, character: Character) -> str:
    """Return a character's line in a list: their name, player, health and status."""
    if character.table_id != ctx.actor.table.id:
        return joined([bold(character.name), "at another table"])
    state = "active" if character.active else "retired" if character.status is Status.RETIRED else ""
    state = "away" if character.active and character.parts.away else state
    state = state or ("unknown to players here" if character.is_unmet else "")
    owner = character.owner_name if character.owner_id != ctx.actor.user_id else ""
    return joined([bold(character.name), owner, character.health(in_public=False), state])
