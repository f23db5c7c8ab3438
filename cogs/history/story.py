"""/session, and sending a recap."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from discord import app_commands
from discord.ext import commands

from cogs.history.recap import Recap, Weight, tally
from cogs.ui import board, printing
from cogs.ui.addresses import CONTINUE_STORY, Address
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, File, Style, notice
from cogs.ui.context import Context, as_gm
from cogs.ui.controls import control
from cogs.ui.files import file_name, send_files, text_files
from cogs.ui.options import SessionName
from cogs.ui.queues import Requester
from cogs.ui.text import bold, joined, marked, when
from engine.errors import Refusal
from engine.journal import sessions
from engine.journal.actions import Action, Happened, Kind, Visibility
from engine.journal.events import Marked
from engine.journal.lines import Line
from engine.journal.sessions import Point, Session
from engine.text.names import Named, search
from storage.post_commit import SubjectKind
from storage.queries.history import History
from storage.work import Work

SAVE_STORY = Address[int, int]("session.recap")

_MOST_MOMENTS, _MOST_PRINTED, _ON_A_CARD = 25_000, 3000, 10


def _private_story(work: Work) -> History:
    """Return the story for a recap that only the caller gets. A GM's has any story that is yet to be continued here."""
    actor, table = work.actor, work.table
    if not actor.is_gm:
        return work.story
    as_if_continued = table.but(settings=table.settings.continuing_story(actor.channel_id))
    return History(work.execute, replace(actor, table=as_if_continued).onlooker(), as_story=True)


async def told_so_far(ctx: Context) -> list[Session]:
    """This channel's sessions, newest first, and then all of them as one."""
    async with ctx.read() as work:
        found = await _private_story(work).sessions()
    return [*reversed(found), sessions.whole_campaign(found)] if found else []


async def suggest_sessions(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, await told_so_far(ctx))


def _point(line: Line) -> Point:
    return Point(int(line.at.timestamp()), line.id)


async def _with_secrets_where_revealed(work: Work, actions: list[list[Line]]) -> list[list[Line]]:
    """Put each revealed secret in the place of its reveal, since it belongs to the session that heard it."""
    told = []
    for lines in actions:
        first = lines[0]
        if first.kind is Kind.REVEAL and not first.undone:
            audience = History(work.execute, work.actor.onlooker(first.channel_id))
            secrets = await audience.of_actions([line.about_action or 0 for line in lines])
            secrets = [replace(line, at=first.at) for line in secrets]
            told += [list(group) for _, group in groupby(secrets, lambda line: line.action_id)]
        elif first.kind is not Kind.REVEAL and not first.revealed:
            told.append(lines)
    return told


async def _recap(work: Work, story: History, session: Session, character_id: int = 0) -> Recap:
    recap, last, unfinished = Recap(session), Point(session.started_at, session.start.line_id - 1), list[Line]()
    while True:  # a little at a time, so that other people's commands get their turn
        lines = await story.between(last, session.end, character_id)
        actions = [list(each) for _, each in groupby([*unfinished, *lines], lambda line: line.action_id)]
        unfinished = actions.pop() if lines else []
        for action in await _with_secrets_where_revealed(work, actions):
            if not character_id or any(character_id in (line.character_id, line.other_id) for line in action):
                recap.add(action)
        if not lines:
            return recap
        if len(recap.moments) > _MOST_MOMENTS:
            recap.moments.clear()  # or the traceback would keep them
            raise Refusal(f"That is over {_MOST_MOMENTS:,} lines. Pick one session, or one character.")
        last = _point(lines[-1])


async def send_recap(ctx: Context, session: Session | None, character_id: int = 0) -> None:
    async with ctx.read() as work:
        recap = await _recap(work, _private_story(work), session, character_id) if session else None
    if not (session and recap and recap.moments):
        raise Refusal("Nothing public happened in this channel then, so there is no recap to save.")
    words = f"Here is {session.name}, as this channel saw it. It holds no secrets."
    await send_files(ctx.reply, words, text_files(session.name, "md", recap.markdown()))
    if ctx.is_gm and ctx.actor.channel_id in ctx.settings.offered_stories:
        words = "A GM's recaps here take in the story from this campaign's old channel. Players' don't yet."
        await ctx.reply.private(notice(words, Button("Continue the story here", CONTINUE_STORY(), Style.primary)))
    if len(recap.moments) > _MOST_PRINTED:
        await ctx.reply.private(Card("", [f"A PDF has room for {_MOST_PRINTED:,} lines. Pick one session to get one."]))
        return
    for volume in recap.for_print():
        printed = await printing.recap_pdf(Requester.of(ctx.interaction), volume)
        file = File(file_name(str(volume["name"]), "pdf"), printed.data)
        await ctx.reply.private(Card("", ["And as a PDF.", *printed.gaps], file=file))


def _in_short(recap: Recap) -> list[str]:
    key = [each for each in recap.moments if each.weight in (Weight.NOTE, Weight.KEY)]
    key = key or [each for each in recap.moments if each.weight is Weight.PLAIN]
    kept = sorted(key, key=lambda each: each.weight is Weight.NOTE)[-_ON_A_CARD:]
    lines: list[str] = [recap.people] if recap.people else []
    for each in (each for each in key if any(each is other for other in kept)):
        purpose = each.purpose and f"“{each.purpose}”"
        words = [marked("*{}*", each.rest)] if each.weight is Weight.NOTE else [bold(each.lead), each.rest, purpose]
        lines.append(joined([when(each.at, "t"), joined(words)], " "))
    for title, found in (("Loot", recap.loot), ("Gains", recap.gains)):
        more = [f"and {len(found) - _ON_A_CARD} more"] if len(found) > _ON_A_CARD else []
        lines += [bold(title), *found[:_ON_A_CARD], *more] if found else []
    return lines


async def _story_card(work: Work, title: str, session: Session | None, heading: str = "") -> Card:
    recap = await _recap(work, work.story, session) if session else None
    if not (session and recap and recap.moments):
        return Card(
            title, ["/note adds a line to the story, and /session end tells it." if heading else "Nothing happened."]
        )
    lines = [*([marked("**{} · {}**", heading, session.name)] if heading else []), *_in_short(recap)]
    footer = f"The recap has all of it{f': {counts}' if (counts := tally(recap)) else ''}."
    save = Button("Save recap", SAVE_STORY(session.started_at, session.place), Style.primary)
    return Card(title, lines, [[save]], footer=footer)


async def _mark(interaction: Interaction, name: str, ends: bool) -> None:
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
    async def draw(self, work: Work, action_id: int) -> Card:
        mark = next(iter(await work.story.of_actions([action_id])), None)
        if mark is None or mark.undone:
            return notice("That was undone.")
        *before, session = (each for each in await work.story.sessions() if each.start <= _point(mark))
        if mark.event == Marked(ends=True):
            return await _story_card(work, f"{session.name} · The story", session)
        return await _story_card(
            work, f"{session.name} begins", sessions.previous(before, session.started_at), "Previously"
        )

    @control(SAVE_STORY)
    async def save(self, ctx: Context, started_at: int, place: int) -> None:
        begun = [each for each in (await told_so_far(ctx))[:-1] if each.started_at <= started_at]
        same = (each for each in begun if (each.started_at, each.place) == (started_at, place))
        await send_recap(ctx, next(same, begun[0] if begun else None))
