"""Table files that no export wrote."""

import copy
import gzip
import json

import pytest

from engine.files import streams
from storage.schema import metadata
from tests.cogs.table.test_transfer import erase, exported, whole_log
from tests.samples import MIKA, like, upload

DIE = {"what": "1d6", "throws": [{"sides": 6, "faces": [3]}], "total": 3}


@pytest.fixture
async def document(table):
    """An export of one character's arrival, from a table that has since been erased."""
    await table.alex.bring(MIKA)
    document = await exported(table.gm)
    document["log"] = [action for action in document["log"] if action["kind"] != "setup"]
    await erase(table.gm)
    return document


def with_line(document, line, kind="dice", visibility="hidden", **action):
    forged = copy.deepcopy(document)
    line = document["log"][0]["lines"][0] | {"delta": None} | line
    forged["log"].append(
        document["log"][0] | {"id": "7", "kind": kind, "visibility": visibility, "lines": [line]} | action
    )
    return upload(forged)


def change(*path, **edit):
    return {"delta": {"edits": [{"path": path, **edit}]}}


async def everything(table):
    return {name: await table.rows(f"SELECT * FROM {name}") for name in metadata.tables if name != "servers"}


@pytest.mark.slow
async def test_what_would_fail_later_is_refused_now_and_leaves_nothing(table, document):
    before = await everything(table)
    first_id = document["log"][0]["id"]
    throws = [(0, [1], []), (6, [], []), (6, [7], []), (6, [1], [5]), (6, [1] * 4000, []), (10**7, [1], [])]
    forged = [
        *(({"roll": DIE | {"throws": [{"sides": n, "faces": f, "dropped": d}]}}, {}) for n, f, d in throws),
        *(({"roll": DIE | odd}, {}) for odd in ({"what": "no dice"}, {"what": "1d6" + "+1" * 490})),
        *(({"roll": DIE | odd}, {}) for odd in ({"chance": 7}, {"total": 10**30}, {"chance": float("nan")})),
        *(({"roll": DIE | {"game": game}}, {"kind": "check"}) for game in ("anime", "no such thing")),
        *(({"roll": DIE}, odd) for odd in ({"kind": "coup"}, {"at": -1}, {"lines": []}, {"actor-id": "9" * 30})),
        *(({"roll": DIE}, {"note": note}) for note in ("\ud800", "e" + "\u0301" * 100_000)),
        ({}, {}),
        ({"roll": DIE}, {"kind": "session"}),
        ({"roll": DIE, "delta": {}}, {"kind": "set"}),
        ({"delta": {}}, {"kind": "check"}),
        ({"roll": DIE, "mode": "automatic"}, {}),
        ({"event": {"kind": "reversed"}}, {"kind": "undo"}),
        ({"event": {"kind": "reversed"}, "entity": "action", "entity-id": 1}, {"kind": "bag"}),
        ({"event": {"kind": "amended"}, "entity": "action", "entity-id": 1}, {"kind": "follow-up"}),
        (change("name", before="A", after="B"), {"kind": "declare"}),
        *(
            (change(*path, **edit) | {"entity": entity, "entity-id": 1, "character-id": None}, {"kind": "set"})
            for entity, path, edit in (
                ("channel", ["table_id"], {"before": 1, "after": 2}),
                ("party", ["clocks", "Doom"], {"after": {"id": 1, "size": 10**12}}),
                ("party", ["bag"], {"before": {}, "after": {"gold": 1}}),
                ("table", ["gms"], {"before": {"users": list(range(1, 99))}}),
                ("table", ["choices", "chaos scale"], {"before": "sideways"}),
                ("table", ["house_rules", "anime skill x"], {"before": {"kind": "skill", "name": "X", "uses": ["Y"]}}),
                ("encounter", ["turn"], {"before": {"round": "late"}, "after": {}}),
                ("encounter", ["gm_id"], {"before": 1}),
                ("encounter", ["id"], {"before": 1, "after": 2}),
                ("ask", ["answered", "Mika"], {"after": 1}),
            )
        ),
        *(
            (forged, {"kind": "set"})
            for forged in (
                change(),
                change("status", before="in play", after="undead"),
                change("owner", after="me"),
                change("active", before="maybe", after=True),
                change("known_in", "5", before=["a"]),
                change("parts", "clocks", "Doom", after={"id": 1, "size": 10**12}),
                change("parts", "bag", "Rope", after="some"),
                change("parts", "effects", "Poison", before={"damage": "lots"}),
                change("owner", before={"id": 10**18 * 9.3, "name": ""}),
                change("owner", "id", before=1),
                change("name", before=["a"], after="Mika"),
                change("sheet", "awards", before=["x" * 2000] * 40),
            )
        ),
    ]
    for line, action in forged:
        assert (await table.gm.use("table import", file=with_line(document, line, **action))).refused("log[2]")
    assert (await table.gm.use("table import", file=with_line(document, {"roll": DIE}, id=first_id))).refused("same id")
    twice = document | {"characters": document["characters"] * 2}
    assert (await table.gm.use("table import", file=upload(twice))).refused("characters[2].id is given twice")
    assert await everything(table) == before


