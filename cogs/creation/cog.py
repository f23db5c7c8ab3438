"""/newchar: the screens of guided creation. The draft is stored at every step, dice first."""

from collections.abc import Callable, Sequence

from discord import app_commands
from discord.ext import commands

from cogs.creation import drafts
from cogs.ui import suggest
from cogs.ui.addresses import Address
from cogs.ui.app import Interaction
from cogs.ui.autocomplete import suggests
from cogs.ui.cards import Button, Card, Menu, Row, Style, notice, section_lines
from cogs.ui.context import Context, at_table
from cogs.ui.controls import control, entered
from cogs.ui.text import bold
from engine.errors import Refusal, explain, reading
from engine.journal.actions import Action, Kind, Visibility
from engine.rules.screens import Blank, Form
from engine.rules.sheets import Draft
from engine.text.names import Named, search, without_details

GO = Address[int, int, int]("draft.go")
TAKE_SUGGESTION = Address[int, int]("draft.suggest")
ANSWER = Address[int, int, str]("draft.pick")
SWITCH_METHOD = Address[int, int]("draft.method")
ASK_TO_START_OVER = Address[int, int]("draft.restart?")
START_OVER = Address[int, int]("draft.restart")
OPEN_FORM = Address[int, str]("draft.form")
FILL_FORM = Address[int, str]("draft.fill")
OPEN_NAME = Address[int]("draft.name?")
SET_NAME = Address[int]("draft.name")
FINISH = Address[int, int]("draft.finish")

_STALE = "That screen was out of date. This is where you are."


async def suggest_methods(ctx: Context, typed: str) -> Sequence[Named]:
    return search(typed, drafts.methods(ctx, ctx.games.find(suggest.filled(ctx, "game") or ctx.settings.game)))


def _screen(ctx: Context, draft_id: int, draft: Draft, remark: str = "") -> Card:
    game = ctx.games[draft.game]
    steps = game.creation.steps(draft)
    step, here = steps[draft.step], (draft_id, draft.revision)
    rows: list[Row] = [Menu(p.prompt, ANSWER(*here, p.key), p.options, p.least, p.most) for p in step.picks]
    forms = [Button(form.label, OPEN_FORM(draft_id, form.key)) for form in step.forms]
    rows += [forms[start : start + 3] for start in range(0, len(forms), 3)]
    others = [method for method in drafts.methods(ctx, game) if method.id != draft.method]
    if draft.step == 0 and others:
        rows.append(Menu("Make it another way…", SWITCH_METHOD(*here), others))
    is_last = draft.step == len(steps) - 1
    onward = Button("Finish", FINISH(*here), Style.success) if is_last else Button("Next", GO(*here, 1), Style.primary)
    buttons = [
        Button("Back", GO(*here, -1), disabled=draft.step == 0),
        Button("Suggest", TAKE_SUGGESTION(*here), Style.primary),
        onward,
        Button("Rename" if draft.name else "Name", OPEN_NAME(draft_id)),
    ]
    if draft.step == 0 and draft.throws:
        buttons.append(Button("Start over", ASK_TO_START_OVER(*here)))
    # A remark goes last, beside the buttons, where a phone is looking.
    last = bold(remark) if remark else step.warning and f"⚠ {step.warning}"
    lines = [step.prompt, "", *section_lines(step.sections), "", last]
    progress = f" ({draft.step + 1} of {len(steps)})" if len(steps) > 1 else ""
    footer = f"{game.name} · Suggest fills in the rest. Your draft is saved as you go."
    return Card(f"{draft.name or 'New character'} · {step.title}{progress}", lines, [*rows, buttons], footer=footer)


async def _revise(
    interaction: Interaction, draft_id: int, revision: int, revise: Callable[[Context, Draft], Draft]
) -> None:
    """Changes the draft and redraws it. A tap on an outdated screen only redraws."""
    ctx = await at_table(interaction)
    async with ctx.write() as work:
        draft = await work.drafts.get(draft_id)
        if is_current := draft.revision == revision:
            draft, rolls = drafts.with_dice(ctx, revise(ctx, draft))
            await work.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
            draft = await work.drafts.save(draft_id, draft)
    await ctx.reply.update(_screen(ctx, draft_id, draft, "" if is_current else _STALE))


def _form(ctx: Context, draft: Draft, key: str) -> Form | None:
    steps = ctx.games[draft.game].creation.steps(draft)
    return next((form for step in steps for form in step.forms if form.key == key), None)


def _name_form(draft: Draft) -> Form:
    return Form("name", "Name", "Name your character", (Blank("Name", draft.name),))


