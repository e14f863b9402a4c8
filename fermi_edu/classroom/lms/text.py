"""Names, ids and times as an LMS or a person writes them."""

import re
import unicodedata
from datetime import datetime, timedelta

from bs4.dammit import UnicodeDammit

# English, French, German, Spanish, Portuguese, Italian and Dutch, by their first letters without accents.
_MONTHS = (
    "jan|ene|gen", "feb|fev", "mar(?!r)|mrz|mrt|maa", "apr|avr|abr", "may|mai|mei|mag", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic",
)  # fmt: skip
_CLOCK = r"(?:(?:at|um|a|om)\s)?(?P<hour>\d{1,2})(?:\s?[:_.h]\s?(?P<minute>\d\d))?(?::(?P<second>\d\d))?"
_TIME = re.compile(rf"(?P<date>.*\d{{4}}|\d{{4}}[-/.]\d\d?[-/.]\d\d?)(?:,?\s{_CLOCK}\s?(?:(?P<half>[ap])\.?\s?m\.?)?)?")
_SPAN = re.compile(r"(\d{1,4}(?:[.,]\d+)?)\s*(w(?:eek)?|d(?:ay)?|h(?:our|r)?|m(?:inute|in)?|s(?:econd|ec)?)s?(?![a-z])")
_SECONDS = {"w": 604_800, "d": 86_400, "h": 3_600, "m": 60, "s": 1}


def decode(data: bytes, legacy: str = "windows-1252") -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", legacy]).unicode_markup or ""


def fold(text: str) -> str:
    """Without case, or accents on Latin letters. In other scripts a mark may be what tells two names apart."""
    decomposed = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub(r"(?<=[a-z])[\u0300-\u036f]+", "", decomposed))


def words(text: str) -> list[str]:
    kept = (char if unicodedata.category(char)[0] in "LNM" else " " for char in re.sub("['’]", "", fold(text)))
    return "".join(kept).split()


def squash(text: str) -> str:
    """Only the letters and digits, for comparing headings."""
    return "".join(words(text))


def parse_time(text: str) -> datetime | None:
    """A date with or without a time. None if it cannot be read, or if day and month could be either way round."""
    text = " ".join(text.split())
    try:
        return datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text, flags=re.IGNORECASE))
    except ValueError:
        pass
    text = fold(text)
    # The year ends the date, and "2126" after it is a time.
    year = re.match(r"\d{4}[-/.]\d\d?[-/.]\d\d?|.*?\d{4}", text)
    match = (
        _TIME.fullmatch(text[: year.end()] + re.sub(r"(\d\d?)(\d\d)\b", r"\1:\2", text[year.end() :])) if year else None
    )
    date = _parse_date(match["date"]) if match else None
    if not match or not date:
        return None
    hour, minute, second = (int(match[field] or 0) for field in ("hour", "minute", "second"))
    if match["half"] and hour <= 12:
        hour = hour % 12 + 12 * (match["half"] == "p")
    try:
        return datetime(*date, hour, minute, second)
    except ValueError:
        return None


def _parse_date(text: str) -> tuple[int, int, int] | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if len(numbers) == 2 and (names := [word for word in re.findall(r"[^\W\d]{3,}", text) if word != "del"]):
        # Only the last word can be the month: "martes" and "martedì" are weekdays.
        month = next((n for n, start in enumerate(_MONTHS, start=1) if re.match(start, names[-1])), None)
        return (numbers[1], month, numbers[0]) if month else None
    if len(numbers) != 3:
        return None
    first, second, third = numbers
    if first > 31:
        return first, second, third
    if "." in text or first > 12 or first == second:
        return third, second, first
    return (third, first, second) if second > 12 else None


def parse_span(text: str) -> timedelta | None:
    """A length of time such as "2 days" or "1 hour 30 mins"."""
    text = text.lower()
    parts = _SPAN.findall(text)
    if not parts or _SPAN.sub("", text).replace("and", "").strip(" ,"):
        return timedelta() if text.strip() in ("0", "none") else None
    return timedelta(seconds=sum(float(amount.replace(",", ".")) * _SECONDS[unit[0]] for amount, unit in parts))


def describe_span(span: timedelta) -> str:
    days, minutes = divmod(-(-int(span.total_seconds()) // 60), 1_440)
    parts = zip((days, *divmod(minutes, 60)), ("d", "h", "min"), strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "1 min"