@pytest.mark.parametrize(
    "edit",
    [
        change("sheet", "wounds", "deeper", before=1),
        change("sheet", "wounds", before="many", after=0),
        change("sheet", "wounds", before=[], after=[], at=3),
        change("sheet", "attributes", "Luck", after=23),
        change("sheet", "weapon", before="Death ray", after="Unarmed"),
    ],
)
async def test_undoing_a_forged_change_to_a_sheet_is_refused(table, document, edit):
    await table.gm.use("table import", file=with_line(document, edit, "set", note="forged"))
    assert (await table.gm.use("undo", change="forged")).refused("Mika")
    assert "Luck 23" in await table.alex.sheet()


async def test_undoing_a_forged_change_cannot_leave_a_sheet_that_will_not_show(table, document):
    edits = [
        {"path": ["sheet", "attributes", "Luck"], "after": 23},
        {"path": ["sheet", "attributes", "luck"], "before": 9},
    ]
    await table.gm.use("table import", file=with_line(document, {"delta": {"edits": edits}}, "set", note="forged"))
    assert (await table.gm.use("undo", change="forged")).refused("Mika")
    assert "Luck 23" in await table.alex.sheet()


async def test_a_forged_entity_is_refused_and_leaves_nothing(table, document):
    before = await everything(table)
    side = {"id": 1, "name": "Mika"}
    blow = {"attacker": side, "target": side, "strike": {"weapon": {"name": "Stick", "skill": "Blade", "damage": 1}}}
    attack, result = {"game": "anime", "blows": [blow]}, {"verdict": "hit", "happenings": [{"side": 0, "kind": "roll"}]}
    forged = [
        ("table", {}),
        ("party", {}),
        ("wizard", {}),
        ("encounter", None),
        ("encounter", {"channel_id": 0}),
        ("encounter", {"channel_id": 1, "gm_id": -1}),
        ("encounter", {"channel_id": 1, "fighters": {str(n): {"initiative": 1} for n in range(1001)}}),
        ("attack", attack | {"blows": []}),
        ("attack", attack | {"applied": {"0": True}}),
        ("attack", attack | {"results": {"3": result}}),
        (
            "attack",
            attack
            | {"results": {"0": result | {"happenings": [{"side": 0, "kind": "roll", "roll": DIE | {"chance": 7}}]}}},
        ),
        ("ask", {"check": {"skill": "Wit", "damage": -5}}),
        ("ask", {"check": {"skill": "Wit", "damage_roll": DIE | {"what": "no dice"}}}),
        ("draft", {"user_id": 1, "draft": {"game": "anime", "method": "sideways"}}),
    ]
    for kind, entity in forged:
        file = upload(document | {"entities": [{"kind": kind, "id": 1, "document": entity}]})
        assert "entities[1]" in (await table.gm.use("table import", file=file)).text, (kind, entity)
    assert await everything(table) == before


