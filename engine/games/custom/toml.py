"""Parsing a game file's text as TOML. A syntax error is named by its line, in plainer words than the parser's."""

import json
import re
import tomllib
from typing import Any, NamedTuple

from engine.errors import Refusal
from engine.text.file_errors import MOST_MISTAKES
from engine.text.json_files import SURROGATE
from engine.text.wording import quoted

MOST_BYTES = 256 * 1024
_LONGEST_LINE = 5000
_MOST_PARSED = 4 * MOST_BYTES  # over all tries, since each mistake means parsing the text again
_MOST_LINES_IN_BRACES = 20
_NOT_TEXT = {
    b"{\\rtf": "That file is rich text. In TextEdit, choose Format, then Make Plain Text, and save it again.",
    b"PK\x03\x04": "That is a word processor's file, or an archive. Save it as plain text.",
    b"%PDF": "That is a PDF. A game file is plain text.",
}
# The parser takes memory by the square of a name's parts.
_DEEP_NAME = re.compile(r"""[\s\[]*+(?:(?:[\w-]++|"(?:[^"\\]|\\.)*+"|'[^']*+')\s*+\.\s*+){20}""")
_IN_QUOTES = re.compile(r""""(?:[^"\\]|\\.)*+"|(?<![^\W_])'[^']*+'|#.*""")
_HEADING = re.compile(r"\s*\[")
_CONTINUES_A_LIST = re.compile(r"""\s*+(?:$|[#{\]\d-][^=:]*$|[#{]|["'“][^"'”]*+["'”]?\s*+(?![=:.]))""")
_NAME_BEFORE_A_VALUE = re.compile(r"""\s*+["'“]?(\w[^=:"”]*?)["'”]?\s*+[=:]""")
_REPEATED = re.compile("Cannot (declare|overwrite)|Duplicate")
_COMMON_MISTAKES = (
    (r"[“”„‘’«»]", 'it has curly quotes. Use straight ones ("), and turn off Smart Quotes in your editor'),
    (r"[−–—] ?\d", "it has a long dash. Write a minus as a plain hyphen (-)"),
    (r"^\s*```", "remove the ``` marks"),
    (r"^\s*(//|;)", "start a comment with #"),
    (r"\"", 'a quote is opened and not closed. Add the ", or for a quote inside text write \\"'),
    (r"^\s*\{\s*$|^\s*\"?\w*\"?\s*:", "put = between a name and its value, not a colon"),
    (r"\{[^}]*$", "what is in curly brackets must all be on one line, and end with }"),
    (r"= *[+-]?\d+ +[^\W\d]+ *=", "put a comma between two values"),
    (r",\s*\}", "remove the comma before the }"),
    (
        r"= *(?!(true|false)\b)(?i:tru\w*|ture|fa[ls]\w*|flase|yes|no)\s*($|[,}])",
        "write true or false, in small letters",
    ),
    (
        r"(^|[{,\[])\s*+[^\s=,{}\[\]]*([^\x00-\x7f]|['&/()]| +[^\s=,{}\[\]])[^=,{}\[\]]*?(=|(?<=\D)\]$)",
        'a name with a space, an accent or a sign in it needs quotes, as in "Small Boats"',
    ),
    (
        r"= *(?!(true|false|[+-]?\d+)\s*($|[,}]))[^\s{\[,}]",
        'text and formulas need quotes, as in total = "2d6 + value"',
    ),
)


def text_of(data: bytes) -> str:
    """Decode an uploaded file, or refuse one that is not plain Unicode text."""
    for start, problem in _NOT_TEXT.items():
        if data.startswith(start):
            raise Refusal(problem)
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal(f"Line {line} of the file is not Unicode text. Save it as UTF-8 and try again.") from None


class SyntaxMistake(NamedTuple):
    """A line of a game file that is not valid TOML, with what is wrong with it."""

    line: int
    first_line: int  # of the `name = value` that it is in
    excerpt: str
    problem: str


class Parsed(NamedTuple):
    """A file's contents and its text, with a harmless value in place of each one that could not be read."""

    document: dict[str, Any] | None  # None if a mistake left the rest unreadable
    text: str
    errors: list[SyntaxMistake]


