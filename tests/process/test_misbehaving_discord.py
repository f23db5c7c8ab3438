"""Play through a Discord that replays interactions, expires tokens, fails requests and holds edits."""

import json
import random
import re

import pytest

from benchmarks.payloads import controls
from benchmarks.process import running
from tests.process.conftest import GUILD, PLAYERS, ask, newest_with, seat_players, tap, until

GM = 1
FULL_HEALTH = 1_000_000


def public_messages(discord):
    return [message for message in discord.messages.values() if not message["flags"] & 64]


def text_of(messages):
    return json.dumps([[message["content"], message["embeds"]] for message in messages], ensure_ascii=False)


async def health(discord):
    return int(re.search(r"HP (\d+)/", (await ask(discord, "sheet")).text)[1])


async def start_fight(discord):
    await ask(discord, "fight start", GM, character="Everyone")
    await tap(discord, "Next", GM)
    await until(lambda: newest_with(discord, "End turn")[0])


@pytest.mark.parametrize("clock_offset", [-3600, 0, 3600])
async def test_a_replayed_interaction_is_not_carried_out_whatever_the_hosts_clock_says(
    discord, tmp_path, sqlite_url, clock_offset
):
    await seat_players(sqlite_url)
    discord.clock_offset = clock_offset
    async with running(discord, tmp_path) as bot:
        assert await health(discord) == FULL_HEALTH
        discord.delivery_delay = 20
        await discord.send("damage", {"character": "Mika 1", "amount": "5", "direct": True}, GUILD, GM, admin=True)
        discord.delivery_delay = 0
        await until(lambda: "Ignored an interaction" in bot.log)
        await ask(discord, "damage", GM, character="Mika 1", amount="5", direct=True)
        assert await health(discord) == FULL_HEALTH - 5


async def test_turns_go_on_while_an_edit_is_held_and_a_stop_drops_it_cleanly(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path) as bot:
        await start_fight(discord)
        discord.retry_after = 600
        for _ in range(2):
            turn, _ = newest_with(discord, "End turn")
            discord.edit_failures.append(429)
            await ask(discord, "damage", GM, character="Mika 1", amount="1", direct=True)
            await until(lambda: not discord.edit_failures)
            await tap(discord, "End turn", GM)
            await until(lambda turn=turn: newest_with(discord, "End turn")[0] not in (None, turn))
    assert (await bot.exit_status(), "Traceback" in bot.log) == (0, False)


async def test_a_held_edit_does_not_bring_back_an_old_turns_buttons(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    async with running(discord, tmp_path):
        await start_fight(discord)
        turn, _ = newest_with(discord, "End turn")
        discord.retry_after = 1
        discord.edit_failures.append(429)
        await ask(discord, "damage", GM, character="Mika 1", amount="1", direct=True)
        await until(lambda: not discord.edit_failures)
        await tap(discord, "End turn", GM)
    assert controls(turn) == []  # stopping waits for the redraws


class Game:
    """A table that plays on while Discord misbehaves, and does only what its members can see to do."""

    def __init__(self, discord, seed):
        self.discord, self.chance = discord, random.Random(seed)
        self.faults = [self.deliver_late, self.replay, self.expire_tokens, self.fail_answer, self.fail_follow_up]
        self.faults += [self.close_channel, self.hold_edit]

    async def deliver_late(self):
        self.discord.delivery_delay = 20

    async def replay(self):
        earlier = self.chance.choice(list(self.discord.exchanges.values()))
        await self.discord.shards[0].dispatch("INTERACTION_CREATE", earlier.payload)

    async def expire_tokens(self):
        self.discord.expire_tokens()

    async def fail_answer(self):
        self.discord.failures.append(404)

    async def fail_follow_up(self):
        self.discord.follow_up_failures.append(404)

    async def close_channel(self):
        self.discord.closed_channels.add(GUILD)

    async def hold_edit(self):
        self.discord.edit_failures.append(429)

    async def misbehave(self, action, *arguments):
        """Take an action under up to three faults. Return once the bot is done with it, except for edits."""
        for fault in self.chance.sample(self.faults, self.chance.randint(0, 3)):
            await fault()
        exchanges = await action(*arguments)
        self.discord.delivery_delay = 0
        await until(lambda: all(exchange.attempted for exchange in exchanges))
        await self.discord.quiet(0.15)
        self.discord.closed_channels.clear()
        self.discord.failures.clear()
        self.discord.follow_up_failures.clear()
        return exchanges

    async def tap(self, user, message, button):
        """Tap once, or twice in quick succession."""
        return [
            await self.discord.tap(button["custom_id"], GUILD, user, user == GM, message)
            for _ in range(self.chance.randint(1, 2))
        ]

    async def damage(self, amount):
        options = {"character": "Mika 1", "amount": str(amount), "direct": True}
        return [await self.discord.send("damage", options, GUILD, GM, admin=True)]

    def way_on(self):
        """Return the newest message with a button that moves the fight on, and that button."""
        for message in reversed(public_messages(self.discord)):
            for button in controls(message):
                if button.get("label") in ("End turn", "Continue"):
                    return message, button
        return None

    def turns_shown(self):
        return list(dict.fromkeys(re.findall(r"Round \d+ · Mika \d", text_of(public_messages(self.discord)))))


@pytest.mark.parametrize("seed", range(3))
async def test_a_fight_and_a_group_check_under_random_faults(discord, tmp_path, database_url, seed):
    game, reported = Game(discord, seed), 0
    async with running(discord, tmp_path, DATABASE_URL=await seat_players(database_url)) as bot:
        await start_fight(discord)
        asked = discord.messages[(await ask(discord, "ask", GM, skill="wit")).original_id]
        roll, waiting = controls(asked)[0], list(PLAYERS)
        for step in range(60):
            if len(game.turns_shown()) > 2 * len(PLAYERS) and not waiting:
                break
            await until(game.way_on)
            await game.misbehave(game.tap, GM, *game.way_on())
            if waiting:
                await game.misbehave(game.tap, waiting[0], asked, roll)
                shown = text_of(public_messages(discord))
                waiting = [player for player in waiting if f"**Mika {player - GUILD}** ·" not in shown]
            if step < 6:  # each amount is a different bit, so the total says which were applied
                before = set(discord.messages)
                await game.misbehave(game.damage, 2**step)
                answers = text_of(message for key, message in discord.messages.items() if key not in before)
                reported += 2**step if "→" in answers or "That was saved" in answers else 0
        else:
            pytest.fail("play did not go on")

        assert FULL_HEALTH - await health(discord) == reported
        order = [turn[-6:] for turn in game.turns_shown()[: len(PLAYERS)]]
        assert game.turns_shown()[:10] == [f"Round {number} · {name}" for number in (1, 2) for name in order]
        assert [(await ask(discord, "log", GM, character=name)).text.count("Wit") for name in order] == [1] * 5
    assert "ERROR" not in bot.log
