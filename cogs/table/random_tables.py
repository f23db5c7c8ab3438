"""The work behind /house random-table: taking a file or a form, asking what is unclear, and saving."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from discord.ext import commands

from cogs.table.draws import by_token
from cogs.ui import changes
from cogs.ui.addresses import DRAW_AGAIN, UNDO, Address
from cogs.ui.cards import Button, Card, File, Style, Tone, notice
from cogs.ui.context import Context
from cogs.ui.controls import control, entered
from cogs.ui.files import file_name
from cogs.ui.gate import ExpiringCache
from cogs.ui.text import bold, joined
from engine.draws import editing
from engine.draws.catalog import Catalog, Listing, name_hash
from engine.errors import Refusal
from engine.journal.actions import Action
from engine.random_tables.parsing import ParsedTable, as_text, parse_table
from engine.random_tables.ranges import WhichDice
from engine.random_tables.rows import read_table_name
from engine.rules.screens import Form, TextField
from engine.text.wording import clipped, count, listed, quoted
from storage.ids import new_id
from storage.random_tables import RandomTables

SUBMIT = Address[int, int]("random.form")
EDIT = Address[int]("random.edit")
CHOOSE_DICE = Address[int, str]("random.dice")
PERMIT = Address[str, int]("random.players")

INSTEAD = "/draw lists the tables that you can draw from."

_UNSAID = -1
_FULL_FORM = 3990  # Discord cuts what is pasted at 4,000, and then trims it
_KEPT_SECONDS, _MOST_KEPT, _MOST_LISTED = 3600, 40, 8


@dataclass(frozen=True)
class Submission:
    """A random table or deck as a GM sent it, not yet parsed. A setting that is None stays as it was."""

    name: str
    text: str
    deck: bool | None
    players: bool | None
    is_spreadsheet: bool = False


# By table and interaction, so that a tap can answer a question, or mend what was pasted.
_unsaved: ExpiringCache[tuple[int, int], Submission] = ExpiringCache(_KEPT_SECONDS, _MOST_KEPT)


def _encode_optional_bool(setting: bool | None) -> int:
    return _UNSAID if setting is None else int(setting)


def _decode_optional_bool(number: int) -> bool | None:
    return None if number == _UNSAID else bool(number)


def _describe_who_may_draw(listing: Listing) -> str:
    return "players can draw" if listing.players_may_draw else "only GMs can draw"


async def catalog_of(ctx: Context) -> Catalog:
    """Return the catalog of this campaign's random tables and decks."""
    async with ctx.read() as work:
        return await RandomTables(work).catalog()


async def list_lines(ctx: Context) -> list[str]:
    """Return the lines of /house list for the random tables that the actor may draw from."""
    listings = (await catalog_of(ctx)).open_to(ctx.actor)
    lines = [
        joined(
            [
                f"{listing.name}: {listing.about}",
                listing.game,
                not listing.players_may_draw and _describe_who_may_draw(listing),
            ]
        )
        for listing in listings
    ]
    return [bold("Random tables and decks"), *lines] if lines else []


async def remove(ctx: Context, name: str) -> None:
    """Remove a random table or a deck, and tell the GM which others still refer to it."""
    async with ctx.write() as work:
        tables = RandomTables(work)
        catalog = await tables.catalog()
        listing = by_token(name_hash(name), catalog.open_to(ctx.actor))
        action = await work.record(editing.removing(catalog, listing, await tables.decks(listing)))
    lines = [f"{listing.name} is removed. What was drawn from it stays in the log."]
    users = [
        other.name
        for other in catalog.open_to(ctx.actor)
        if any(catalog.referred_to(other, reference) is listing for reference in other.references)
    ]
    if users:
        lines.append(f"It is named in the rows of {_list_first_few(users)}.")
    await ctx.reply.private(changes.card("", action, lines, undo="Undo"))


async def _permit(ctx: Context, token: str, players: bool) -> None:
    """Set whether players may draw from a random table, and confirm it. `token` is the hash of its name."""
    async with ctx.write() as work:
        catalog = await RandomTables(work).catalog()
        listing = by_token(token, catalog.open_to(ctx.actor))
        action = await work.record(editing.permitting(catalog, listing, players))
    words = f"{listing.name}: {_describe_who_may_draw(replace(listing, players_may_draw=players))} from it now."
    await ctx.reply.private(changes.card("", action, [words], undo="Undo"))


async def _open_form(ctx: Context, submission: Submission) -> None:
    """Open the form for a random table's name and rows, prefilled from the submission."""
    hint = "One to a line, with or without numbers such as 1-3. {2d4} rolls, and {Weather} draws from that."
    fields = TextField("Name", submission.name), TextField("Rows", submission.text, hint, multiline=True)
    address = SUBMIT(_encode_optional_bool(submission.deck), _encode_optional_bool(submission.players))
    await ctx.reply.form(Form("rows", "Rows", "A deck" if submission.deck else "A random table", fields), address)


def _list_first_few(names: Sequence[str]) -> str:
    left_out = len(names) - _MOST_LISTED
    return listed([*names[:_MOST_LISTED], f"{left_out} more"] if left_out > 0 else names)


