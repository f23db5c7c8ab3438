"""/session, and sending a recap."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from itertools import groupby

from discord import app_commands
from discord.ext import commands

from cogs.public import notices, story_card
from cogs.ui import board, printing, stories
from cogs.ui.app import Interaction
from cogs.ui.cards import Card, File, PublicCard
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control
from cogs.ui.files import file_name, send_files, text_files
from cogs.ui.options import SessionName
from cogs.ui.queues import Requester
from cogs.ui.recap import Recap
from engine.errors import Refusal
from engine.journal import sessions
from engine.journal.actions import Action, Happened, Kind, Visibility
from engine.journal.events import Marked
from engine.journal.lines import Line, PublicLine
from engine.journal.sessions import Point, Session
from engine.text.names import Named, search
from storage.post_commit import SubjectKind
from storage.queries.history import LINES_AT_ONCE, History, public_history
from storage.work import Work

_MOST_MOMENTS = 25_000
_MOST_PRINTED = 3000


def _private_story(work: Work) -> History[PublicLine]:
    """Return the story for a recap that only the caller gets. A GM's has any story that is yet to be continued here."""
    actor, table = work.actor, work.table
    if not actor.is_gm:
        return work.story
    as_if_continued = table.but(settings=table.settings.continuing_story(actor.channel_id))
    return public_history(work.execute, replace(actor, table=as_if_continued), as_story=True)


async def sessions_for_a_recap(ctx: Context) -> list[Session]:
    """Return this channel's sessions, newest first, and then the whole campaign as one."""
    async with ctx.read() as work:
        found = await _private_story(work).sessions()
    return [*reversed(found), sessions.whole_campaign(found)] if found else []


