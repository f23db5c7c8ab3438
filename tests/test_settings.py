import os
from pathlib import Path

import pytest

from settings import load_settings
from storage.errors import Unusable

ADDRESS = "postgres://me:hunter2@host/name?sslmode=require"
EXAMPLE = (Path(__file__).parent.parent / ".env.example").read_text("utf-8")


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})

    def load_from(text, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(text.encode(encoding))
        return load_settings()

    return load_from


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "mistake",
    [
        "DATABASE_URL: {}",
        "DATABASE_URL:{}",
        "DATABASE_URL {}",
        "{}",
        "DATABASE_URL\n={}",
        "set DATABASE_URL={}",
        '$env:DATABASE_URL = "{}"',
        'DATABASE_URL="{}',
        'DATABASE_URL="{}\nOTHER=x"',
        'OTHER="x\nDATABASE_URL={}"',
        "DATABASE_URI={}",
        "DB={}",
        "DATABASE=campaign.db",
        "DATABASE_URL={}\nDATABASE_URL=",
        "DATABASE_URL=${{UNDEFINED}}",
        "BACKUPS_DAYS=30",
        "SHARD_ID=1",
    ],
)
def test_a_line_that_would_be_lost_is_refused_by_number_and_never_quoted(load, mistake, newline):
    text = f"DISCORD_TOKEN=abc\n# A comment\n\n{mistake.format(ADDRESS)}\n"
    with pytest.raises(Unusable, match=r"[Ll]ine 4 of \.env") as raised:
        load(text.replace("\n", newline))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "text",
    [
        "DATABASE_URL={}",
        "\ufeffexport DATABASE_URL = '{}'  # ours\r\n",
        'database_url="{}"',
        "DATABASE_URL=\nDATABASE_URL={}",
        "ADDRESS={}\nDATABASE_URL=${{ADDRESS}}",
        "DATABASE_URL_OLD=sqlite:///old.db\nDATABASE_URL={}",
        'POSTGRES_PASSWORD=x\nTZ=UTC\nKEY="two\nlines"\nDATABASE_URL={}',
    ],
)
def test_a_file_as_people_write_it_is_read(load, text):
    assert load(text.format(ADDRESS)).database_url.get_secret_value() == ADDRESS


def test_the_example_file_gives_the_defaults(load):
    assert load(EXAMPLE).model_fields_set == set()
    assert load(EXAMPLE + "DISCORD_TOKEN=abc\n").token == "abc"


def test_a_file_in_another_encoding_is_refused(load):
    with pytest.raises(Unusable, match="UTF-8"):
        load("DISCORD_TOKEN=abc", "utf-16")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("DATABASE_URL=hunter2.db", "^DATABASE_URL.*sqlite:///"),
        ("DATABASE_URL=sqlite://hunter2.db", "^DATABASE_URL.*three slashes"),
        ("DATABASE_URL=postgres://host/name password=hunter2", "^DATABASE_URL"),
        ("BACKUP_DAYS=hunter2", r"^BACKUP_DAYS must be a number from 0 to 3650, in digits\.$"),
        ("BACKUP_DAYS=-1", "^BACKUP_DAYS must be"),
        ("COMMANDS_PER_MINUTE=1.5", "^COMMANDS_PER_MINUTE must be a whole number"),
        ("SHARD_COUNT=0", "^SHARD_COUNT must be a whole number"),
        ("SHARD_IDS=a,b", r"^SHARD_IDS must be [^\n]*0,1\.$"),
        ("SHARD_IDS=1", "^SHARD_IDS needs SHARD_COUNT"),
    ],
)
def test_a_bad_value_is_refused_by_the_settings_name_and_never_quoted(load, line, words):
    with pytest.raises(Unusable, match=words) as raised:
        load(line)
    assert "hunter2" not in str(raised.value)
