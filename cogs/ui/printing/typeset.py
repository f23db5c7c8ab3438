"""Draws one page and exits, since Typst keeps some 30 MB for each of its last ten pages and has no way to let go.

It reads a template's data, and writes a line of JSON that lists what no font has, and then the page.
It imports nothing of the bot's, so that it starts quickly.
"""

import json
import sys
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst


def _letters(text: str) -> list[str]:
    """Each once, with its accents, since one font must hold them together."""
    letters = [""]
    for character in text:
        letters.append(letters.pop() + character if unicodedata.category(character)[0] == "M" else character)
    return [letter for letter in dict.fromkeys(letters) if not letter.isascii()]


def _missing(letters: list[str], fonts: typst.Fonts) -> list[str]:
    """Typst draws a box without a word, except in PDF/A, which forbids one."""
    try:
        # Bare as well, or an accent that a font does have would hide the gap under it.
        inputs = {"text": " ".join(f"{letter[0]} {letter}" for letter in letters)}
        typst.compile(b"#sys.inputs.text", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError as error:
        if "could not be displayed" in error.diagnostic:
            half = len(letters) // 2
            return _missing(letters[:half], fonts) + _missing(letters[half:], fonts) if half else letters
    return []


def main(template: str, kind: Any) -> None:
    data = json.dumps(json.load(sys.stdin), ensure_ascii=False)
    # Only names need the host's fonts, and finding them is slow.
    fonts = typst.Fonts(include_system_fonts=kind == "pdf", font_paths=[str(files("noto_cjk_sans_jp_regular"))])
    missing = _missing(_letters(data), fonts)
    source = Path(__file__).with_name(template).read_bytes()
    page = typst.compile(source, font_paths=fonts, format=kind, ppi=192, sys_inputs={"data": data})
    assert isinstance(page, bytes), "each picture is one page"
    sys.stdout.buffer.write(json.dumps(missing).encode() + b"\n" + page)


if __name__ == "__main__":
    main(*sys.argv[1:])
