"""Discord sends a suggestion's label in place of its value when the user pastes it, or types on after picking it."""

import re

import pytest
from discord import AppCommandOptionType

from cogs.ui import handling, questions
from engine.text.labels import without_details
from tests.playing import seated
from tests.samples import HARBOUR, MIKA, ODA, ORRIN, game_file, like

EXTRA = "qzx"
# What each command needs besides the option that is being walked. Any other required text is a character's name.
USUAL = {"amount": "1", "time": "1 hour", "skill": "wit", "item": "1 rope", "target": "Ogre", "to": "Ren"}
USUAL |= {"trait": "luck", "defence": "dodge", "expression": "d6", "name": "Spare"}
NEEDED = {
    ("roll", "against"): {"character": "Ren"},
    ("check", "against_skill"): {"against": "Ren"},
    ("roll", "against_skill"): {"against": "Ren", "character": "Mika"},
    ("attack", "switches"): {"character": "Oda", "target": "Ivo"},
    ("award", "character"): {"xp": 1},
    ("character equip", "skill"): {"item": "Doom", "damage": 3},
    ("character equip", "character"): {"item": "katana"},
    ("character set", "meaning"): {"character": "Orrin", "trait": "mind", "value": 3},
    ("character skill", "attributes"): {"character": "Orrin"},
    ("do", "action"): {"character": "Una", "target": "Ivo", "skill": "brawl"},
    **{
        ("do", option): {"action": "Tend", "character": "Una", "target": "Ivo", "skill": "brawl"}
        for option in ("target", "character", "skill", "difficulty")
    },
    ("downtime", "train"): {"character": "Orrin"},
    ("effect add", "on"): {"modifier": 1},
    ("effect remove", "character"): {"name": "Dazed"},
    ("fight add", "character"): {"initiative": 3},
    ("fight set", "character"): {"cover": 1},
    ("house armour", "cover"): {"name": "Barrel", "hp": 5},
    ("house random-table", "name"): {"file": ("rows.txt", b"Rain")},
    ("house weapon", "name"): {"damage": 3},
    ("house weapon", "skill"): {"name": "Brush", "damage": 3},
    ("newchar", "draft"): {"name": "Another"},
}
ACTION = "[actions.Tend]\ncheck = true\ntarget = { heal = 1 }\n"
GOES_LAST = ("fight remove", "npc keep", "npc remove", "character retire", "character give", "game remove", "setup")


async def prepare(table):
    gm = table.gm
    await table.name_gm(table.gm_role)
    await gm.bring(MIKA)
    await table.alex.bring(like(MIKA, name="Ren"))
    await table.sam.bring(ORRIN)
    await gm.use("game import", file=game_file(HARBOUR, "[fight]", ACTION + "[fight]"))
    await table.admin.bring(like(ODA, name="Una"))
    for name in ("Oda", "Ivo"):
        await gm.use("npc add", name=name, game="harbour")
    await gm.use("npc add", name="Ogre", strength="boss")
    await gm.use("npc add", name="Bandit", count=2)
    await gm.use("fight start", character="ogre")
    await gm.use("roll", skill="d6")
    await gm.use("effect add", name="Dazed", modifier=-1)
    await gm.use("dice", expression="1d6[fire]+1", save="Club")
    await gm.use("bag add", item="99 rope")
    await gm.use("track", name="Arrows", max=3)
    await gm.use("clock", name="Alarm")
    await gm.use("house skill", name="Sailing")
    await gm.use("newchar", name="Draft")


def other_options(table, command, option):
    fillers = {AppCommandOptionType.integer: 1, AppCommandOptionType.user: table.sam}
    required = {
        parameter.name: fillers.get(parameter.type) or USUAL.get(parameter.name, "Mika")
        for parameter in command.parameters
        if parameter.required
    }
    options = required | NEEDED.get((command.qualified_name, option), {})
    return {name: value for name, value in options.items() if name != option}


def outcome(reply):
    """What the user was told, less the times and the tags of journal entries."""
    text = reply.blanks if reply.result.modal else reply.all_text
    return re.sub(r"<t:\d+:\w>|#a?\d+", "", str(text)), reply.labels


