"""What people type on a phone or at the lectern."""

import re
import unicodedata

from fermi_edu.errors import UserError

SMALLEST, LARGEST = 1e-40, 1e40
_WORDS = {"": 0, "k": 3, "thousand": 3, "million": 6, "bn": 9, "billion": 9, "trillion": 12}
_NUMBER = re.compile(rf"([-+]?(?:\d+\.?\d*|\.\d+))(?:(?:e|[x×*]10\^)([-+]?\d{{1,3}}))?({'|'.join(_WORDS)})")
_COMMA_GROUPS = re.compile(r"[1-9]\d{0,2}(,\d{2,3})*,\d{3}(?![\d,])")  # 1,200,000, and India's 12,00,000
_DOT_GROUPS = re.compile(r"[1-9]\d{0,2}((\.\d{3}){2,}(?!\d)|\.\d{3},)")  # 1.200.000 and 1.200,5
_EITHER = re.compile(r"[1-9]\d{0,2}\.\d\d0")  # Few would end a guess's decimals with a zero.


def number(typed: object, what: str, unit: str = "") -> float:
    """A positive number, written as 1200, 1,200, 1 200, 1.2e3, 1.2k or 1,2 thousand, with or without its `unit`."""
    # Only the unit by itself is dropped: the k of "5 km²" does not make it 5,000 m².
    text = re.sub(rf"(?<![a-z]){re.escape(unit.lower())}$", "", str(typed)[:100].strip().lower())
    text = re.sub(r"[\s_'’]", "", text).replace("−", "-").replace("**", "^")
    text = re.sub(r"^10\^", "1e", text)
    if _EITHER.fullmatch(text):
        raise UserError(f"{what} could mean {float(text):g} or {text.replace('.', '')}. Type the one that you mean.")
    if _COMMA_GROUPS.match(text):
        text = text.replace(",", "")
    elif _DOT_GROUPS.match(text):
        text = text.replace(".", "")
    if not (found := _NUMBER.fullmatch(text.replace(",", "."))):
        of_unit = f", in {unit}" if unit else ""
        raise UserError(f"{what} must be a number, such as 1200, 0.5, 3e8 or 2 million{of_unit}.")
    value = float(f"{found[1]}e{int(found[2] or 0) + _WORDS[found[3]]}")
    if value <= 0:
        raise UserError(f"{what} must be above zero, because the board compares by factors.")
    if not SMALLEST <= value <= LARGEST:
        raise UserError(f"{what} must be between {SMALLEST:g} and {LARGEST:g}.")
    return value


def line(typed: object, what: str, longest: int) -> str:
    """One line of text. Control characters and halves of surrogate pairs become spaces."""
    if not isinstance(typed, str):
        raise UserError(f"{what} must be text.")
    text = " ".join("".join(" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in typed).split())
    if len(text) > longest:
        raise UserError(f"{what} can have at most {longest} characters.")
    return text