def _saved_card(action: Action, catalog: Catalog, listing: Listing, parsed: ParsedTable) -> Card:
    """Return the card that confirms a saved random table and shows how its text was read, so a misreading is plain."""
    rows = parsed.rows
    method = "" if listing.is_deck else f"rolled with {rows.roll}" if rows.roll else "all equally likely"
    lines: list[str] = [
        joined([listing.about.capitalize(), method, _describe_who_may_draw(listing)]),
        f"First: {clipped(rows.texts[0], 100)}",
        f"Last: {clipped(rows.texts[-1], 100)}",
    ]
    if parsed.headings:
        lines.append(f"Left out as a heading: {_list_first_few([quoted(heading) for heading in parsed.headings])}.")
    if parsed.joined:
        noun = "line" if len(parsed.joined) == 1 else "lines"
        lines.append(f"Joined to the row above: {noun} {_list_first_few([str(number) for number in parsed.joined])}.")
    if parsed.kept_numbers:
        lines.append("The numbers that some rows start with are kept as part of their text.")
    if missing := catalog.missing_from(listing):
        lines.append(
            f"Before you draw, make {count(len(missing), 'table')} that its rows name: {_list_first_few(missing)}."
        )
    token, players = name_hash(listing.name), listing.players_may_draw
    buttons = [
        Button("Draw", DRAW_AGAIN(token, 1, 0), Style.primary),
        Button("Draw in secret", DRAW_AGAIN(token, 1, 1)),
        Button("Keep it to GMs" if players else "Let players draw", PERMIT(token, int(not players))),
        Button("Undo", UNDO(action.id)),
    ]
    return replace(changes.card(f"{listing.name} is saved", action, lines, tone=Tone.GOOD), rows=[buttons])


def _keep(ctx: Context, submission: Submission) -> int:
    """Keep an unsaved random table in memory for a while, and return the id by which a button can fetch it."""
    _unsaved.put((ctx.actor.table.id, ctx.interaction.id), submission)
    return ctx.interaction.id


def _kept(ctx: Context, submission_id: int) -> Submission:
    """Return an unsaved random table that was kept in memory, or refuse if it has expired."""
    if submission := _unsaved.get((ctx.actor.table.id, submission_id)):
        return submission
    raise Refusal("I no longer have that text. Send it again with /house random-table.")


async def begin(ctx: Context, blank: Submission) -> None:
    """Answer /house random-table when it has no file: change only who may draw, or else offer the rows for editing."""
    existing = (await catalog_of(ctx)).get(blank.name)
    if existing is None:
        await _open_form(ctx, blank)
        return
    if blank.players is not None and blank.deck in (None, existing.is_deck):
        await _permit(ctx, name_hash(existing.name), blank.players)
        return
    async with ctx.read() as work:
        rows = await RandomTables(work).rows(existing)
    text = as_text(rows, existing.name, existing.is_deck)
    if len(text) < _FULL_FORM:
        await _open_form(ctx, replace(blank, text=text, deck=existing.is_deck if blank.deck is None else blank.deck))
        return
    words = f"{existing.name} is too long for a form. Edit this file and send it back, or paste new rows."
    paste = Button("Paste new rows", EDIT(_keep(ctx, blank)))
    file = File(file_name(existing.name, "txt"), text.encode())
    await ctx.reply.private(replace(notice(words, paste), file=file))


async def save(ctx: Context, submission: Submission, roll: str = "") -> None:
    """Make or replace a random table. If that fails, say why and keep the text for another try."""
    try:
        card = await _save(ctx, submission, roll)
    except Refusal as refusal:
        if ctx.reply.saved:
            raise
        submission_id = _keep(ctx, submission)
        choices = refusal.choices if isinstance(refusal, WhichDice) else ()
        buttons = [Button(dice, CHOOSE_DICE(submission_id, dice), Style.primary) for dice in choices]
        if len(submission.text) <= _FULL_FORM and not submission.is_spreadsheet:
            buttons.append(Button("Edit the rows", EDIT(submission_id)))
        advice = "You can also put the dice on a line above the rows. " if isinstance(refusal, WhichDice) else ""
        card = Card("", [str(refusal), f"{advice}Nothing was saved."], [buttons])
    await ctx.reply.private(card)


async def _save(ctx: Context, submission: Submission, roll: str) -> Card:
    """Parse and store a random table or a deck, and return the card that confirms it."""
    name, is_deck = read_table_name(submission.name), submission.deck
    if is_deck is None:
        existing = (await catalog_of(ctx)).get(name)
        is_deck = bool(existing and existing.is_deck)
    parsed = await ctx.run_in_worker(parse_table, submission.text, name, is_deck, submission.is_spreadsheet, roll)
    stored, version = await ctx.run_in_worker(editing.new_version, parsed.rows, is_deck, new_id())
    async with ctx.write() as work:
        action = await RandomTables(work).save(name, stored, version, submission.players)
    catalog = await catalog_of(ctx)
    return _saved_card(action, catalog, by_token(name_hash(name), catalog.open_to(ctx.actor)), parsed)


class RandomTableForms(commands.Cog):
    @control(SUBMIT, not_for_players=INSTEAD)
    async def submit(self, ctx: Context, deck: int, players: int) -> None:
        """Handle the form with a random table's name and rows, by saving the table."""
        name, text = entered(ctx.interaction)
        if len(text) > _FULL_FORM:
            raise Refusal("A form holds 4,000 characters, so Discord may have cut that short. Send it as a text file.")
        await save(ctx, Submission(name, text, _decode_optional_bool(deck), _decode_optional_bool(players)))

    @control(EDIT, not_for_players=INSTEAD)
    async def edit(self, ctx: Context, submission_id: int) -> None:
        """Open the form for a random table's rows again, with the text that was not saved."""
        await _open_form(ctx, _kept(ctx, submission_id))

    @control(CHOOSE_DICE, not_for_players=INSTEAD)
    async def choose_dice(self, ctx: Context, submission_id: int, dice: str) -> None:
        """Save a random table once the GM has tapped which dice its rows are rolled with."""
        await save(ctx, _kept(ctx, submission_id), dice)

    @control(PERMIT, not_for_players=INSTEAD)
    async def permit(self, ctx: Context, token: str, players: int) -> None:
        """Let players draw from a random table, or keep it to GMs, from the button on its card."""
        await _permit(ctx, token, bool(players))
