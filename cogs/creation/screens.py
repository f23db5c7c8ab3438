"""The screens of guided creation."""

from cogs.creation import drafts
from cogs.ui.addresses import Address
from cogs.ui.cards import LAYOUT_WIDTH, Block, Button, Card, Menu, Row, Style, notice, section_lines
from cogs.ui.context import Context
from cogs.ui.text import bold
from engine.characters import creation
from engine.errors import Unclear
from engine.rules.screens import Form, TextField
from engine.rules.sheets import Draft

GO = Address[int, int, int]("draft.go")
SUGGEST = Address[int, int]("draft.suggest")
PICK = Address[int, int, str]("draft.pick")
SWITCH_METHOD = Address[int, int]("draft.method")
ASK_TO_START_OVER = Address[int, int]("draft.restart?")
START_OVER = Address[int, int]("draft.restart")
DISCARD = Address[int, int]("draft.discard")
OPEN_FORM = Address[int, str]("draft.form")
FILL_FORM = Address[int, str]("draft.fill")
SETTLE = Address[int, int, str, int]("draft.settle")
DROP_TYPING = Address[int, int, str]("draft.drop")
OPEN_NAME = Address[int]("draft.name?")
SET_NAME = Address[int]("draft.name")
FINISH = Address[int, int]("draft.finish")

STALE = "That screen was out of date. This is where you are."
SETTLE_FIRST = "Settle this first, so that nothing you typed is lost."
NAME = "name"


def screen(ctx: Context, draft_id: int, draft: Draft, remark: str = "") -> Card:
    """Return the card for the draft's current step. It asks about any typing on that step that was refused."""
    game = ctx.games[draft.game]
    steps = game.creation.steps(draft)
    step = steps[min(draft.step, len(steps) - 1)]
    question, answers = _question_about_typing(ctx, draft_id, draft)

    # A form's button goes beside the section that it fills in. Any others share a row.
    form_buttons = {form.key: Button(form.label, OPEN_FORM(draft_id, form.key)) for form in step.forms}
    blocks = [Block([step.prompt])]
    for section in step.sections:
        blocks.append(Block(section_lines([section], LAYOUT_WIDTH), form_buttons.pop(section.form, None)))
    # A remark goes last, beside the buttons, where a phone user is looking.
    if remark or question:
        blocks.append(Block([bold(f"{remark} {question}".strip())]))
    elif step.warning:
        blocks.append(Block([f"⚠ {step.warning}"]))

    rows: list[Row] = [answers]
    for pick in step.picks:
        rows.append(Menu(pick.prompt, PICK(draft_id, draft.revision, pick.key), pick.options, pick.least, pick.most))
    rows.append(list(form_buttons.values()))
    other_methods = [method for method in drafts.methods(ctx, game) if method.id != draft.method]
    if draft.step == 0 and other_methods:
        rows.append(Menu("Make it another way…", SWITCH_METHOD(draft_id, draft.revision), other_methods))
    rows.append(_navigation(draft_id, draft, is_last_step=draft.step >= len(steps) - 1))

    progress = f" ({draft.step + 1} of {len(steps)})" if len(steps) > 1 else ""
    title = f"{draft.name or 'New character'} · {step.title}{progress}"
    footer = f"{game.name} · Suggest fills in the rest. Your draft is saved as you go."
    return Card(title, rows=rows, footer=footer, blocks=blocks)


def _navigation(draft_id: int, draft: Draft, is_last_step: bool) -> list[Button]:
    """Return the buttons under a step of character creation: Back, Suggest, Next or Finish, Name and Start over."""
    if is_last_step:
        forward = Button("Finish", FINISH(draft_id, draft.revision), Style.success)
    else:
        forward = Button("Next", GO(draft_id, draft.revision, 1), Style.primary)
    return [
        Button("Back", GO(draft_id, draft.revision, -1), disabled=draft.step == 0),
        Button("Suggest", SUGGEST(draft_id, draft.revision), Style.primary),
        forward,
        Button("Rename" if draft.name else "Name", OPEN_NAME(draft_id)),
        Button("Start over", ASK_TO_START_OVER(draft_id, draft.revision)),
    ]


def _question_about_typing(ctx: Context, draft_id: int, draft: Draft) -> tuple[str, list[Button]]:
    """Return the question and buttons for the latest unsettled form on this step, or nothing if there is none."""
    on_this_step = [form for form in creation.unsettled_forms(ctx.games[draft.game], draft) if form.step == draft.step]
    if not on_this_step:
        return "", []
    _, form, refusal = max(on_this_step, key=lambda unsettled: list(draft.refused).index(unsettled.form.key))
    label = form.label.partition(" · ")[0]
    choices = refusal.choices if isinstance(refusal, Unclear) else ()
    buttons = [
        Button(choice, SETTLE(draft_id, draft.revision, form.key, index), Style.primary)
        for index, choice in enumerate(choices)
    ]
    buttons.append(Button("Drop that typing", DROP_TYPING(draft_id, draft.revision, form.key)))
    if refusal:
        return f"{refusal} Tap {label} to put it right: your typing is kept.", buttons
    return f"What you typed for {label} now fits. Tap {label} to send it again.", buttons


def start_over_question(draft_id: int, revision: int) -> Card:
    """Return the card that asks whether to roll new dice or discard the draft."""
    return notice(
        "Roll a new set, or discard this draft? Its dice will go, and your card will say how many sets you rolled.",
        Button("Roll a new set", START_OVER(draft_id, revision), Style.danger),
        Button("Discard it", DISCARD(draft_id, revision), Style.danger),
        Button("Keep these", GO(draft_id, revision, 0)),
    )


def name_form(draft: Draft) -> Form:
    """Return the form for the character's name, prefilled with a refused name if there is one."""
    [name] = draft.refused.get(NAME, [draft.name])
    return Form(NAME, "Name", "Name your character", (TextField("Name", name),))
