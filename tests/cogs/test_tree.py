"""The command tree against Discord's limits, and what every command has in common."""

import asyncio
import re
from pathlib import Path

import pytest
from discord import AppCommandOptionType
from discord.app_commands import Group
from discord.ext import commands

from cogs.ui import responder
from cogs.ui.addresses import Address
from cogs.ui.controls import control
from cogs.ui.gate import RateLimit
from cogs.ui.remedies import REMEDY_TEXTS
from engine.errors import Remedy
from storage.errors import Damaged, Unavailable
from tests.samples import GAMES, HARBOUR, MIKA, ORRIN, game_file

ROOT = Path(__file__).parents[2]
FREE_TEXT = {"note", "name", "rename", "save", "amount", "damage"}


async def test_every_command_fits_discords_limits(bare_table):
    tree = bare_table.env.bot.tree

    def size(node):
        assert re.fullmatch(r"[a-z_-]{1,32}", node["name"])
        assert 3 <= len(node["description"]) <= 100
        assert not node["description"].endswith(("…", "...")), f"{node['name']} was cut short"
        options = node.get("options", [])
        required = [option.get("required", False) for option in options]
        assert len(options) <= 25
        assert required == sorted(required, reverse=True)
        return len(node["name"]) + len(node["description"]) + sum(map(size, options))

    for command in tree.get_commands():
        definition = command.to_dict(tree)
        assert size(definition) <= 8000
        anywhere = command.name in ("dice", "odds")
        assert definition["integration_types"] == ([0, 1] if anywhere else [0])
        assert definition["contexts"] == ([0, 1, 2] if anywhere else [0, 1] if command.name == "privacy" else [0])


async def test_every_option_that_names_something_has_autocomplete(bare_table):
    for command in bare_table.commands:
        for option in command.parameters:
            assert (
                option.autocomplete
                or (command.qualified_name, option.name) in (("bag add", "item"), ("note", "text"), ("track", "change"))
                or option.type is not AppCommandOptionType.string
                or option.display_name in FREE_TEXT
            )


@pytest.mark.parametrize("sample", [MIKA, ORRIN], ids=["d100", "d6"])
@pytest.mark.slow
async def test_every_suggestion_list_fills_for_a_gm_and_survives_nonsense(table, sample):
    await table.gm.bring(sample)
    await table.gm.use("npc add", name="Ogre", game=sample["game"])
    await table.gm.use("fight start", character="ogre")
    await table.gm.use("roll", skill="d6")
    await table.gm.use("effect add", name="Dazed")
    await table.gm.use("dice", expression="d6", save="Club")
    await table.gm.use("bag add", item="rope")
    await table.gm.use("track", name="Arrows", max=3)
    await table.gm.use("clock", name="Alarm")
    await table.gm.use("house skill", name="Sailing")
    await table.gm.use("game import", file=game_file(HARBOUR))
    for command in table.commands:
        for option in (parameter.display_name for parameter in command.parameters if parameter.autocomplete):
            offered = await table.gm.suggestions(command.qualified_name, option)
            only_in_game_files = option == "switches" or command.name == "do"
            assert offered or only_in_game_files or (option, sample["game"]) == ("meaning", "anime"), (
                command.name,
                option,
            )
            for typed in ("²", "9" * 300, " · ", "1d6 " + "x" * 200):
                await table.gm.suggestions(command.qualified_name, option, typed)


def commands_named_in(*folders):
    """Each as the one or two words after its slash."""
    files = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".toml")]
    return {
        found
        for file in files
        if file.parent.name != "starters" or len(folders) == 1
        for found in re.findall(r"""(?<![^ "'`(])/([a-z]{3,}+)(?!/)( [a-z-]+)?""", file.read_text("utf-8"))
    }


async def test_cards_and_help_name_only_commands_that_exist_and_help_names_them_all(table):
    tree = table.env.bot.tree
    groups = {command.name for command in tree.get_commands() if isinstance(command, Group)}
    named = {
        f"{first}{second}" if first in groups else first
        for first, second in commands_named_in("cogs") | commands_named_in("engine/games/starters")
    }
    assert len(named) > 30
    assert named - {command.qualified_name for command in tree.walk_commands()} == set()
    page = await table.gm.use("help")
    pages = "".join([(await table.gm.tap(page, label)).text for label in page.labels])
    tappable = dict(re.findall(r"</([a-z -]+):(\d+)>", pages))
    assert tappable.keys() <= {command.qualified_name for command in table.commands}
    assert {command.name for command in tree.get_commands()} - {name.split()[0] for name in tappable} == set()
    assert tappable["bag add"] == str(
        next(command.id for command in await tree.fetch_commands() if command.name == "bag")
    )


async def test_a_players_help_names_no_command_that_is_a_gms(table):
    page = await table.alex.use("help")
    pages = "".join([(await table.alex.tap(page, label)).text for label in page.labels])
    assert page.labels == ["Playing", "More", "Dice"]
    assert [
        command.name
        for command in table.commands
        if command.description.startswith("GM") and f"/{command.qualified_name}:" in pages
    ] == []


