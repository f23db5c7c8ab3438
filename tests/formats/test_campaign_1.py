"""A whole campaign from release 1.0.0, set against what that release itself showed of it."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.formats.seating import reopened, words

pytestmark = pytest.mark.slow

FILES = Path(__file__).parent / "1-campaign"
PLAYED = json.loads((FILES / "played.json").read_text("utf-8"))


@pytest.fixture
async def campaign(tmp_path, logged_errors):
    async with reopened(shutil.copy(FILES / "tablehand.db", tmp_path), PLAYED) as seated:
        yield seated


def numbers(text):
    return set(re.findall(r"\d+", re.sub(r"<.*?>", "", text)))


async def test_every_sheet_reads_as_it_did(campaign):
    for character in (character for character in PLAYED["characters"] if character.get("sheet")):
        now = await campaign.person(character["user"], character["channel"]).sheet(character=f"id:{character['id']}")
        was = re.sub(r"−0|every pool loses \d+ dic?e, (?=down)", "", character["sheet"])
        assert words(was) - {"Other", "Skills"} <= words(now), character["name"]


async def test_every_line_of_every_log_is_there_and_as_secret_as_it_was(campaign):
    for channel, readers in PLAYED["logs"].items():
        for user, pages in readers.items():
            person = campaign.person(user, channel)
            log = await person.use("log")
            for number, page in enumerate(pages):
                log = await person.tap(log, "Older") if number else log
                was, now = ([line for line in shown if " · <t:" in line] for shown in (page, log.all_text.splitlines()))
                assert len(was) == len(now), (channel, user, number)
                for old, new in zip(was, now, strict=True):
                    assert_says_the_same(old, new)


def assert_says_the_same(old, new):
    # Dice whose spelling has changed its meaning are spelt anew.
    new = re.sub(r"d\(66\)|\((\d+d\d+)\)(?= ≥)", lambda found: found[1] or "d66", new).replace("!!", "!")
    new = new.replace("Revealed elsewhere", "Revealed")
    if "→" not in old and ": " not in old and "…" not in old and "undo" not in old:
        assert new == old
    else:  # a change no longer lists what merely follows from it, such as a bonus
        assert new.split(" · ")[0] == old.split(" · ")[0]
        assert "…" in old or numbers(new) - {"0"} <= numbers(old) or "destroyed" in old, (old, new)
        assert ("undone" in new) == ("undone" in old) or "…" in old


async def test_every_attacks_working_reads_as_it_did(campaign):
    for name, attack in ((name, attack) for name, attack in PLAYED["attacks"].items() if attack.get("working")):
        gm = campaign.person("gm", attack["channel"])
        reply = await gm.send_control((await gm.use("help")).messages[0], f"attack.working:{attack['id']}")
        old = attack["working"].replace("(modifier)", "modifier").replace("(shield)", "Shield").replace("= -", "= −")
        old = re.sub(r", until the GM says otherwise|\. /character equip picks it up", "", old)
        assert reply.text.splitlines()[1:-1] == old.splitlines()[1:-1] or "no longer" in old, name


async def use_control(campaign, control):
    person = campaign.person(control["user"], control["channel"])
    carrier = (await person.use("help")).messages[0]
    campaign.dice.loaded.clear()
    campaign.dice.load(*control.get("faces", ()))
    if control["type"] == "form":
        return await person.send_form(carrier, control["custom_id"], control["values"])
    return await person.send_control(carrier, control["custom_id"], control.get("values"))


# These now answer in other words. The rest say all that they said.
CHANGED = {
    "roll again: d66": "Total 18",
    "help page": "Tablehand",
    "answer an insane ask": "Mika Failure Rolled 18 needed below 40",
    "answer a superhuman ask": "Orrin Failure Rolled 8 against 29",
    "answer a blind ask": "Ren has rolled",
    "reveal a blind ask": "Mika Rolled 41",  # it did not say how many answers it meant, so it is read again first
    "d100 answer: Entangle": "Entangled 93 locked",
    "undo a GM's change": "Undone Luck 40 23",
    "erase a table": "The table is erased Its GMs stay",
    "confirm a deletion": "Squire is deleted",
    "reveal a hidden check": "Mika Ren Orrin Vex Awareness Rolled 62 46 12 25 Revealed",
    "d100 draft: finish": "Kit Settle this first Acrobatics two",  # it holds typing that was refused
    "d100 draft: suggest": "Kit Settle this first Acrobatics two",
    "d6 draft: ask to start over": "Roll a new set",
    "look up a rule": "Checks Roll 1d100 Our rulings",
    "save a recap": "as this channel saw it",
    "undo an attack": "Undone Bandit 1 HP 13 20",
    "d100 next turn": "Round 1 Stranger",
    "d100 turn back": "Round 1 Bandit 1",
    "end my turn": "Round 1 Stranger",
    "evade a counterstrike": "Hit Goblin 2 hurt Strike 12 Evade 4 Damage 8",
    "take a counterstrike": "Orrin counterstrikes Troll Evade",  # an NPC now defends by itself
    "d6 join": "Round 1 Orrin Vex Injury 15",
    "d6 next turn": "Round 1 Goblin 2",
    "agree to an offer": "Orrin Stealth 4 5",
    "gains": "Ren Awarded 2 points bravery 12 the heist",
    "spend from a pool": "Ren Guns 0 2 Extra points 14 12",
    "spend points": "out of date",  # it was on a private sheet, which Discord does not keep
}


async def test_every_control_that_was_left_in_a_channel_still_does_its_job(campaign):
    with closing(sqlite3.connect(campaign.file)) as live, closing(sqlite3.connect(":memory:")) as migrated:
        live.backup(migrated)
        differing = {}
        for name, control in PLAYED["controls"].items():
            if control["channel"] == "dm":
                continue
            reply = await use_control(campaign, control)
            now = str(reply.blanks) if "opens" in control else reply.all_text
            was = CHANGED.get(name) or control.get("reply") or str(control["opens"])
            was = was.replace("The total was compared, not each die.", "compare the total")
            if missing := words(re.sub(r"<t:\d+", "", was)) - words(now):
                differing[name] = (missing, now)
            migrated.backup(live)
    assert not differing, "\n".join(map(str, differing.items()))


async def test_old_changes_can_be_undone_all_the_way_back(campaign):
    gm, undone = campaign.person("gm", "table"), 0
    while choices := [value for label, value in (await gm.choices("undo", "change")).items() if "joined" not in label]:
        reply = await gm.use("undo", change=choices[0])
        assert reply.text.startswith("Undone"), reply.text
        undone += 1
    assert undone > 60
    assert "HP 80/80" in await gm.sheet(character="mika")
