"""/clock: segments that a GM fills as something draws near."""

from collections.abc import Sequence

from discord import app_commands
from discord.ext import commands

from cogs.public import clock_card
from cogs.public.clock_card import REMOVE, TICK
from cogs.ui import board
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Card, PublicCard
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control
from cogs.ui.options import Text
from cogs.ui.questions import offer_commands
from engine import limits
from engine.characters import clocks
from engine.characters.counters import name_among
from engine.characters.parts import Clock
from engine.errors import reading
from engine.journal.actions import Action, Change, Kind, Visibility
from engine.text.names import Named, search
from engine.views.table import clock_view, public_clock_view
from storage.ids import new_id
from storage.post_commit import SubjectKind
from storage.queries.retries import Options
from storage.work import Work

_INSTEAD = "/party shows the clocks."


async def suggest_clocks(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest clocks by name alone, since a label may be sent as the option of a public command."""
    async with ctx.read() as work:
        found = clocks.listed(work.state.party) if ctx.is_gm else []
    return [Named(clock.name) for clock in search(typed, found)]


async def _set(ctx: Context, work: Work, name: str, clock: Clock | None) -> None:
    """Record a change to a clock, in steps that are each wholly public or wholly secret here."""
    cause_id = None
    for step, is_seen in clocks.steps(work.state.party.clocks.get(name), clock, ctx.actor.here):
        change = Change(work.state.party, clocks.setting(work.state.party, name, step))
        visibility = Visibility.PUBLIC if is_seen else Visibility.HIDDEN
        action = await work.record(Action(Kind.CLOCK, visibility, changes=[change], cause_id=cause_id))
        cause_id = cause_id or action.id or None


async def _tapped(ctx: Context, clock_id: int, change: int | None) -> None:
    """Move a progress clock by `change` segments, or remove it if that is None, and redraw the tapped card."""
    async with ctx.write() as work:
        party = work.state.party
        if found := clocks.with_id(party, clock_id):
            await _set(ctx, work, found[0], None if change is None else clocks.moved(found[1], change))
    await board.refresh(
        ctx,
        SubjectKind.CLOCK,
        clock_id,
        private=bool(ctx.interaction.message and ctx.interaction.message.flags.ephemeral),
    )


async def _asked_if_secret(ctx: Context, typed: str, given: Options) -> bool:
    """Ask whether a new clock is secret, if the table has secret ones, and return whether it asked.

    A new name may be a secret clock's, half remembered, and posting it would give that away.
    """
    async with ctx.read() as work:
        party = work.state.party
    with reading("name"):
        name = name_among(typed, clocks.listed(party), "clock")
    secrets = [other for other, clock in party.clocks.items() if not clock.is_seen_from(*ctx.actor.here)]
    if name in party.clocks or not secrets:
        return False
    choices: dict[str, Options] = {
        "Show a new one": given | {"name": typed, "secret": False},
        "Keep a new one secret": given | {"name": typed, "secret": True},
        **{f"I mean {other}": given | {"name": other} for other in secrets},
    }
    question = f"There is no clock called {name} yet, and you have secret ones. Nothing has been shown."
    await offer_commands(ctx.interaction, question, "clock", choices)
    return True


class Clocks(commands.Cog):
    @app_commands.command()
    @suggests(name=suggest_clocks)
    async def clock(
        self,
        interaction: Interaction,
        name: Text,
        size: app_commands.Range[int, 1, limits.SEGMENTS] | None = None,
        change: app_commands.Range[int, -limits.SEGMENTS, limits.SEGMENTS] = 0,
        secret: bool | None = None,
    ) -> None:
        """GM: make, move or show a clock, whose segments fill as something draws near.

        Args:
            name: Such as Alarm
            size: How many segments; 4 for a new one, unless you say
            change: Segments to fill, or with a minus to clear
            secret: Only GMs see it. False shows the channel one that was secret
        """
        ctx = await as_gm(interaction, _INSTEAD)
        if secret is None and await _asked_if_secret(ctx, name, {"size": size, "change": change}):
            return
        async with ctx.write() as work:
            party = work.state.party
            with reading("name"):
                name = name_among(name, clocks.listed(party), "clock")
            was = party.clocks.get(name)
            clock = clocks.moved(was or Clock(id=new_id(), size=clocks.USUAL_SIZE), change, size)
            if secret:
                clock = clock.but(shown_in=())
            elif secret is False or was is None:
                clock = clocks.shown(clock, ctx.actor.channel_id)
            await _set(ctx, work, name, clock)
        await board.show(ctx, SubjectKind.CLOCK, clock.id, private=not clock.is_seen_from(*ctx.actor.here))

    @board.draws(SubjectKind.CLOCK)
    async def draw(self, work: Work, clock_id: int) -> PublicCard:
        """Return a progress clock's card as the channel may see it."""
        return clock_card.draw(public_clock_view(work.state.party, clock_id, work.actor.here))

    @board.draws_in_private(SubjectKind.CLOCK)
    async def draw_in_private(self, work: Work, clock_id: int) -> Card:
        """Return a progress clock's card for one user. A GM sees it even if it is secret here."""
        seen = public_clock_view(work.state.party, clock_id, work.actor.here)
        secret = clock_view(work.state.party, clock_id) if work.actor.is_gm and not seen else None
        return clock_card.draw_secret(secret) if secret else clock_card.draw(seen).card

    @control(TICK, not_for_players=_INSTEAD)
    async def tick(self, ctx: Context, clock_id: int, change: int) -> None:
        """Fill or clear segments of a progress clock, from its plus or minus button."""
        await _tapped(ctx, clock_id, change)

    @control(REMOVE, not_for_players=_INSTEAD)
    async def remove(self, ctx: Context, clock_id: int) -> None:
        """Remove the progress clock whose Remove button was tapped."""
        await _tapped(ctx, clock_id, None)
