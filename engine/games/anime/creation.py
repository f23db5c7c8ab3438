"""Making a d100 character: the attributes, and then a pool of points for each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from engine.dice.rolls import Dice, Throw, throw
from engine.errors import Refusal
from engine.games.anime import book, display, points
from engine.games.anime.sheet import AnimeSheet
from engine.games.common import added, spread, without_zeros
from engine.rules.screens import Form, Section, SelectField, Step, TextField
from engine.rules.sheets import FREE_ENTRY, Answers, Draft, Option, Trait
from engine.text.names import Named
from engine.text.parsing import read_number
from engine.text.wording import count

_SCORES = "scores"
_SWAP = "swap"
_NAMES = list(book.SHARES)
_HALVES = {"first": _NAMES[:4], "last": _NAMES[4:]}
_KATANA = 10
_IN_FOURS = {"Damage", "Toughness", "Recovery", "Languages"}
_EXTRA_SHARES = {"Blade": 3, "Hit Points": 2, "Combat": 2, "Acrobatics": 1, "Awareness": 1}


def _scores(draft: Draft) -> dict[str, int]:
    if _SCORES in draft.answers or not draft.throws:
        return draft.answers.get(_SCORES, {})
    rolled = draft.throws[0]
    kept = [face for position, face in enumerate(rolled.faces) if position not in rolled.dropped]
    return dict(zip(_NAMES, kept, strict=True))


def _budgets(draft: Draft) -> dict[str, int]:
    """The points in each pool. A character that is typed in has none to keep to."""
    if not draft.throws:
        return {}
    return {**{name: score // 2 for name, score in _scores(draft).items()}, book.EXTRA: draft.throws[1].total}


def _attributes_step(draft: Draft, summary: Section) -> Step:
    scores, budgets = _scores(draft), _budgets(draft)
    if not draft.throws:
        forms = tuple(
            Form(half, f"{names[0]} to {names[-1]}", "Attributes, 1 to 100", _blanks(names, scores, "", {}))
            for half, names in _HALVES.items()
        )
        sections = (Section(name, value=str(scores.get(name, "–"))) for name in _NAMES)
        return Step("Attributes", "Type in the eight attributes.", (*sections, summary), forms)
    sections = (Section(name, value=str(scores[name]), note=count(budgets[name], "point")) for name in _NAMES)
    shown = (*sections, Section("Extra 1d100", note=count(budgets[book.EXTRA], "point")), summary)
    prompt = "Each attribute gives half its score in skill points."
    if draft.method == book.IN_ORDER.id:
        return Step("Attributes", prompt, shown)
    dropped = "".join(f" The lowest roll, {draft.throws[0].faces[at]}, is dropped." for at in draft.throws[0].dropped)
    swap = SelectField(_SWAP, "Swap two attributes…", tuple(Named(name, str(scores[name])) for name in _NAMES), 2, 2)
    return Step("Attributes", f"{prompt}{dropped} Swap them until they suit you.", shown, picks=(swap,))


def _skills_step(draft: Draft, sheet: AnimeSheet, summary: Section) -> Step:
    budgets = _budgets(draft)

    def form(pool: str) -> Form:
        amounts = draft.answers.get(pool, {})
        text_fields = (
            (points.extra_blank(sheet, amounts),)
            if pool == book.EXTRA
            else _blanks(list(book.SHARES[pool]), amounts, "0", sheet.rules.skills)
        )
        if not budgets:
            label = "Other Skills" if pool == book.EXTRA else pool
            return Form(pool, label, label, text_fields)
        label = f"{pool} · {sheet.unspent(pool)}" if sheet.unspent(pool) else pool
        return Form(pool, label, f"{pool}: share out {count(budgets[pool], 'point')}", text_fields)

    prompt = "Tap a pool to spend its points. What you leave is kept for later." if budgets else "Type in the skills."
    warning = f"Only {sheet.max_hp} HP, and a katana does {_KATANA}. Hit Points, under Build, raises it."
    forms = tuple(form(pool) for pool in (*_NAMES, book.EXTRA))
    shown = display.skill_sections(sheet)
    sections = (*(replace(each, rows=tuple(row for row in each.rows if row[1] != "0")) for each in shown), summary)
    return Step("Skills", prompt, sections, forms, warning=warning if sheet.max_hp <= _KATANA else "")


def _blanks(
    names: Sequence[str], amounts: dict[str, int], default: str, skills: Mapping[str, Trait]
) -> tuple[TextField, ...]:
    return tuple(
        TextField(name, str(amounts.get(name, default)), skills[name].about if name in skills else "") for name in names
    )


def _placed(draft: Draft, scores: dict[str, int]) -> Answers:
    """New scores, with each pool that can no longer pay for its skills scaled down to fit."""
    answers = {**draft.answers, _SCORES: scores}
    for name, score in scores.items():
        if sum(answers.get(name, {}).values()) > score // 2:
            answers[name] = spread(score // 2, answers[name])
    return answers


def _usual_spread(pool: str, available: int) -> dict[str, int]:
    """By the book's shares, less any points that would buy nothing."""
    shares = spread(available, book.SHARES[pool])
    favourite = max((name for name in shares if name not in _IN_FOURS), key=lambda name: book.SHARES[pool][name])
    for name in _IN_FOURS & shares.keys():
        shares[favourite] += shares[name] % 4
        shares[name] -= shares[name] % 4
    return shares


