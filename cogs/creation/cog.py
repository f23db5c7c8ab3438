"""/newchar: making a character step by step. The draft is stored at every step."""

from collections.abc import Callable, Sequence

from discord import app_commands
from discord.ext import commands

from cogs.creation import drafts, screens
from cogs.creation.screens import NAME, SETTLE_FIRST, STALE, screen
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import notice
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.options import CharacterName, Text
from engine.characters import creation
from engine.characters.character import character_name
from engine.errors import Refusal, Unclear, reading
from engine.journal.actions import Action, Kind, Visibility
from engine.rules.sheets import Draft
from engine.text.names import Named, key, pick, search
from storage.work import Work

_RENAME, _DISCARD = Named("Rename", "give it the new name"), Named("Discard", "start afresh, with new dice")


async def suggest_methods(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest the ways of making a character that the user may use in the chosen game."""
    return search(typed, drafts.methods(ctx, ctx.game(suggest.filled(ctx, "game"))))


async def suggest_draft_actions(ctx: Context, typed: str) -> Sequence[Named]:
    """Suggest what can be done with a draft that is under way."""
    return search(typed, (_RENAME, _DISCARD))


def _reuse_draft(ctx: Context, draft: Draft, name: str | None, draft_action: str | None) -> Draft:
    """Apply the `draft` option to an open draft. Without it, ask before a draft with another name is reused."""
    hint = "It is Rename or Discard."
    chosen = pick(draft_action, (_RENAME, _DISCARD), "choice", hint, option="draft") if draft_action else None
    if chosen is _DISCARD:
        return drafts.cleared(ctx, draft).but(name="")
    if name and draft.name and key(name) != key(draft.name) and chosen is None:
        with reading("draft"):
            raise Unclear(
                f"You have {draft.name} under way. What shall I do with that draft? Plain /newchar goes on with it.",
                {f"Rename {draft.name}": _RENAME.name, f"Discard {draft.name}": _DISCARD.name},
            )
    return draft


async def _revise(
    ctx: Context, draft_id: int, revision: int, revise: Callable[[Context, Draft], Draft], settle_first: bool = False
) -> None:
    """Change the draft and redraw it. A tap on an outdated screen only redraws.

    `settle_first` is for a change that would lose refused typing. If there is any, it is asked about instead.
    """
    async with ctx.write() as work:
        draft = work.drafts.get(draft_id)
        remark = ""
        if draft.revision != revision:
            remark = STALE
        elif settle_first and (unsettled := creation.at_unsettled_form(ctx.games[draft.game], draft)):
            draft, remark = await work.drafts.save(draft_id, unsettled), SETTLE_FIRST
        else:
            draft, rolls = drafts.with_dice(ctx, revise(ctx, draft))
            await work.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
            draft = await work.drafts.save(draft_id, draft)
    await ctx.reply.update(screen(ctx, draft_id, draft, remark))


async def _fill(ctx: Context, draft_id: int, form_key: str, typed: Callable[[Draft], Sequence[str] | None]) -> None:
    """Put a form's values into the draft and redraw it. `typed` returns them, or None if the screen was outdated."""
    async with ctx.write() as work:
        draft = work.drafts.get(draft_id)
        game, remark = ctx.games[draft.game], STALE
        if creation.form_of(game, draft, form_key) and (values := typed(draft)):
            draft, refusal = creation.fill_form(game, draft, form_key, values)
            if refusal:
                draft = draft.but(step=creation.step_of(game, draft, form_key))
            draft, remark = await work.drafts.save(draft_id, draft), ""
    await ctx.reply.update(screen(ctx, draft_id, draft, remark))


async def _try_name(ctx: Context, work: Work, draft: Draft, typed: str) -> tuple[Draft, str]:
    """Name the draft. If the name is refused, keep the typing and return a remark that says why."""
    try:
        return (await drafts.named(ctx, work, draft, character_name(typed))).with_refused_input(NAME, None), ""
    except Refusal as refusal:
        return draft.with_refused_input(
            NAME, [typed]
        ), f"{refusal} Tap {'Rename' if draft.name else 'Name'}: your typing is kept."


class Creation(commands.Cog):
    @app_commands.command()
    @app_commands.rename(draft_action="draft")
    @suggests(game=suggest.games, method=suggest_methods, draft_action=suggest_draft_actions)
    async def newchar(
        self,
        interaction: Interaction,
        name: CharacterName | None = None,
        game: Text | None = None,
        quick: bool = False,
        method: Text | None = None,
        draft_action: Text | None = None,
    ) -> None:
        """Make a character, step by step and in private, or pick up where you left off.

        Args:
            name: The character's name
            game: Which game; this table's, unless you say
            quick: Roll and spend everything at once
            method: How to make it, such as free entry for a character who exists on paper
            draft_action: Rename or discard a draft that you have under way. I ask if I need to know
        """
        ctx = await at_table(interaction)
        wanted = ctx.game(game).id if game else None
        async with ctx.write() as work:
            draft_id, draft, resumed = await drafts.resume_or_begin(ctx, work, wanted, name)
            found, rules = draft, ctx.games[draft.game]
            draft = _reuse_draft(ctx, found, name, draft_action)
            resumed = resumed and draft is found
            if name is not None:
                draft = await drafts.named(ctx, work, draft, name)
            method_id = drafts.find_method(ctx, rules, method).id if method else None
            unsettled = creation.at_unsettled_form(rules, draft) if quick or method else None
            if unsettled:
                draft, quick = unsettled, False
            elif method_id:
                draft = draft.switched_to(method_id)
            draft, rolls = drafts.with_dice(ctx, draft)
            if quick:
                draft = creation.apply_suggestions(rules, draft)
            if quick and draft.name:
                introduction = await drafts.finish(ctx, work, draft_id, draft, rolls)
            else:
                await work.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
                draft, introduction = await work.drafts.save(draft_id, draft), None
        if introduction:
            await ctx.reply.public(introduction)
            return
        remark = ""
        if unsettled:
            remark = SETTLE_FIRST
        elif resumed and not rolls:
            remark = f"You had one under way, so here it is{', with the same dice' if draft.throws else ''}."
        if resumed and not wanted and draft.game != ctx.settings.game:
            table_game = ctx.settings.default_game.name
            remark += f" It is for {rules.name}. To make one for this table, send /newchar game:{table_game}."
        await ctx.reply.private(screen(ctx, draft_id, draft, remark.strip()))

    @control(screens.GO)
    async def go(self, ctx: Context, draft_id: int, revision: int, by: int) -> None:
        """Move a draft character back or forward by `by` steps of creation."""
        await _revise(ctx, draft_id, revision, lambda _, draft: draft.but(step=draft.step + by))

    @control(screens.SUGGEST)
    async def take_suggestion(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Fill in the rest of a draft character with the game's suggested choices."""

        def suggested(ctx: Context, draft: Draft) -> Draft:
            return creation.apply_suggestions(ctx.games[draft.game], draft)

        await _revise(ctx, draft_id, revision, suggested, settle_first=True)

    @control(screens.PICK)
    async def answer(self, ctx: Context, draft_id: int, revision: int, pick_key: str) -> None:
        """Apply to a draft character what was picked in one of its step's menus."""

        def picked(ctx: Context, draft: Draft) -> Draft:
            return draft.but(answers=ctx.games[draft.game].creation.answer(draft, pick_key, entered(ctx.interaction)))

        await _revise(ctx, draft_id, revision, picked)

    @control(screens.SWITCH_METHOD)
    async def switch_method(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Switch a draft character to the way of making it that was picked from the menu."""

        def switched(ctx: Context, draft: Draft) -> Draft:
            return draft.switched_to(drafts.find_method(ctx, ctx.games[draft.game], entered(ctx.interaction)[0]).id)

        await _revise(ctx, draft_id, revision, switched, settle_first=True)

    @control(screens.ASK_TO_START_OVER)
    async def ask_to_start_over(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Ask whether to roll new dice for a draft character, discard it or keep it."""
        await ctx.reply.update(screens.start_over_question(draft_id, revision))

    @control(screens.START_OVER)
    async def start_over(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Clear a draft character's answers, and roll it new dice."""
        await _revise(ctx, draft_id, revision, drafts.cleared)

    @control(screens.DISCARD)
    async def discard(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Delete a draft character, unless the tapped screen was out of date."""
        async with ctx.write() as work:
            draft = work.drafts.get(draft_id)
            if is_current := draft.revision == revision:
                await work.drafts.discard(draft_id)
        await ctx.reply.update(
            notice("That draft is discarded.") if is_current else screen(ctx, draft_id, draft, STALE)
        )

    @control(screens.OPEN_FORM)
    async def open_form(self, ctx: Context, draft_id: int, form_key: str) -> None:
        """Open one of a draft character's forms, prefilled with any typing that was refused."""
        async with ctx.read() as work:
            draft = work.drafts.get(draft_id)
        if form := creation.form_of(ctx.games[draft.game], draft, form_key):
            await ctx.reply.form(form, screens.FILL_FORM(draft_id, form_key), draft.refused.get(form_key, ()))
        else:
            await ctx.reply.update(screen(ctx, draft_id, draft, STALE))

    @control(screens.FILL_FORM)
    async def fill_form(self, ctx: Context, draft_id: int, form_key: str) -> None:
        """Apply a submitted form to a draft."""
        await _fill(ctx, draft_id, form_key, lambda _: entered(ctx.interaction))

    @control(screens.SETTLE)
    async def settle(self, ctx: Context, draft_id: int, revision: int, form_key: str, choice: int) -> None:
        """Apply the answer that was tapped to the question about a form's typing."""

        def settled(draft: Draft) -> list[str] | None:
            if draft.revision != revision:
                return None
            _, question = creation.fill_form(ctx.games[draft.game], draft, form_key, draft.refused[form_key])
            return [list(question.choices.values())[choice]] if isinstance(question, Unclear) else None

        await _fill(ctx, draft_id, form_key, settled)

    @control(screens.DROP_TYPING)
    async def drop_typing(self, ctx: Context, draft_id: int, revision: int, form_key: str) -> None:
        """Forget the refused text that was kept for one of a draft character's forms."""
        await _revise(ctx, draft_id, revision, lambda _, draft: draft.with_refused_input(form_key, None))

    @control(screens.OPEN_NAME)
    async def open_name(self, ctx: Context, draft_id: int) -> None:
        """Open the form that names a draft character."""
        async with ctx.read() as work:
            draft = work.drafts.get(draft_id)
        await ctx.reply.form(screens.name_form(draft), screens.SET_NAME(draft_id))

    @control(screens.SET_NAME)
    async def set_name(self, ctx: Context, draft_id: int) -> None:
        """Handle the form that names a draft character."""
        async with ctx.write() as work:
            draft, remark = await _try_name(ctx, work, work.drafts.get(draft_id), entered(ctx.interaction)[0])
            draft = await work.drafts.save(draft_id, draft)
        await ctx.reply.update(screen(ctx, draft_id, draft, remark))

    @control(screens.FINISH)
    async def finish(self, ctx: Context, draft_id: int, revision: int) -> None:
        """Make the character. If the draft has no name, open the name form, which is submitted here too."""
        introduction = None
        async with ctx.write() as work:
            draft = work.drafts.get(draft_id)
            remark = "" if draft.revision == revision else STALE
            if not remark and (unsettled := creation.at_unsettled_form(ctx.games[draft.game], draft)):
                draft, remark = await work.drafts.save(draft_id, unsettled), SETTLE_FIRST
            if not remark:
                ctx.games[draft.game].creation.finish(draft)  # refuses an unfinished draft before a name is asked for
            for typed in entered(ctx.interaction):
                draft, refused = await _try_name(ctx, work, draft, typed)
                draft, remark = await work.drafts.save(draft_id, draft), refused or remark
            if draft.name and not remark:
                introduction = await drafts.finish(ctx, work, draft_id, draft)
        if introduction:
            await ctx.reply.update(notice(f"{draft.name} is ready. Try /check next, or see /sheet."))
            await ctx.reply.public(introduction)
        elif remark:
            await ctx.reply.update(screen(ctx, draft_id, draft, remark))
        else:
            await ctx.reply.form(screens.name_form(draft), screens.FINISH(draft_id, revision))
