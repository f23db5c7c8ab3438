import re

import pytest

from engine.files import character_file
from engine.text.json_files import read_json
from settings import Settings
from tests.reference import DOCS, pages
from tests.samples import GAMES

PAGES = [DOCS.parent / "README.md", *DOCS.glob("*.md")]


@pytest.mark.parametrize("name", pages())
def test_the_reference_equals_the_code(name):
    assert (DOCS / name).read_text("utf-8") == pages()[name], "run: ./run dev python -m tests.reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https?:|#)([^)#"]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_files_import():
    examples = re.findall(r"```json\n(.*?)```", (DOCS / "files.md").read_text("utf-8"), re.DOTALL)
    assert [character_file.read(read_json(example.encode()), GAMES).name for example in examples] == ["Mika", "Orrin"]


def test_every_setting_is_documented():
    for page in (DOCS / "hosting.md", DOCS.parent / ".env.example"):
        assert [name for name in Settings.model_fields if name.upper() not in page.read_text("utf-8")] == []