@dataclass(frozen=True)
class Creation:
    blank: AnimeSheet

    def methods(self) -> Sequence[Option]:
        return [*(option for option in book.METHOD.options if option.id == self.blank.rules.method), FREE_ENTRY]

    def roll(self, method: str, dice: Dice) -> tuple[Throw, ...]:
        if method == FREE_ENTRY.id:
            return ()
        scores = throw(dice, 9 if method == book.DROP_LOWEST.id else 8, 100)
        if method == book.DROP_LOWEST.id:
            scores = scores.but(dropped=(scores.faces.index(min(scores.faces)),))
        return scores, throw(dice, 1, 100)

    def _sheet(self, draft: Draft) -> AnimeSheet:
        left = {pool: budget - sum(draft.answers.get(pool, {}).values()) for pool, budget in _budgets(draft).items()}
        scores = _scores(draft)
        attributes = {name: scores.get(name, 0) for name in _NAMES}
        sheet = self.blank.but(attributes=attributes, points=without_zeros(left))
        for pool in (*_NAMES, book.EXTRA):
            sheet = points.buy(sheet, draft.answers.get(pool, {}))
        return sheet

    def steps(self, draft: Draft) -> Sequence[Step]:
        sheet = self._sheet(draft)
        bought = (("HP", str(sheet.max_hp)), ("Damage", f"+{sheet.damage_bonus}"), ("Speed", f"{sheet.speed} km/h"))
        left = f"{count(sum(sheet.points.values()), 'point')} left" if draft.throws else ""
        summary = Section("So far", bought, note=left)
        return _attributes_step(draft, summary), _skills_step(draft, sheet, summary)

    def answer(self, draft: Draft, key: str, values: Sequence[str]) -> Answers:
        scores = _scores(draft)
        if key == _SWAP:
            first, second = values
            return _placed(draft, {**scores, first: scores[second], second: scores[first]})
        if key in _HALVES:
            typed = {name: read_number(text, name, 1, 100) for name, text in zip(_HALVES[key], values, strict=True)}
            return {**draft.answers, _SCORES: {**scores, **typed}}
        amounts = points.read_pool(self._sheet(draft.but(answers={**draft.answers, key: {}})), key, values)
        if budgets := _budgets(draft):
            points.require_points(key, amounts, budgets[key])
        answers = {**draft.answers, key: amounts}
        self._sheet(draft.but(answers=answers))  # refuses a skill that two pools together take past the limit
        return answers

    def suggest(self, draft: Draft) -> Answers:
        if not draft.throws:
            scores = {**dict.fromkeys(_NAMES, 50), **_scores(draft)}
            usual = {name: _usual_spread(name, scores[name] // 2) for name in _NAMES}
            return {**usual, **draft.answers, _SCORES: scores}
        if draft.method != book.IN_ORDER.id and not draft.answers:
            best = sorted(_scores(draft).values(), reverse=True)
            draft = draft.but(answers={_SCORES: dict(zip(book.BEST_FIRST, best, strict=True))})
        answers, sheet = dict(draft.answers), self._sheet(draft)
        for name in _NAMES:
            answers[name] = added(answers.get(name, {}), _usual_spread(name, sheet.unspent(name)))
        # Extra points go first to surviving one katana cut.
        sheet = self._sheet(draft.but(answers=answers))
        to_survive = min(sheet.unspent(book.EXTRA), max(0, _KATANA + 1 - sheet.skill("Hit Points")))
        extra = added(spread(sheet.unspent(book.EXTRA) - to_survive, _EXTRA_SHARES), {"Hit Points": to_survive})
        return {**answers, book.EXTRA: added(answers.get(book.EXTRA, {}), extra)}

    def finish(self, draft: Draft) -> AnimeSheet:
        if missing := [name for name in _NAMES if name not in _scores(draft)]:
            raise Refusal(f"{missing[0]} has no score yet. Go Back and type it in.")
        sheet = self._sheet(draft)
        best = max(book.FIRST_WEAPONS, key=sheet.skill)
        return sheet.but(weapon=book.FIRST_WEAPONS[best]) if sheet.skill(best) else sheet
