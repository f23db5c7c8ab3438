"""A campaign that release 1.0.0 stored goes through today's table file."""

import pytest

from tests.cogs.table.test_transfer import erase, whole_log
from tests.formats.test_campaign_1 import PLAYED, campaign  # noqa: F401


@pytest.mark.slow
async def test_everyone_reads_the_same_log_after_an_export_an_erase_and_an_import(campaign):  # noqa: F811
    readers = [campaign.person(user, channel) for channel, users in PLAYED["logs"].items() for user in users]
    gm = campaign.person("gm", next(iter(PLAYED["logs"])))
    before = [await whole_log(reader) for reader in readers]
    file = await (await gm.use("table export")).file()
    await erase(gm)
    assert len(await whole_log(gm)) == 0 < 200 < max(map(len, before))
    assert "Table imported" in (await gm.use("table import", file=file)).text
    for reader, was in zip(readers, before, strict=True):
        now = await whole_log(reader)
        arrivals, kept = now[: len(now) - len(was)], now[len(now) - len(was) :]
        assert [line.replace(" · from a file", "") for line in kept] == was
        assert [line for line in arrivals if "joined the table" not in line and "The table" not in line] == []
