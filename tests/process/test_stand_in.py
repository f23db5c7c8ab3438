"""The stand-in answers as Discord does, and the bot plays through it where it may do nothing but answer."""

import aiohttp
import pytest

from benchmarks.process import running
from tests.process.conftest import GUILD, PLAYERS, ask, newest_with, seat_players, tap, until


@pytest.fixture
async def call(discord):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{discord.port}/api/") as session:

        async def call(method, path, **body):
            async with session.request(method, path, json=body) as response:
                return response.status, await response.json()

        yield call


async def test_a_first_answer_names_its_message_which_only_view_channel_lets_the_bot_edit(discord, call):
    token = (await discord.send("help", {}, GUILD, 1)).payload["token"]
    _, answer = await call(
        "POST", f"interactions/1/{token}/callback?with_response=1", type=4, data={"content": "first"}
    )
    message_id = int(answer["interaction"]["response_message_id"])
    assert (await call("PATCH", f"channels/{GUILD}/messages/{message_id}", content="second"))[0] == 200

    discord.closed_channels.add(GUILD)
    assert (await call("PATCH", f"channels/{GUILD}/messages/{message_id}", content="third"))[0] == 403
    assert (await call("POST", f"channels/{GUILD}/messages", content="third"))[0] == 403
    assert [message["content"] for message in discord.messages.values()] == ["second"]
    await call("PATCH", f"webhooks/42/{token}/messages/@original", content="fourth")
    assert discord.messages[message_id]["content"] == "fourth"


async def test_a_late_first_answer_is_refused_and_so_is_all_that_follows(discord, call):
    exchange = await discord.send("help", {}, GUILD, 1)
    exchange.sent_at -= 3.1
    token = exchange.payload["token"]
    assert (await call("POST", f"interactions/1/{token}/callback?with_response=1", type=4, data={"content": "late"}))[
        0
    ] == 404
    assert (await call("POST", f"webhooks/42/{token}", content="later"))[0] == 404
    assert discord.messages == {}


async def next_turn(discord, earlier):
    """The id of a newer message that calls a turn, and whom it pings."""
    await until(lambda: int((newest_with(discord, "End turn")[0] or {"id": 0})["id"]) > earlier)
    message, _ = newest_with(discord, "End turn")
    [pinged] = message["mentions"]
    return int(message["id"]), int(pinged["id"])


async def test_a_fight_in_a_channel_where_the_bot_can_only_answer_interactions(discord, tmp_path, sqlite_url):
    await seat_players(sqlite_url)
    discord.closed_channels.add(GUILD)
    rivals, turn, order = {PLAYERS[0]: PLAYERS[1], PLAYERS[1]: PLAYERS[0]}, 0, []
    async with running(discord, tmp_path) as bot:
        await ask(discord, "fight start", 1)
        for player in rivals:
            await tap(discord, "Join", player)
        await tap(discord, "Next", 1)
        for _ in range(4):
            turn, player = await next_turn(discord, turn)
            order.append(player)
            await ask(discord, "attack", player, target=f"Mika {rivals[player] - GUILD}")
            await tap(discord, "No defence", rivals[player])
            assert newest_with(discord, "No defence") == (None, None)
            await tap(discord, "End turn", player)
        await next_turn(discord, turn)
        assert not (await ask(discord, "fight end", 1)).private
    assert order == [order[0], rivals[order[0]]] * 2
    assert "ERROR" not in bot.log