class Creation(commands.Cog):
    @app_commands.command()
    @suggests(game=suggest.games, method=suggest_methods)
    async def newchar(
        self,
        interaction: Interaction,
        name: str | None = None,
        game: str | None = None,
        quick: bool = False,
        method: str | None = None,
    ) -> None:
        """Make a character, step by step and in private, or pick up where you left off.

        Args:
            name: The character's name
            game: Which game; this table's, unless you say
            quick: Roll and spend everything at once
            method: How to make it, such as free entry for a character who exists on paper
        """
        ctx = await at_table(interaction)
        with reading("game"):
            wanted = ctx.games.find(game).id if game else None
        async with ctx.write() as work:
            draft_id, draft, resumed = await drafts.resume_or_begin(ctx, work, wanted)
            if name is not None:
                draft = await drafts.named(ctx, work, draft, name)
            if method:
                draft = draft.switched_to(drafts.find_method(ctx, ctx.games[draft.game], method).id)
            draft, rolls = drafts.with_dice(ctx, draft)
            draft = drafts.suggested(ctx, draft) if quick else draft
            if quick and draft.name:
                introduction = await drafts.finish(ctx, work, draft_id, draft, rolls)
            else:
                await work.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
                draft, introduction = await work.drafts.save(draft_id, draft), None
        if introduction:
            await ctx.reply.public(introduction)
        else:
            remark = "You had one under way, so here it is, with the same dice." if resumed and not rolls else ""
            await ctx.reply.private(_screen(ctx, draft_id, draft, remark))

    @control(GO)
    async def go(self, interaction: Interaction, draft_id: int, revision: int, by: int) -> None:
        await _revise(interaction, draft_id, revision, lambda _, draft: draft.but(step=draft.step + by))

    @control(TAKE_SUGGESTION)
    async def take_suggestion(self, interaction: Interaction, draft_id: int, revision: int) -> None:
        await _revise(interaction, draft_id, revision, drafts.suggested)

    @control(ANSWER)
    async def answer(self, interaction: Interaction, draft_id: int, revision: int, key: str) -> None:
        def picked(ctx: Context, draft: Draft) -> Draft:
            return draft.but(answers=ctx.games[draft.game].creation.answer(draft, key, entered(interaction)))

        await _revise(interaction, draft_id, revision, picked)

    @control(SWITCH_METHOD)
    async def switch_method(self, interaction: Interaction, draft_id: int, revision: int) -> None:
        def switched(ctx: Context, draft: Draft) -> Draft:
            return draft.switched_to(drafts.find_method(ctx, ctx.games[draft.game], entered(interaction)[0]).id)

        await _revise(interaction, draft_id, revision, switched)

    @control(ASK_TO_START_OVER)
    async def ask_to_start_over(self, interaction: Interaction, draft_id: int, revision: int) -> None:
        ctx = await at_table(interaction)
        question = (
            "Roll a new set? These dice will be gone, and your character's card will say how many sets you rolled."
        )
        yes = Button("Roll a new set", START_OVER(draft_id, revision), Style.danger)
        await ctx.reply.update(notice(question, yes, Button("Keep these", GO(draft_id, revision, 0))))

    @control(START_OVER)
    async def start_over(self, interaction: Interaction, draft_id: int, revision: int) -> None:
        def cleared(ctx: Context, draft: Draft) -> Draft:
            offered = [method.id for method in drafts.methods(ctx, ctx.games[draft.game])]
            method = draft.method if draft.method in offered else offered[0]
            return Draft(game=draft.game, method=method, name=draft.name, revision=draft.revision)

        await _revise(interaction, draft_id, revision, cleared)

    @control(OPEN_FORM)
    async def open_form(self, interaction: Interaction, draft_id: int, key: str) -> None:
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            draft = await work.drafts.get(draft_id)
        if form := _form(ctx, draft, key):
            await ctx.reply.form(form, FILL_FORM(draft_id, key), draft.refused.get(key, ()))
        else:
            await ctx.reply.update(_screen(ctx, draft_id, draft, _STALE))

    @control(FILL_FORM)
    async def fill_form(self, interaction: Interaction, draft_id: int, key: str) -> None:
        ctx, values, remark = await at_table(interaction), entered(interaction), ""
        async with ctx.write() as work:
            draft = await work.drafts.get(draft_id)
            refused = {other: typed for other, typed in draft.refused.items() if other != key}
            if (form := _form(ctx, draft, key)) is None:
                remark = _STALE
            else:
                try:
                    draft = draft.but(answers=ctx.games[draft.game].creation.answer(draft, key, values))
                except Refusal as refusal:
                    # A form can't answer a form, so the typing is kept for when it is next opened.
                    refused[key] = tuple(values)
                    remark = (
                        f"{explain(refusal)} Tap {without_details(form.label)} to put it right: your typing is kept."
                    )
            draft = await work.drafts.save(draft_id, draft.but(refused=refused))
        await ctx.reply.update(_screen(ctx, draft_id, draft, remark))

    @control(OPEN_NAME)
    async def open_name(self, interaction: Interaction, draft_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.read() as work:
            draft = await work.drafts.get(draft_id)
        await ctx.reply.form(_name_form(draft), SET_NAME(draft_id))

    @control(SET_NAME)
    async def set_name(self, interaction: Interaction, draft_id: int) -> None:
        ctx = await at_table(interaction)
        async with ctx.write() as work:
            draft = await drafts.named(ctx, work, await work.drafts.get(draft_id), entered(interaction)[0])
            draft = await work.drafts.save(draft_id, draft)
        await ctx.reply.update(_screen(ctx, draft_id, draft))

    @control(FINISH)
    async def finish(self, interaction: Interaction, draft_id: int, revision: int) -> None:
        """Also takes the name form, which it opens if the draft has no name."""
        ctx, introduction = await at_table(interaction), None
        async with ctx.write() as work:
            draft = await work.drafts.get(draft_id)
            if draft.revision == revision:
                ctx.games[draft.game].creation.finish(draft)  # refuses an unfinished draft before a name is asked for
                for typed in entered(interaction):
                    draft = await drafts.named(ctx, work, draft, typed)
                if draft.name:
                    introduction = await drafts.finish(ctx, work, draft_id, draft)
        if introduction:
            await ctx.reply.update(notice(f"{draft.name} is ready. Try /check next, or see /sheet."))
            await ctx.reply.public(introduction)
        elif draft.revision != revision:
            await ctx.reply.update(_screen(ctx, draft_id, draft, _STALE))
        else:
            await ctx.reply.form(_name_form(draft), FINISH(draft_id, revision))
