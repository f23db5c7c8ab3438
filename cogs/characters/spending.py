"""/character spend: skill points that were kept or awarded."""

from collections.abc import Sequence

from cogs.characters import groups
from cogs.combat import fight_card
from cogs.ui import changes, suggest
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Style, notice
from cogs.ui.commands import command
from cogs.ui.controls import control, entered
from cogs.ui.seat import Seat, sit
from engine.characters.character import Character
from engine.errors import Refusal, explain
from engine.journal.actions import Kind
from engine.rules.screens import Form
from storage.queries.retries import Retry


def _pools_card(character: Character, done: Sequence[str] = ()) -> Card:
    pools = character.game.need_points().pools(character.sheet)
    lines = [*done, "Tap a pool to spend the points left in it." if pools else "No points are left to spend."]
    buttons = [Button(pool.label, open_pool.at(character.id, pool.key, 0)) for pool in pools]
    return Card(f"{character.name} · Spend points", lines, [buttons])


def _pool(character: Character, key: str) -> Form:
    for form in character.game.need_points().pools(character.sheet):
        if form.key == key:
            return form
    raise Refusal("That pool has no points left. /character spend shows those that do.")


@command("spend", groups.character, character=suggest.characters)
async def spend(interaction: Interaction, character: str | None = None) -> None:
    """Spend skill points that were kept or awarded.

    Args:
        character: Whose; your active character's, unless you say
    """
    seat = await sit(interaction)
    await seat.reply.private(_pools_card(await seat.look_up(character)))


@control("spend.pools")
async def show_pools(interaction: Interaction, character_id: int) -> None:
    seat = await sit(interaction)
    async with seat.read() as work:
        character = await work.characters.permitted(character_id)
    await seat.reply.private(_pools_card(character))


@control("spend.form")
async def open_pool(interaction: Interaction, character_id: int, key: str, retry_id: int) -> None:
    """`retry_id` names the typing of a refused try, or is 0."""
    seat = await sit(interaction)
    async with seat.read() as work:
        character = await work.characters.permitted(character_id)
        typed = (await work.retries.get(retry_id)).typed if retry_id else ()
    await seat.reply.form(_pool(character, key), fill_pool.at(character_id, key), typed)


@control("spend.fill")
async def fill_pool(interaction: Interaction, character_id: int, key: str) -> None:
    seat, values = await sit(interaction), entered(interaction)
    try:
        async with seat.write() as work:
            character = await work.characters.permitted(character_id)
            await seat.require_not_under_attack(work, character)
            sheet = character.game.need_points().spend(character.sheet, key, values)
            [made] = await changes.change(work, Kind.SPEND, character, character.but(sheet=sheet))
    except Refusal as refusal:
        await _offer_form_again(seat, refusal, character_id, key, values)
        return
    await seat.reply.update(_pools_card(made.after, changes.change_lines(made, in_public=False)))
    await fight_card.refresh_for(seat, [made])


async def _offer_form_again(seat: Seat, refusal: Refusal, character_id: int, key: str, values: list[str]) -> None:
    async with seat.write() as work:
        await work.characters.permitted(character_id)
        retry_id = await work.retries.add(Retry(typed=tuple(values)))
    again = Button("Put it right", open_pool.at(character_id, key, retry_id), Style.primary)
    await seat.reply.private(notice(explain(refusal), again))
