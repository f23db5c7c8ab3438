"""A script that typesets one document, and exits.

It reads a template's data as JSON on standard input. It writes one line of JSON, which lists the letters that no font
has, and then the document. It is a process of its own because Typst keeps some 30 MB for each of its last ten
documents, and has no way to free them. It imports nothing of the bot's, so that it starts quickly.
"""

import json
import sys
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst


def _distinct_letters(text: str) -> list[str]:
    """Return each non-ASCII letter once, joined to its accents, since one font must hold them together."""
    letters = [""]
    for character in text:
        if unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return [letter for letter in dict.fromkeys(letters) if not letter.isascii()]


def _missing_letters(letters: list[str], fonts: typst.Fonts) -> list[str]:
    """Return the letters that no font has, by bisection.

    Typst silently draws a box for such a letter, except in PDF/A, where it raises an error.
    """
    # Each letter is also tried bare, or an accent that a font does have would hide the gap under it.
    inputs = {"text": " ".join(f"{letter[0]} {letter}" for letter in letters)}
    try:
        typst.compile(b"#sys.inputs.text", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b")
    except typst.TypstError as error:
        if "could not be displayed" in error.diagnostic:
            if len(letters) <= 1:
                return letters
            half = len(letters) // 2
            return _missing_letters(letters[:half], fonts) + _missing_letters(letters[half:], fonts)
    return []


def main(template: str, file_format: Any) -> None:
    """Typeset the named template, as "pdf" or "png"."""
    data = json.dumps(json.load(sys.stdin), ensure_ascii=False)
    # Only names need the host's fonts, and finding them is slow.
    fonts = typst.Fonts(include_system_fonts=file_format == "pdf", font_paths=[str(files("noto_cjk_sans_jp_regular"))])
    missing = _missing_letters(_distinct_letters(data), fonts)
    source = Path(__file__).with_name(template).read_bytes()
    page = typst.compile(source, font_paths=fonts, format=file_format, ppi=192, sys_inputs={"data": data})
    assert isinstance(page, bytes), "each picture is one page"
    sys.stdout.buffer.write(json.dumps(missing).encode() + b"\n" + page)


if __name__ == "__main__":
    main(*sys.argv[1:])
