"""A table's characters or NPCs, a page at a time."""

from cogs.ui import pickers
from cogs.ui.addresses import LIST_PAGE
from cogs.ui.cards import Button, Card, notice
from cogs.ui.context import Context
from cogs.ui.remedies import refusal_card
from cogs.ui.text import bold, joined
from engine.characters.character import Character, Status

_PAGE = 20


async def list_card(ctx: Context, npcs: bool, page: int) -> Card:
    async with ctx.read() as work:
        found = [character for character in await work.characters.readable() if character.is_npc == npcs]
        if not npcs:
            found += [
                character
                for character in await work.characters.mine_on_server()
                if character.table_id != ctx.actor.table.id
            ]
        pages = (len(found) - 1) // _PAGE + 1
        page = min(page, pages - 1)
        lines = [
            _list_line(ctx, character) for character in await work.characters.in_full(found[page * _PAGE :][:_PAGE])
        ]
    if not found:
        return notice("This table has no NPCs. /npc add makes some.") if npcs else refusal_card(pickers.no_character())
    buttons = [
        Button("Previous", LIST_PAGE(int(npcs), page - 1), disabled=page == 0),
        Button("Next", LIST_PAGE(int(npcs), page + 1), disabled=page == pages - 1),
    ]
    title = "NPCs" if npcs else "Characters"
    return Card(title, lines) if pages == 1 else Card(title, lines, [buttons], footer=f"Page {page + 1} of {pages}")


def _list_line(ctx: Context, character: Character) -> str:
    if character.table_id != ctx.actor.table.id:
        return joined([bold(character.name), "at another table"])
    state = "active" if character.active else "retired" if character.status is Status.RETIRED else ""
    state = "away" if character.active and character.parts.away else state
    state = state or ("unknown to players here" if character.is_unmet else "")
    owner = character.owner_name if character.owner_id != ctx.actor.user_id else ""
    return joined([bold(character.name), owner, character.health(in_public=False), state])