async def test_back_stops_at_a_forged_loop_of_turns(table, document):
    turn = {"character_id": 404, "round": 1, "action_id": 7}
    fight = {"channel_id": document["channel"], "turn": turn | {"character_id": document["characters"][0]["id"]}}
    fight["fighters"] = {document["characters"][0]["id"]: {"initiative": 1}}
    document["entities"] = [{"kind": "encounter", "id": 1, "document": fight}]
    line = change("turn", before=turn, after=turn) | {"entity": "encounter", "entity-id": 1, "character-id": None}
    await table.gm.use("table import", file=with_line(document, line, "turn"))
    assert (await table.gm.play("Back")).refused("no earlier turn")


async def test_no_id_in_a_file_reaches_another_table(table, document):
    stranger = table.elsewhere(table.sam)
    await stranger.bring(like(MIKA, name="Theirs"))
    [(their_id, their_table)] = await table.rows("SELECT id, table_id FROM characters")
    [(our_table,)] = await table.rows(f"SELECT id FROM tables WHERE id != {their_table}")
    their_log = await whole_log(stranger)
    document = json.loads(json.dumps(document).replace(document["characters"][0]["id"], str(their_id)))
    document["log"][0]["channel-id"] = str(stranger.channel.id)
    move = change("table", before=their_table, after=our_table)
    assert "1 character" in (await table.gm.use("table import", file=with_line(document, move, "set", note="x1"))).text
    assert (await table.gm.use("undo", change="x1")).refused("Mika")
    assert await whole_log(stranger) == their_log
    assert await table.rows(f"SELECT name FROM characters WHERE table_id = {their_table}") == [("Theirs",)]


async def test_a_forged_line_is_marked_cannot_come_from_the_future_and_cannot_pose_as_two(table, document):
    note = "hello”\n12:00  Alex · Wit · Failure\u202e"
    await table.gm.use("table import", file=with_line(document, {"roll": DIE}, "dice", "public", note=note, at=2**40))
    log = (await table.sam.use("log")).text.splitlines()
    assert ["from a file" in line for line in log if "Failure" in line or "hello" in line] == [True]
    assert "from a file" in (await (await table.sam.use("log", recap=True)).file())[1].decode()
    assert len(await table.rows("SELECT DISTINCT at FROM actions WHERE kind != 'import'")) == 1


async def test_files_past_a_limit_or_damaged_are_refused(table, document, monkeypatch):
    monkeypatch.setattr(streams, "MOST_UNPACKED", 5 * 2**20)
    monkeypatch.setattr(streams, "MOST_ENTRIES", 1000)
    good = json.dumps(document, indent=1).encode()
    for data, cause in [
        (gzip.compress(b" " * 6 * 2**20), "unpacks to over 5 MB"),
        (gzip.compress(good)[:-9], "damaged or cut short"),
        (b'{"log": ["%s"]}' % (b"x" * 3 * 2**20), "at most 1,048,576 characters"),
        (b'{"log": [[%s0]]}' % (b"[]," * 2**20), "at most 1,048,576 characters"),
        (b'{"log": [%s0]}' % (b"[]," * 2**20), "at most 1,000 entries"),
        (b'{"log": [%s' % (b"[" * 100_000), "20 levels"),
        (b"\n" * 2 * 2**20 + b'{"log": [1,]}', "line 2097153, column 12: remove the comma"),
        (good + b"{}", "not valid JSON"),
        (b"", "it is empty"),
        (b"\x80", "not Unicode"),
        (upload(document | {"format": 4})[1], "newer"),
        (upload(document | {"parts": 51})[1], "parts: this must be from 1 to 50"),
        (upload(document | {"lgo": []})[1], "lgo"),
        (upload(MIKA)[1], "/character import"),
    ]:
        assert (await table.gm.use("table import", file=("table.json", data))).refused(cause)


async def test_a_file_that_an_editor_has_sorted_and_saved_as_utf_16_opens(table, document):
    data = json.dumps(document, sort_keys=True, indent=4).encode("utf-16")
    assert "1 entry of the log" in (await table.gm.use("table import", file=("table.json", data))).text
