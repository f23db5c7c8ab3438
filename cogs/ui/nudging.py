"""Nudge: pinging the players whom the table is waiting on."""

from collections.abc import Sequence

from cogs.public import notices
from cogs.ui.context import Context
from cogs.ui.pings import already_here
from engine import limits
from engine.characters.character import Character
from engine.errors import Refusal


async def nudge(ctx: Context, waits: Sequence[tuple[notices.Wait, Sequence[Character]]]) -> None:
    """Post what is waiting, and ping the players of the characters that it waits on, unless they were just nudged."""
    owner_ids = {character.owner_id for _, characters in waits for character in characters}
    owner_ids -= {None, ctx.actor.user_id}
    if not owner_ids:
        raise Refusal("Nothing in this channel is waiting on a player.")
    present = await already_here(ctx, sorted(filter(None, owner_ids)))
    if not present:
        raise Refusal("They are not in this private thread, and a ping would add them to it. Mention them to do that.")
    due = [user_id for user_id in present if not ctx.app.recent_nudges.get((ctx.actor.table.id, user_id))]
    if not due:
        raise Refusal(f"They have just been nudged. Each player can be nudged once in {limits.NUDGE_MINUTES} minutes.")
    named = [
        (wait, [character.public_name for character in characters if character.owner_id in due])
        for wait, characters in waits
    ]
    for user_id in due:
        ctx.app.recent_nudges.put((ctx.actor.table.id, user_id), True)
    await ctx.reply.public(notices.still_waiting(named).pinging(due))
