"""The card that asks a GM whether to replace a game, and shows what the new file would change."""

from collections.abc import Sequence
from typing import Any

from cogs.table import sheets
from cogs.ui.addresses import CANCEL, Address
from cogs.ui.cards import Button, Card, Menu, Row, Style
from cogs.ui.context import Context
from cogs.ui.text import bold, joined
from engine.characters.character import Character
from engine.characters.drafts import SavedDraft
from engine.characters.own_skills import broken_references, references_to, uses_name
from engine.characters.party import Party
from engine.checks.asks import Ask
from engine.checks.groups import GroupCheck
from engine.games.custom import renames
from engine.games.custom.former_names import SHEET, Reuse
from engine.games.custom.review import has_same_creation_rules
from engine.journal import party_counters
from engine.journal.change_text import changes_of_game
from engine.rules.game import Game
from engine.text.names import Named, exact, key
from engine.text.wording import clipped, count, listed
from storage.work import Work

REPLACE = Address[str, str]("game.replace")
RENAME = Address[str, str]("game.rename")

_MOST_NAMED, _MOST_RENAMES = 10, 25


async def _what_changes(ctx: Context, new: Game[Any]) -> list[str]:
    """Return what a new version of a game would change on the table's sheets, and what it would break."""
    changed: dict[str, list[str]] = {}
    broken: dict[str, list[str]] = {}
    redirected: dict[str, list[str]] = {}
    reused = await ctx.run_in_worker(renames.reused_names, ctx.games[new.id], new)
    reused_keys = {key(reuse.name) for reuse in reused if reuse.part == SHEET}
    sheet_count = 0
    async with ctx.read() as work:
        drafts = len(drafts_in(work, new.id))
        asked = [(ask.check, member) for ask in work.state.live(Ask) for member in ask.waiting_on(work.scene)]
        if words := party_counters.describe_replacement(work.state.party, ctx.games[new.id], new):
            changed[clipped(words, 600)] = [Party.name]
    async for character in sheets.characters_of(ctx, new.id):
        sheet_count += 1
        if words := await ctx.run_in_worker(changes_of_game, character, new):
            changed.setdefault(clipped(words, 600), []).append(character.name)
        references = await ctx.run_in_worker(broken_references, character, new)
        for check, member in asked:
            if member.id == character.id and await ctx.run_in_worker(check.is_broken_by, member, new):
                references.append(f"the open ask for {check.skill}")
        if references:
            broken.setdefault(clipped(listed(references), 600), []).append(character.name)
        checks = [check for check, member in asked if member.id == character.id]
        if reused_keys and (uses := await ctx.run_in_worker(_uses, character, checks, reused_keys)):
            redirected.setdefault(clipped(listed(uses), 600), []).append(character.name)
    lines = _by_character(changed) or [f"No number changes on the {count(sheet_count, 'sheet')} in this game."]
    if new.name != ctx.games[new.id].name:
        lines.append(f"The game will be called {new.name}.")
    if drafts and not has_same_creation_rules(ctx.games[new.id], new):
        lines.append(f"{count(drafts, 'unfinished character')} will start again, since they are now made another way.")
    if gone := _actions_gone(ctx.games[new.id], new):
        lines.append(f"It no longer has the {'actions' if gone[1:] else 'action'} {short_list(gone)}.")
    lines = [bold("What would change"), *lines, "A value whose name has left the file is kept, and returns with it."]
    if reused:
        lines += [bold("What would mean something else"), *map(_reuse_in_words, reused[:_MOST_RENAMES])]
        lines += _by_character(redirected)
    return [*lines, bold("What would stop working"), *_by_character(broken)] if broken else lines


def _actions_gone(old: Game[Any], new: Game[Any]) -> list[str]:
    """Return the names of a game's actions that its new version lacks."""
    before, after = (game.actions.listed if game.actions else () for game in (old, new))
    return [action.name for action in before if not exact(action.name, after)]


def _uses(character: Character, asked: Sequence[GroupCheck], keys: set[str]) -> list[str]:
    """Return a phrase for each of a character's effects, rolls, weapons and requested checks that uses these names."""
    asks = [f"the open ask for {check.skill}" for check in asked if uses_name(check.skill, character, keys)]
    return [*references_to(character, keys), *asks]


def _reuse_in_words(reuse: Reuse) -> str:
    """Return the warning that a new game file gives a former name of one entry to another."""
    return (
        f"{reuse.name} has been a name of {reuse.former_owner}. Whatever still uses it will mean the new "
        f"{reuse.new_owner}, even an older change that you undo or a secret that you reveal. "
        "To avoid that, pick another name."
    )


def _by_character(names_by_words: dict[str, list[str]]) -> list[str]:
    """Return a line for each description, headed by the characters it applies to, and a count of any left out."""
    shown = list(names_by_words.items())[: 2 * _MOST_NAMED]
    lines: list[str] = [joined([bold(short_list(names)), words]) for words, names in shown]
    left_out = len(names_by_words) - len(shown)
    return [*lines, f"And {left_out} more like these."] if left_out else lines


async def replace_question(ctx: Context, game: Game[Any], review: Sequence[str], has_renames: bool = False) -> Card:
    """Return the card that asks whether to replace a game with this version, and whether it renames anything."""
    old = ctx.games[game.id]
    lines = [*await _what_changes(ctx, game), *review]
    rows: list[Row] = []
    label = "Replace"
    if possible := (await ctx.run_in_worker(renames.possible_renames, old, game))[:_MOST_RENAMES]:
        gone = list(dict.fromkeys(rename.old for rename in possible))
        added = list(dict.fromkeys(rename.new for rename in possible))
        question = f"The file no longer has {short_list(gone)}, and now has {short_list(added)}."
        lines = [bold("Is this a rename?"), f"{question} Pick each rename below, so that its values are kept.", *lines]
        options = [Named(rename_in_words(rename)) for rename in possible]
        rows.append(Menu("Yes, it is a rename…", RENAME(game.digest, old.digest), options))
        label = "Replace, with no more renames" if has_renames else "Replace, with no rename"
    rows.append([Button(label, REPLACE(game.digest, old.digest), Style.danger), Button("Keep the old one", CANCEL())])
    return Card(f"Replace {old.name}?", lines, rows)


def rename_in_words(rename: renames.Rename) -> str:
    """Return a rename in a game file as a phrase, such as "Wit is now Cunning"."""
    return f"{rename.old} is now {rename.new}"


def short_list(names: Sequence[str]) -> str:
    """Return the first few names as a list in words, with a count of the rest."""
    return listed(names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"])


def drafts_in(work: Work, game_id: str) -> list[SavedDraft]:
    """Return the table's unfinished characters in one game."""
    return [saved for saved in work.state.live(SavedDraft) if saved.draft.game == game_id]
