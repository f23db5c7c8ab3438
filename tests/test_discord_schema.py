"""The check that ends every command test can fail, on each kind of request that the bot makes."""

import copy
from dataclasses import replace

import pytest

from tests import discord_schema
from tests.samples import MIKA

pytestmark = pytest.mark.skipif(not discord_schema.FILE, reason="needs TEST_DISCORD_SCHEMA")

BUTTON = {"type": 2, "style": 1, "label": "Tap", "custom_id": "tap"}
PLANTED = [
    {"content": "x" * 4001},
    {"embeds": [{"title": "x" * 257}]},
    {"components": [{"type": 1, "components": [BUTTON] * 6}]},
    {"components": [{"type": 1, "components": [{**BUTTON, "custom_id": "x" * 101}]}]},
    {"components": [{"type": 1, "components": [{"type": 3, "custom_id": "menu", "options": []}]}]},
]


def latest(table, method, ending):
    found = [
        request for request in table.env.http_requests if request.method == method and request.path.endswith(ending)
    ]
    return copy.deepcopy(found[-1])


async def test_a_fault_planted_in_an_answer_an_upload_or_a_follow_up_is_caught(table):
    await table.alex.bring(MIKA)
    answer = latest(table, "POST", "/callback")
    await table.alex.use("character export")
    upload = latest(table, "PATCH", "/@original")
    follow_up = replace(upload, method="POST", path=upload.path.removesuffix("/messages/@original"))
    assert discord_schema.faults([answer, upload, follow_up]) == []
    for fault in PLANTED:
        spoiled = [replace(request, json=request.json | fault) for request in (upload, follow_up)]
        assert len(discord_schema.faults([*spoiled, replace(answer, json=answer.json | {"data": fault})])) == 3, fault


async def test_a_fault_planted_in_a_command_is_caught(bare_table):
    registration = latest(bare_table, "PUT", "/commands")
    registration.json[0]["description"] = "x" * 101
    [fault] = discord_schema.faults([registration])
    assert "description" in fault