def test_the_engine_and_storage_name_no_command():
    assert commands_named_in("engine", "storage/queries") == set()


def test_every_remedy_has_words():
    assert set(REMEDY_TEXTS) == set(Remedy)


async def test_rules_look_up_skills_and_mark_house_rulings(table):
    assert "picking locks" in (await table.alex.use("rules", topic="touchy-stuff")).text
    assert "Chaos RPG" in (await table.alex.use("rules", topic="fluke")).text
    for game in GAMES.values():
        card = await table.alex.use("rules", game=game.id)
        for topic in game.topics():
            text = (await table.alex.pick(card, "Look up", topic.name)).text
            assert text.partition("Our rulings\n")[2].splitlines()[:-1] == list(topic.parts[-1][1]) != []


async def test_an_unexpected_error_gives_the_player_the_reference_in_the_log(table, monkeypatch, logged_errors):
    await table.alex.bring(MIKA)
    monkeypatch.setattr(table.env.bot, "dice", None)
    reply = await table.alex.use("check", skill="wit")
    assert reply.refused("Nothing was saved")
    assert re.search(r"this: (\w+)", reply.text)[1] in logged_errors.pop()


async def test_a_failure_after_the_commit_says_that_it_was_saved(table, monkeypatch):
    await table.alex.bring(MIKA)

    async def fail(*_):
        raise Unavailable("gone")

    monkeypatch.setattr("cogs.ui.board.remember", fail)
    assert "That was saved" in (await table.gm.use("ask", skill="wit")).all_text


async def test_a_damaged_database_is_not_called_a_passing_fault(table, monkeypatch, logged_errors):
    async def fail(*_):
        raise Damaged("database disk image is malformed")

    monkeypatch.setattr(table.env.bot.store, "find_table", fail)
    assert (await table.alex.use("party")).refused("damaged. Please tell the bot's host")
    assert "restore a backup" in logged_errors.pop()


async def test_an_unknown_control_is_answered(table):
    page = await table.alex.use("help")
    assert (await table.alex.send_control(page.messages[0], "retired:1")).refused("out of date")


def defer_everything(table, monkeypatch):
    """Make each interaction defer before it has found its table."""
    find_table = table.env.bot.store.find_table

    async def slowly(lookup):
        await asyncio.sleep(0.05)
        return await find_table(lookup)

    monkeypatch.setattr(responder, "DEFER_AFTER", 0)
    monkeypatch.setattr(table.env.bot.store, "find_table", slowly)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("check", {"skill": "wit", "character": "Ogre", "modifier": 5}),
        ("check", {"skill": "wit", "helping": "Ogre"}),
        ("do", {"action": "hex", "target": "Ogre"}),
        ("sheet", {"character": "Ogre", "public": True}),
    ],
)
async def test_options_that_may_be_about_an_npc_are_not_shown_by_deferring(table, monkeypatch, command, options):
    await table.gm.use("npc add", name="Ogre")
    defer_everything(table, monkeypatch)
    assert (await table.gm.use(command, **options)).messages[0].ephemeral


async def test_deferring_keeps_each_answers_visibility(table, monkeypatch):
    await table.alex.bring(MIKA)
    card = await table.gm.use("ask", skill="wit")
    defer_everything(table, monkeypatch)
    before = len(table.sam.sees())
    replies = [
        await table.gm.use("roll", skill="will"),
        await table.alex.use("check", skill="charm"),
        await table.alex.use("check", skill="xyzzy"),
        await table.gm.use("award", points=1),
        await table.alex.tap(card, "Roll"),
        await table.alex.tap(card, "Roll"),
    ]
    first_answers = [request.json["type"] for request in table.env.http_requests if request.path.endswith("/callback")]
    assert first_answers[-6:] == [5, 5, 5, 5, 6, 6], "each was deferred"
    assert "Will" in replies[0].text
    assert "xyzzy" in replies[2].all_text
    assert "Mika · " in card.text
    assert [text.partition("\n")[0] for text in table.sam.sees()[before:]] == [
        "Mika · Charm · Moderate",
        "I have answered in private.",
        "1 point awarded",
    ]


async def test_a_flood_slows_only_the_flooder(table):
    await table.restart(per_minute=3)
    for _ in range(3):
        assert await table.alex.suggestions("help", "topic")
        assert "Total" in (await table.alex.use("dice", expression="d6")).text
    assert (await table.alex.use("dice", expression="d6")).refused("Slow down")
    assert "Total" in (await table.sam.use("dice", expression="d6")).text


def test_the_rate_limit_starts_afresh_after_a_minute():
    limit = RateLimit(2)
    assert [limit.wait(1, now) for now in (0, 1, 45, 60, 61, 62)] == [0, 0, 15, 0, 0, 58]


async def test_two_controls_with_one_name_fail_at_start(bare_table):
    class Twin(commands.Cog):
        @control(Address("undo"))
        async def other(self, interaction): ...

    with pytest.raises(ValueError, match="served twice"):
        await bare_table.env.bot.add_cog(Twin())
