"""Files that would cost much time or memory are refused before they can."""

import json
import tracemalloc
import unicodedata

import pytest

from engine.errors import Refusal
from engine.files import character_file
from engine.text import json_files
from engine.text.json_files import read_json
from tests.samples import GAMES, MIKA, ORRIN, like

ACCENTS = "a" + "\u0315\u0300" * 2000  # out of order, so that normalising takes the square of their number


def read(document):
    return character_file.read(read_json(json.dumps(document).encode()), GAMES)


@pytest.fixture
def normalised(monkeypatch):
    """The length of each text that was normalised."""
    lengths, normalize = [0], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: lengths.append(len(text)) or normalize(form, text))
    return lengths


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (like(MIKA, name=ACCENTS), "^name: .*at most 2,000"),
        (like(MIKA, game=ACCENTS), "^game: "),
        (like(MIKA, armour=ACCENTS), "^armour: "),
        (like(MIKA, {"luck": ACCENTS}), "^attributes.luck: "),
        (like(MIKA, {"luck": [0] * 2000}), "^attributes.luck"),
        (like(MIKA, awards=[{"points": 1, "note": ACCENTS}]), r"^awards\[1\].note: "),
        (like(ORRIN, invented={"Forgery": ["mind", ACCENTS]}), r"^invented.Forgery\[2\]: "),
        (like(MIKA, skills={ACCENTS: 1}), "longer than any"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_long_text_is_refused_before_it_is_normalised(normalised, document, cause):
    with pytest.raises(Refusal, match=cause):
        read(document)
    assert max(normalised) < 100


def test_a_list_is_never_read_as_one_long_word(normalised):
    with pytest.raises(Refusal, match="true or false"):
        read(like(MIKA, away=[ACCENTS[:1000]] * 9))
    assert max(normalised) < 100


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (rb'{"name": "a\ud800"}', "^name: .*half a character"),
        (rb'{"log": [{"\udc00": 1}]}', "half a character"),
        (b'{"\\ud800' + b"x" * 400 + b'": 1}', "half a character"),
        (b'{\n"name": "\xed\xa0\x80"}', "Line 2.*not Unicode"),
        ('{"name": "\ud800"}'.encode("utf-16", "surrogatepass"), "not Unicode"),
        *((b'{"log": [%s]}' % number, r"^log\[1\]: .*number") for number in (b"NaN", b"-Infinity", b"1e999")),
        (b'{"log": %s}' % (b"9" * 5000), "digits"),
        (json.dumps({str(n): None for n in range(1001)}).encode(), "at most 1,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_text_or_no_number_is_refused_in_words_that_can_be_sent(data, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_json(data)
    assert len(str(refusal.value).encode()) < 300


@pytest.mark.parametrize("item", [b"[]", b"{}", b"257", b'"ab"', b'{"a":0}', rb'["\\"]', rb'["\""]'])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_too_many_parts_are_refused_before_any_is_built(monkeypatch, item, encoding):
    monkeypatch.setattr(json_files, "MOST_MARKS", 1000)
    data = (b'{"log": [%s]}' % b",".join([item] * 100_000)).decode().encode(encoding)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="1,000 brackets, commas and colons"):
            read_json(data)
        assert tracemalloc.get_traced_memory()[1] < 2 * len(data)
    finally:
        tracemalloc.stop()


def test_marks_inside_text_are_not_counted(monkeypatch):
    monkeypatch.setattr(json_files, "MOST_MARKS", 3)
    note = '\\"[{,:}]' * 200 + "🐉\\"
    assert read_json(json.dumps({"note": note}).encode())["note"] == note


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_file_that_is_cut_off_anywhere_is_said_to_be(encoding):
    data = '{"name": "Zoë 🐉 \\u00e9\\ud83d\\udc09\\n", "log": [true, false, null, -1.5e+3, {}]\n}'.encode(encoding)
    for length in range(4, len(data)):
        with pytest.raises(Refusal, match="cut short"):
            read_json(data[:length])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"name": "Ida,\n"game": "d20"}', "line 1, column 15: close the quotes"),
        (b'{"name": Ida}', "Expecting value"),
        (b'{"name": "Ida"} t', "Extra data"),
    ],
)
def test_a_typing_mistake_is_not_taken_for_a_cut(data, cause):
    with pytest.raises(Refusal, match=cause):
        read_json(data)