async def suggest_sessions(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the play sessions that a recap can cover, and the whole campaign."""
    return search(typed, await sessions_for_a_recap(ctx))


def _position_in_journal(line: Line) -> Point:
    return Point(int(line.at.timestamp()), line.id)


def _is_blind_cost(line: Line) -> bool:
    """Return whether a line is of what a blind roll cost, which was paid in the open as it was rolled."""
    return line.visibility is Visibility.BLIND and line.is_change_to_a_holder


async def _with_secrets_where_revealed(work: Work, actions: list[list[PublicLine]]) -> list[list[PublicLine]]:
    """Put each revealed secret in the place of its reveal, since it belongs to the session that heard it."""
    told = []
    for lines in actions:
        first = lines[0]
        if costs := [replace(line, visibility=Visibility.PUBLIC) for line in lines if _is_blind_cost(line)]:
            told.append(costs)
        if first.kind is Kind.REVEAL and not first.undone:
            audience = public_history(work.execute, work.actor.in_channel(first.channel_id))
            secrets = await audience.of_actions([line.about_action or 0 for line in lines])
            secrets = [replace(line, at=first.at) for line in secrets if not _is_blind_cost(line)]
            told += [list(group) for _, group in groupby(secrets, lambda line: line.action_id)]
            if consequences := [line for line in lines if line.is_change_to_a_holder]:
                told.append(consequences)
        elif first.kind is not Kind.REVEAL and not first.revealed:
            told.append(lines)
    return told


async def _actions_in(
    story: History[PublicLine], session: Session, character_ids: Sequence[int]
) -> AsyncIterator[list[list[PublicLine]]]:
    """Yield a session's actions, each as its lines, a few at a time so that other commands get their turn."""
    position = Point(session.started_at, session.start.line_id - 1)
    unfinished: list[PublicLine] = []
    while True:
        lines = await story.between(position, session.end, character_ids)
        actions = [list(group) for _, group in groupby([*unfinished, *lines], lambda line: line.action_id)]
        if len(lines) < LINES_AT_ONCE:
            yield actions
            return
        unfinished, position = actions.pop(), _position_in_journal(lines[-1])
        yield actions


async def _recap(work: Work, story: History[PublicLine], session: Session, character_id: int = 0) -> Recap:
    """Return the recap of a session, or of one character's part in it."""
    recap, character_ids = Recap(session), await story.ids_of(character_id)
    async for actions in _actions_in(story, session, character_ids):
        actions = await _with_secrets_where_revealed(work, actions)
        withdrawn_ids = await story.undone_among({lines[0].ask_id for lines in actions if lines[0].ask_id})
        for action in (lines for lines in actions if lines[0].ask_id not in withdrawn_ids):
            named_ids = {named for line in action for named in (line.character_id, line.other_id)}
            if not character_ids or named_ids.intersection(character_ids):
                recap.add(action)
        if len(recap.moments) > _MOST_MOMENTS:
            recap.moments.clear()  # or the traceback would keep them
            raise Refusal(f"That is over {_MOST_MOMENTS:,} lines. Pick one session, or one character.")
    return recap


async def send_recap(ctx: Context, session: Session | None, character_id: int = 0) -> None:
    """Send a session's recap in private, as Markdown and as a PDF."""
    async with ctx.read() as work:
        recap = await _recap(work, _private_story(work), session, character_id) if session else None
    if not (session and recap and recap.moments):
        raise Refusal("Nothing public happened in this channel then, so there is no recap to save.")
    words = f"Here is {session.name}, as this channel saw it. It holds no secrets."
    await send_files(ctx.reply, words, text_files(session.name, "md", recap.markdown()))
    if ctx.is_gm and ctx.actor.channel_id in ctx.settings.offered_stories:
        words = "A GM's recaps here take in the story from this campaign's old channel. Players' don't yet."
        await ctx.reply.private(stories.offer(ctx, await stories.to_continue(ctx), [words]))
    if len(recap.moments) > _MOST_PRINTED:
        await ctx.reply.private(Card("", [f"A PDF has room for {_MOST_PRINTED:,} lines. Pick one session to get one."]))
        return
    for volume in recap.for_print():
        printed = await printing.recap_pdf(Requester.of(ctx.interaction), volume)
        file = File(file_name(str(volume["name"]), "pdf"), printed.data)
        await ctx.reply.private(Card("", ["And as a PDF.", *printed.gaps], file=file))


async def _mark(interaction: Interaction, name: str, ends: bool) -> None:
    """Record the start or the end of a session, and post its card."""
    ctx = await as_gm(interaction, "/log saves a recap of any session.")
    ctx.reply.expects_public = True
    async with ctx.read() as work:
        found = await work.story.sessions(from_last_mark=True) if ends else []
    if ends and (not found or found[-1].has_ended):
        raise Refusal("No session is going on in this channel. /session start begins one.")
    await ctx.record(Action(Kind.SESSION, Visibility.PUBLIC, note=name, events=[Happened(Marked(ends=ends))]))
    await board.show(ctx, SubjectKind.STORY, interaction.id)


class Sessions(commands.GroupCog, name="session", description="Begin and end an evening's play"):
    @app_commands.command()
    async def start(self, interaction: Interaction, name: SessionName = "") -> None:
        """GM: begin a session in this channel, with the story of the last one.

        Args:
            name: Such as The vault job
        """
        await _mark(interaction, name, ends=False)

    @app_commands.command()
    async def end(self, interaction: Interaction, name: SessionName = "") -> None:
        """GM: end the session, and post its story.

        Args:
            name: A name for it, now that you know what happened
        """
        await _mark(interaction, name, ends=True)

    @board.draws(SubjectKind.STORY)
    async def draw(self, work: Work, action_id: int) -> PublicCard:
        """Return the public card of a session's start or end, with the story of the previous session or of this one."""
        mark = next(iter(await work.story.of_actions([action_id])), None)
        if mark is None or mark.undone:
            return notices.fixed("That was undone.")
        *before, session = (
            session for session in await work.story.sessions() if session.start <= _position_in_journal(mark)
        )
        if mark.event == Marked(ends=True):
            return story_card.session_ended(await _recap(work, work.story, session))
        previous = sessions.previous(before, session.started_at)
        return story_card.session_begun(session, await _recap(work, work.story, previous) if previous else None)

    @control(story_card.SAVE_STORY)
    async def save(self, ctx: Context, started_at: int, place: int) -> None:
        """Send the user the recap of the session whose Save recap button they tapped."""
        begun = [session for session in (await sessions_for_a_recap(ctx))[:-1] if session.started_at <= started_at]
        same = (session for session in begun if (session.started_at, session.place) == (started_at, place))
        await send_recap(ctx, next(same, begun[0] if begun else None))