def read_toml(text: str) -> dict[str, Any]:
    """Parse a game file's text, or refuse it with its first mistake."""
    document, _, errors = parse(text)
    if errors or document is None:
        raise Refusal(f"Line {errors[0].line}, {errors[0].excerpt}: {errors[0].problem}")
    return document


def parse(text: str) -> Parsed:
    """Parse a game file's text, within limits on its size, and carry on past each line that can't be read."""
    if SURROGATE.search(text):
        raise Refusal("The file is not Unicode text. Save it as UTF-8 and try again.")
    if len(text.encode()) > MOST_BYTES:
        raise Refusal(f"A game file can have at most {MOST_BYTES // 1024} KB.")
    # Text that is pasted from a page or a chat has other spaces and line ends, which look the same.
    plain = re.sub("[\u00a0\u2000-\u200a\u202f\u3000]", " ", re.sub("[\u200b\ufeff]", "", text))
    lines = re.split("\r\n|[\r\n\u2028\u2029]", plain)
    for number, line in enumerate(lines, 1):
        if len(line) > _LONGEST_LINE or _DEEP_NAME.match(line):
            raise Refusal(
                f"Line {number} is too long. A line can have {_LONGEST_LINE:,} characters, and a name 20 dots."
            )
    errors: list[SyntaxMistake] = []
    for _ in range(min(MOST_MISTAKES, _MOST_PARSED // (len(plain) + 1))):
        try:
            document = tomllib.loads(mended := "\n".join(lines))
            repr(document)  # fails on a huge number in hexadecimal, which would otherwise fail wherever it was shown
            return Parsed(document, mended, errors)
        except tomllib.TOMLDecodeError as error:
            cause, _, place = str(error).rpartition(" (at ")
            number = int(found[0]) if (found := re.search(r"\d+", place)) else len(lines)
        except (RecursionError, ValueError):
            raise Refusal(
                "The file nests its brackets too deeply, or holds a number with thousands of digits."
            ) from None
        if errors and number <= errors[-1].line:  # what took its place did not help
            break
        line, first = lines[number - 1], _start_of_statement(lines, number - 1)
        errors.append(SyntaxMistake(number, first + 1, quoted(line.strip()), f"{_describe_syntax_error(cause, line)}."))
        if _HEADING.match(lines[first]):  # the lines below it would be read under the wrong heading
            break
        _replace_statement(lines, first, is_repeated=cause.startswith("Cannot"))
    return Parsed(None, "", errors)


def _start_of_statement(lines: list[str], index: int) -> int:
    """Return the index of the line that begins the `name = value` which this line is part of."""
    while index and _CONTINUES_A_LIST.match(lines[index]):
        index -= 1
    return index


def _replace_statement(lines: list[str], first: int, is_repeated: bool) -> None:
    """Put a harmless value in place of a broken `name = value`. The name stays, since formulas may use it."""
    end = first + 1
    open_braces = 0
    for index in range(first, min(len(lines), first + _MOST_LINES_IN_BRACES)):
        bare = _IN_QUOTES.sub("", lines[index])
        open_braces += bare.count("{") - bare.count("}")
        if open_braces <= 0:
            end = index + 1
            break
    while end < len(lines) and _CONTINUES_A_LIST.match(lines[end]):
        end += 1
    name = _NAME_BEFORE_A_VALUE.match(lines[first])
    lines[first:end] = [""] * (end - first)
    if name and not is_repeated:
        lines[first] = ".".join(json.dumps(part.strip(), ensure_ascii=False) for part in name[1].split(".")) + ' = "1"'


def _describe_syntax_error(cause: str, line: str) -> str:
    """Say what is probably wrong with a line, given the parser's own message."""
    if _REPEATED.match(cause):
        return "each outcome starts with [[outcomes]], in double brackets" if "outcome" in line else "it is given twice"
    if "Unescaped" in cause:
        return "in quotes, write a backslash twice"
    bare = _IN_QUOTES.sub(lambda found: "" if found[0][0] == "#" else "0", line).strip()
    found = (words for pattern, words in _COMMON_MISTAKES if re.search(pattern, bare[:300]))
    return next(found, f"I can't read it ({cause}). Each line is name = value, or a [heading]")
