"""Mistakes in wording that no reply may have, whatever led to it."""

import re

_MISTAKES = {
    "a Python value": r"\bNone\b|\b(?:True|False)\b(?<!:True)(?<!:False)|<\w+ object|\bid:\d",
    "a part that is missing": r"^ ?[·,:]|[·,→] ?$|· ?·|[^\S\n]{2}|“”|\(\)",
    "a change that changes nothing": r"(?:^|[A-Za-z] )(\d+(?:/\d+)?) → \1(?:$|[, ])",
    "a plural for one": r"(?<![\w,.])1 (?:others|rounds|entries|characters|NPCs|sheets|turns|days|hours)\b",
}
_VALUE_AND_MAXIMUM = re.compile(r"(?<![\d/])(\d+)/(\d+)(?![\d/])")


def check_wording(text):
    for line in text.splitlines():
        for mistake, pattern in _MISTAKES.items():
            assert not re.search(pattern, line), f"a reply has {mistake}\n  {line}"
        for value, maximum in _VALUE_AND_MAXIMUM.findall(line):
            assert int(value) <= int(maximum), f"a reply has a value past its maximum\n  {line}"
