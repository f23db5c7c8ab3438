"""/help finds commands by name and by everyday words."""

import re

from cogs.help.lookup import _KEYWORDS


def commands_in(reply):
    return re.findall(r"^</([a-z -]+):\d+>", reply.text, re.MULTILINE)


async def test_every_command_is_found_by_its_name_with_all_its_options(table):
    for command in table.commands:
        reply = await table.alex.use("help", topic=f"/{command.qualified_name}")
        assert commands_in(reply) == [command.qualified_name]
        assert all(f"`{option.display_name}`" in reply.text for option in command.parameters)
    assert _KEYWORDS.keys() <= {command.qualified_name for command in table.commands}


async def test_everyday_words_find_commands(table):
    expected = {
        "delete": ["character delete", "privacy forget", "npc remove"],
        "How do I delete my character?": ["character delete"],
        "XP": ["character spend", "award"],
        "inventory": ["bag add", "sheet"],
        "initative": ["fight start"],
        "bag": ["bag add", "bag drop", "bag give", "bag show"],
        "move table": ["setup", "table export"],
        "another channel": ["setup"],
        "macros": ["character rolls"],
    }
    for topic, names in expected.items():
        found = commands_in(await table.alex.use("help", topic=topic))
        assert set(names) <= set(found), topic
    assert commands_in(await table.alex.use("help", topic="delete"))[0] == "character delete"
    assert (await table.alex.use("help", topic="xylophone")).refused("no command or help page")


async def test_a_page_is_found_by_its_name_and_only_a_gm_is_suggested_gm_commands(table):
    assert (await table.alex.use("help", topic="dice")).text.startswith("Tablehand · Dice")
    assert "/award" in (await table.gm.choices("help", "topic", "xp")).values()
    assert list((await table.alex.choices("help", "topic", "xp")).values()) == ["/character spend"]
