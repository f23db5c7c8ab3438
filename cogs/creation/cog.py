"""/newchar: the screens of guided creation. The draft is stored at every step, dice first."""

from collections.abc import Callable, Sequence

from cogs.creation import drafts
from cogs.ui import suggest
from cogs.ui.app import Interaction
from cogs.ui.cards import Button, Card, Menu, Row, Style, notice, section_lines
from cogs.ui.commands import command
from cogs.ui.controls import control, entered
from cogs.ui.seat import Seat, sit
from cogs.ui.text import bold
from engine.errors import Refusal, explain, reading
from engine.journal.actions import Action, Kind, Visibility
from engine.rules.screens import Blank, Form
from engine.rules.sheets import Draft
from engine.text.names import Named, search, without_details

_STALE = "That screen was out of date. This is where you are."


async def suggest_methods(seat: Seat, typed: str) -> Sequence[Named]:
    return search(typed, drafts.methods(seat, seat.games.find(suggest.filled(seat, "game") or seat.settings.game)))


@command("newchar", game=suggest.games, method=suggest_methods)
async def newchar(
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
    seat = await sit(interaction)
    with reading("game"):
        wanted = seat.games.find(game).id if game else None
    async with seat.write() as work:
        draft_id, draft, resumed = await drafts.resume_or_begin(seat, work, wanted)
        if name is not None:
            draft = await drafts.named(seat, work, draft, name)
        if method:
            draft = draft.switched_to(drafts.find_method(seat, seat.games[draft.game], method).id)
        draft, rolls = drafts.with_dice(seat, draft)
        draft = drafts.suggested(seat, draft) if quick else draft
        if quick and draft.name:
            introduction = await drafts.finish(seat, work, draft_id, draft, rolls)
        else:
            await work.journal.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
            draft, introduction = await work.drafts.save(draft_id, draft), None
    if introduction:
        await seat.reply.public(introduction)
    else:
        remark = "You had one under way, so here it is, with the same dice." if resumed and not rolls else ""
        await seat.reply.private(_screen(seat, draft_id, draft, remark))


def _screen(seat: Seat, draft_id: int, draft: Draft, remark: str = "") -> Card:
    game = seat.games[draft.game]
    steps = game.creation.steps(draft)
    step, here = steps[draft.step], (draft_id, draft.revision)
    rows: list[Row] = [Menu(p.prompt, answer.at(*here, p.key), p.options, p.least, p.most) for p in step.picks]
    forms = [Button(form.label, open_form.at(draft_id, form.key)) for form in step.forms]
    rows += [forms[start : start + 3] for start in range(0, len(forms), 3)]
    others = [method for method in drafts.methods(seat, game) if method.id != draft.method]
    if draft.step == 0 and others:
        rows.append(Menu("Make it another way…", switch_method.at(*here), others))
    is_last = draft.step == len(steps) - 1
    onward = (
        Button("Finish", finish.at(*here), Style.success) if is_last else Button("Next", go.at(*here, 1), Style.primary)
    )
    buttons = [
        Button("Back", go.at(*here, -1), disabled=draft.step == 0),
        Button("Suggest", take_suggestion.at(*here), Style.primary),
        onward,
        Button("Rename" if draft.name else "Name", open_name.at(draft_id)),
    ]
    if draft.step == 0 and draft.throws:
        buttons.append(Button("Start over", ask_to_start_over.at(*here)))
    # A remark goes last, beside the buttons, where a phone is looking.
    last = bold(remark) if remark else step.warning and f"⚠ {step.warning}"
    lines = [step.prompt, "", *section_lines(step.sections), "", last]
    progress = f" ({draft.step + 1} of {len(steps)})" if len(steps) > 1 else ""
    footer = f"{game.name} · Suggest fills in the rest. Your draft is saved as you go."
    return Card(f"{draft.name or 'New character'} · {step.title}{progress}", lines, [*rows, buttons], footer=footer)


@control("draft.go")
async def go(interaction: Interaction, draft_id: int, revision: int, by: int) -> None:
    await _revise(interaction, draft_id, revision, lambda _, draft: draft.but(step=draft.step + by))


@control("draft.suggest")
async def take_suggestion(interaction: Interaction, draft_id: int, revision: int) -> None:
    await _revise(interaction, draft_id, revision, drafts.suggested)


@control("draft.pick")
async def answer(interaction: Interaction, draft_id: int, revision: int, key: str) -> None:
    def picked(seat: Seat, draft: Draft) -> Draft:
        return draft.but(answers=seat.games[draft.game].creation.answer(draft, key, entered(interaction)))

    await _revise(interaction, draft_id, revision, picked)


@control("draft.method")
async def switch_method(interaction: Interaction, draft_id: int, revision: int) -> None:
    def switched(seat: Seat, draft: Draft) -> Draft:
        return draft.switched_to(drafts.find_method(seat, seat.games[draft.game], entered(interaction)[0]).id)

    await _revise(interaction, draft_id, revision, switched)


@control("draft.restart?")
async def ask_to_start_over(interaction: Interaction, draft_id: int, revision: int) -> None:
    seat = await sit(interaction)
    question = "Roll a new set? These dice will be gone, and your character's card will say how many sets you rolled."
    yes = Button("Roll a new set", start_over.at(draft_id, revision), Style.danger)
    await seat.reply.update(notice(question, yes, Button("Keep these", go.at(draft_id, revision, 0))))


@control("draft.restart")
async def start_over(interaction: Interaction, draft_id: int, revision: int) -> None:
    def cleared(seat: Seat, draft: Draft) -> Draft:
        offered = [method.id for method in drafts.methods(seat, seat.games[draft.game])]
        method = draft.method if draft.method in offered else offered[0]
        return Draft(game=draft.game, method=method, name=draft.name, revision=draft.revision)

    await _revise(interaction, draft_id, revision, cleared)


async def _revise(
    interaction: Interaction, draft_id: int, revision: int, revise: Callable[[Seat, Draft], Draft]
) -> None:
    """Changes the draft and redraws it. A tap on an outdated screen only redraws."""
    seat = await sit(interaction)
    async with seat.write() as work:
        draft = await work.drafts.get(draft_id)
        if is_current := draft.revision == revision:
            draft, rolls = drafts.with_dice(seat, revise(seat, draft))
            await work.journal.record(Action(Kind.ATTRIBUTES, Visibility.PRIVATE, rolls))
            draft = await work.drafts.save(draft_id, draft)
    await seat.reply.update(_screen(seat, draft_id, draft, "" if is_current else _STALE))


def _form(seat: Seat, draft: Draft, key: str) -> Form | None:
    steps = seat.games[draft.game].creation.steps(draft)
    return next((form for step in steps for form in step.forms if form.key == key), None)


@control("draft.form")
async def open_form(interaction: Interaction, draft_id: int, key: str) -> None:
    seat = await sit(interaction)
    async with seat.read() as work:
        draft = await work.drafts.get(draft_id)
    if form := _form(seat, draft, key):
        await seat.reply.form(form, fill_form.at(draft_id, key), draft.refused.get(key, ()))
    else:
        await seat.reply.update(_screen(seat, draft_id, draft, _STALE))


@control("draft.fill")
async def fill_form(interaction: Interaction, draft_id: int, key: str) -> None:
    seat, values, remark = await sit(interaction), entered(interaction), ""
    async with seat.write() as work:
        draft = await work.drafts.get(draft_id)
        refused = {other: typed for other, typed in draft.refused.items() if other != key}
        if (form := _form(seat, draft, key)) is None:
            remark = _STALE
        else:
            try:
                draft = draft.but(answers=seat.games[draft.game].creation.answer(draft, key, values))
            except Refusal as refusal:
                # A form can't answer a form, so the typing is kept for when it is next opened.
                refused[key] = tuple(values)
                remark = f"{explain(refusal)} Tap {without_details(form.label)} to put it right: your typing is kept."
        draft = await work.drafts.save(draft_id, draft.but(refused=refused))
    await seat.reply.update(_screen(seat, draft_id, draft, remark))


def _name_form(draft: Draft) -> Form:
    return Form("name", "Name", "Name your character", (Blank("Name", draft.name),))


@control("draft.name?")
async def open_name(interaction: Interaction, draft_id: int) -> None:
    seat = await sit(interaction)
    async with seat.read() as work:
        draft = await work.drafts.get(draft_id)
    await seat.reply.form(_name_form(draft), set_name.at(draft_id))


@control("draft.name")
async def set_name(interaction: Interaction, draft_id: int) -> None:
    seat = await sit(interaction)
    async with seat.write() as work:
        draft = await drafts.named(seat, work, await work.drafts.get(draft_id), entered(interaction)[0])
        draft = await work.drafts.save(draft_id, draft)
    await seat.reply.update(_screen(seat, draft_id, draft))


@control("draft.finish")
async def finish(interaction: Interaction, draft_id: int, revision: int) -> None:
    """Also takes the name form, which it opens if the draft has no name."""
    seat, introduction = await sit(interaction), None
    async with seat.write() as work:
        draft = await work.drafts.get(draft_id)
        if draft.revision == revision:
            seat.games[draft.game].creation.finish(draft)  # refuses an unfinished draft before a name is asked for
            for typed in entered(interaction):
                draft = await drafts.named(seat, work, draft, typed)
            if draft.name:
                introduction = await drafts.finish(seat, work, draft_id, draft)
    if introduction:
        await seat.reply.update(notice(f"{draft.name} is ready. Try /check next, or see /sheet."))
        await seat.reply.public(introduction)
    elif draft.revision != revision:
        await seat.reply.update(_screen(seat, draft_id, draft, _STALE))
    else:
        await seat.reply.form(_name_form(draft), finish.at(draft_id, revision))
