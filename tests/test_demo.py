import socket

import pytest
import simcord

from bot import make_demo_bot, run_demo
from storage.errors import Unusable
from tests.playing import Table


async def test_the_demo_never_locks_a_viewer_out_though_its_clock_stands_still(sqlite_url):
    bot = make_demo_bot(sqlite_url)
    async with simcord.run(bot, settle_timeout=60) as env:
        viewer = Table(env, sqlite_url, None).alex
        replies = [await viewer.use("dice", expression="d6") for _ in range(125)]
        assert "Total" in replies[-1].text
    await bot.store.database.close()


def test_a_port_that_is_busy_or_does_not_exist_is_refused_in_plain_words():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for port in (listener.getsockname()[1], 65_536, -1):
            with pytest.raises(Unusable, match=f"Port {port} is in use, or can't be opened"):
                run_demo(port)


@pytest.mark.browser
def test_a_visitor_can_play_the_demo_as_a_player_and_as_the_gm():
    from tests.browsing import demo_on_a_phone

    with demo_on_a_phone() as phone:
        phone.use("check", skill="touchy-stuff very-difficult")
        assert "needed below 27 (Agility 67 − 40) · 36% chance" in phone.channel
        phone.use("newchar", name="Yuki")
        phone.tap("Suggest")
        phone.tap("Finish")
        phone.be("GM")
        phone.use("roll", skill="awareness")
        assert "Yuki · " in phone.latest.inner_text()
        phone.be("Sam")
        assert "Yuki joins the table" in phone.channel
        assert "· Awareness ·" not in phone.channel


@pytest.mark.browser
def test_the_second_channel_opens_on_a_pushed_roll_and_a_draw_that_a_visitor_can_repeat():
    from tests.browsing import demo_on_a_phone

    with demo_on_a_phone() as phone:
        phone.open("long-winter")
        assert phone.channel.count("Push: ") == phone.channel.count("Drawn by Alex") == 1
        phone.tap("Push")
        assert "Ida · Scout" in phone.latest.inner_text()
        assert "Push: " in phone.latest.inner_text()
        phone.tap("Draw again")
        assert phone.channel.count("Drawn by Alex") == 2
        phone.use("sheet")
        phone.pick("Actions", "Repair")
        assert "Ida · Repair" in phone.latest.inner_text()
        assert "Poacher" not in phone.channel
        phone.be("GM")
        phone.use("npc add", name="Poacher")
        assert "Rifle" in phone.latest.inner_text()