async def walk(table, send_labels, refusals):
    """Send the first and last suggestion of every option, and return what each did."""
    outcomes = {}
    for command in sorted(table.commands, key=lambda command: command.qualified_name in GOES_LAST):
        name = command.qualified_name
        for option in (parameter.display_name for parameter in command.parameters if parameter.autocomplete):
            others = other_options(table, command, option)
            filled = {key: value for key, value in others.items() if isinstance(value, str)}
            for place in (0, -1):
                choices = await table.gm.choices(name, option, **filled)
                assert choices or place, f"/{name} {option} has no suggestions to try"
                for label, value in choices.items():
                    assert without_details(label) == value or re.fullmatch(r"(id:|ask:)?\d+", value), label
                if not choices:
                    continue
                label, value = list(choices.items())[place]
                plain = await table.gm.use(name, **others, **{option: label if send_labels else value})
                # A GM who sends a secret entry's words is answered in private first.
                said = outcome(plain) if option not in ("roll", "change") else plain.all_text.splitlines()[-1][:20]
                outcomes[name, option, place] = said
                refusals.clear()
                longer = await table.gm.use(name, **others, **{option: f"{label} {EXTRA}"})
                # Words after a saved roll are its label, which changes no odds. A search asks with a card.
                is_excused = (name, value) == ("odds", "Club") or longer.text.startswith(
                    ("Reveal which?", "Undo which?")
                )
                assert EXTRA in longer.all_text or refusals or is_excused, (name, option, label, longer.all_text)
    return outcomes


@pytest.mark.slow
async def test_every_label_does_what_its_value_does_and_text_after_it_is_read_or_refused(tmp_path, monkeypatch):
    outcomes, refusals = [], []

    def watch(module, function_name):
        function = getattr(module, function_name)
        monkeypatch.setattr(module, function_name, lambda *given: refusals.append(given) or function(*given))

    watch(handling, "refusal_card")
    watch(questions, "ask_about")
    for send_labels in (False, True):
        async with seated(f"sqlite:///{tmp_path / f'{send_labels}.db'}") as table:
            await prepare(table)
            outcomes.append(await walk(table, send_labels, refusals))
    with_values, with_labels = outcomes
    assert len(with_values) > 150
    for step, expected in with_values.items():
        assert with_labels[step] == expected, step


@pytest.fixture
async def table(table):
    await table.alex.bring(MIKA)
    await table.sam.bring(like(MIKA, name="Ren"))
    return table


@pytest.mark.parametrize("label", ["Awareness · [0 · 22%]", "Awareness · [11 · 33%]", "Awareness · 11 · 33%"])
async def test_a_difficulty_after_a_label_is_read_whatever_its_numbers_were(table, label):
    reply = await table.alex.use("check", skill=f"{label} very difficult")
    assert reply.text.startswith("Mika · Awareness · Very Difficult")


@pytest.mark.parametrize("typed", ["Mika · [Alex], Ren", "Mika · [Al], Ren · [Sam]", "Mika · Alex, Ren · Sam"])
async def test_a_list_goes_on_after_a_label(table, typed):
    text = (await table.gm.use("damage", character=typed, amount=1, direct=True)).text
    assert re.findall("Mika|Ren", text) == ["Mika", "Ren"]


async def test_details_with_no_clear_end_are_asked_about(table):
    question = await table.gm.use("damage", character="Mika · Alex and Ren", amount="1d4")
    assert question.refused("I can't tell which part of “Alex and Ren” is yours")
    table.dice.load(3)
    assert (await table.gm.tap(question, "Mika")).text.startswith("3 damage")


@pytest.mark.parametrize("form", ["{} · [{}]", "{} · {}"])
async def test_a_pasted_label_makes_nothing_new(table, form):
    gm = table.gm
    await gm.use("fight start")
    added = await gm.use("fight add", character=form.format("Mika", "Alex"), initiative=5)
    assert "Mika joins the fight" in added.all_text
    assert "Very Easy: a" in (await gm.use("house difficulty", name=form.format("Very Easy", "+40"), value=30)).text
    assert "dice" not in (await gm.use("roll", skill=form.format("2d6+1", "dice"))).text.casefold().splitlines()[1:]


async def test_a_dot_of_the_users_own_is_kept(table):
    assert "fire · ice" in (await table.alex.use("dice", expression="2d6 # fire · ice")).text


async def test_suggestions_go_on_after_a_label(table):
    assert await table.gm.choices("damage", "character", "Mika · [Alex], ren") == {"Mika, Ren · [Sam]": "Mika, Ren"}
