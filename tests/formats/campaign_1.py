"""A campaign that release 1.0.0 stored, seated again at a simulated Discord."""

import json
from pathlib import Path
from unittest.mock import patch

import discord
from simcord.builders import ChannelHandle

from tests.playing import Person

FILES = Path(__file__).parent / "1-campaign"
PLAYED = json.loads((FILES / "played.json").read_text("utf-8"))


class Campaign:
    def __init__(self, env):
        def with_id(wanted, make, *args, **options):
            fresh = env.backend.snowflake
            ids = iter([wanted])
            with patch.object(env.backend, "snowflake", lambda: next(ids, None) or fresh()):
                return make(*args, **options)

        guild = env.create_guild(id=PLAYED["server"])
        permissions = {"gm": discord.Permissions(), "admin": discord.Permissions(manage_guild=True)}
        roles = {
            name: with_id(id, guild.create_role, name, permissions=permissions[name])
            for name, id in PLAYED["roles"].items()
        }
        ids = {name: id for name, id in PLAYED["channels"].items() if name not in ("thread", "dm")}
        self.channels = {name: with_id(id, guild.create_text_channel, name) for name, id in ids.items()}
        self.members = {
            name: guild.add_member(
                with_id(user["id"], env.create_user, user["name"]), roles=[roles[each] for each in user["roles"]]
            )
            for name, user in PLAYED["users"].items()
        }
        thread = with_id(
            PLAYED["channels"]["thread"], env.backend.create_thread, ids["table"], "aside", self.members["gm"].id
        )
        self.channels["thread"] = ChannelHandle(env, guild, thread)

    def person(self, user, channel):
        return Person(self.members[user], self.channels[channel])
