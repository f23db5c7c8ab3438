"""A stored campaign, seated again at a simulated Discord."""

import re
from contextlib import asynccontextmanager
from unittest.mock import patch

import discord
from simcord.builders import ChannelHandle

from tests.playing import Person, Simulation, new_bot
from tests.samples import Dice


class Campaign:
    def __init__(self, env, played):
        def with_id(wanted, make, *args, **options):
            fresh = env.backend.snowflake
            ids = iter([wanted])
            with patch.object(env.backend, "snowflake", lambda: next(ids, None) or fresh()):
                return make(*args, **options)

        guild = env.create_guild(id=played["server"])
        permissions = {"gm": discord.Permissions(), "admin": discord.Permissions(manage_guild=True)}
        roles = {
            name: with_id(id, guild.create_role, name, permissions=permissions[name])
            for name, id in played["roles"].items()
        }
        ids = {name: id for name, id in played["channels"].items() if name not in ("thread", "dm")}
        self.channels = {name: with_id(id, guild.create_text_channel, name) for name, id in ids.items()}
        self.members = {
            name: guild.add_member(
                with_id(user["id"], env.create_user, user["name"]), roles=[roles[role] for role in user["roles"]]
            )
            for name, user in played["users"].items()
        }
        thread = with_id(
            played["channels"]["thread"], env.backend.create_thread, ids["table"], "aside", self.members["gm"].id
        )
        self.channels["thread"] = ChannelHandle(env, guild, thread)

    def person(self, user, channel):
        return Person(self.members[user], self.channels[channel])


@asynccontextmanager
async def reopened(file, played):
    dice = Dice()
    env = Simulation(new_bot(f"sqlite:///{file}", dice))
    env.backend.advance_clock(3600)  # so that new ids come after the stored ones
    await env.start()
    seated = Campaign(env, played)
    await env.settle()
    seated.env, seated.file, seated.dice = env, file, dice
    yield seated
    await env.shutdown()
    await env.bot.store.database.close()
    env.raise_errors()


async def read(person, command, options):
    """Return all that a command shows, page after page."""
    reply = await person.use(command, **options)
    pages = [reply.all_text]
    for label in ("Skills", "Bag", "Story"):
        pages += [(await person.tap(reply, label)).text] if label in reply.labels else []
    while "Older" in reply.labels and not reply.find("Older")[1].get("disabled"):
        pages.append((reply := await person.tap(reply, "Older")).text)
    return "\n".join(pages)


def words(text):
    return set(re.findall(r"\w+", text))


def lost(was, now):
    """Return the words that a text no longer has, other than mentions, times, links and two reworded phrases."""
    return words(re.sub(r"<.*?>|\(https.*?\)|/bag add puts things in it|A critical pays off", "", was)) - words(now)
