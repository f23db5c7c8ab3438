"""The `to` option of /note and /reveal: finding who is meant, and telling them that they have a whisper."""

from collections.abc import Sequence
from dataclasses import replace

from cogs.ui import board, pickers, suggest
from cogs.ui.context import Context
from cogs.ui.pings import able_to_view, already_here
from engine.characters.character import Character
from engine.characters.choosing import listing
from engine.errors import Refusal, Unclear
from engine.journal.actions import Action
from engine.text.names import Named, exact, search
from storage.post_commit import Subject, SubjectKind
from storage.work import Work

_GM = Named("GM", "this table's GMs", ("the GM", "GMs", "the GMs", "@GM", "DM", "the DM", "game master"))


async def suggest_recipients(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest to a GM a list of players' characters, and to a player the GM."""
    if not ctx.is_gm:
        return search(typed, [_GM])
    async with ctx.read() as work:
        played = [character for character in await work.characters.readable() if not character.is_npc]
    played.sort(key=lambda character: not character.active)
    return suggest.in_a_list(typed, [suggest.PARTY, *listing(played, for_gm=True)])


def require_to_gm(typed: str) -> None:
    """Ask a player who has addressed anyone else whether they mean the GM."""
    if not exact(typed, [_GM]):
        raise Unclear("A player can whisper only to the GM.", {"Send it to the GM": _GM.name}, "to")


async def recipients(ctx: Context, work: Work, typed: str) -> list[Character]:
    """Return the characters that a GM has named to receive a whisper, or refuse if they addressed the GM."""
    if exact(typed, [_GM]) and not exact(typed, listing(await work.characters.readable(), for_gm=True)):
        raise Refusal("You are a GM. /note with secret:True keeps a note for the GMs alone.")
    return await pickers.many(ctx, work, typed, "to")


async def all_see_this_channel(ctx: Context, addressed: Sequence[Character]) -> bool:
    """Return whether the player of each of these characters is known to be able to read this channel."""
    user_ids = {character.owner_id for character in addressed}
    members = await already_here(ctx, list(user_ids))
    return user_ids == set(await able_to_view(ctx, members))


async def announce(ctx: Context, whisper: Action, addressed: Sequence[Character], held: Sequence[str] = ()) -> None:
    """Confirm a whisper in private, and then tell the channel of it. With nobody addressed, it is for the GMs.

    The private answer comes first, because Discord shows a command's options to whoever sees that.
    `held` describes the secrets that were whispered, for that answer.
    """
    subject = Subject(SubjectKind.WHISPER, whisper.id)
    named_gms = ctx.settings.gms.users if ctx.settings.gms else ()
    user_ids = [character.owner_id for character in addressed] if addressed else named_gms
    pinged = await already_here(ctx, user_ids)
    reached = await able_to_view(ctx, pinged) if addressed else []
    missed = [character.name for character in addressed if character.owner_id not in reached]
    warnings = [f"{name}’s player may not see this channel, and will find it in /log." for name in missed]
    own_card = await board.draw_for_actor(ctx, subject)
    await ctx.reply.private(replace(own_card, lines=[*own_card.lines, *held, *warnings]))
    await ctx.reply.public((await board.draw(ctx, subject)).pinging(pinged))
