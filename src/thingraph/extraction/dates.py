"""Gives a written date its ISO 8601 value, as precise as the text is. An ambiguous date gets none."""

import re
from datetime import date

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
).split()
MONTHS = {
    spelling: number for number, name in enumerate(_MONTH_NAMES, 1) for spelling in (name, name[:3])
} | {"sept": 9}
_FILLERS = frozenset("the of st nd rd th ad ce mon tue wed thu fri sat sun".split())
WEEKDAYS = frozenset("monday tuesday wednesday thursday friday saturday sunday".split())
_PART = re.compile(r"[0-9]{1,9}|[^\W0-9]+")


def iso_date(text: str) -> str | None:
    parts = [part for part in _PART.findall(text.lower()) if part not in _FILLERS and part not in WEEKDAYS]
    numbers = [part for part in parts if part.isascii() and part.isdigit()]
    months = [MONTHS[part] for part in parts if part in MONTHS]
    years = [int(number) for number in numbers if len(number) in (3, 4)]
    small = [int(number) for number in numbers if len(number) <= 2]
    if len(years) != 1 or len(months) > 1 or 1 + len(months) + len(small) != len(parts):
        return None
    if months or len(parts[0]) > 2:
        # "2011-12" is a season as often as a month.
        is_season = not months and len(small) == 1 and small[0] == (years[0] + 1) % 100
        return None if is_season else _valid(years[0], *months, *small)
    readings = {_valid(years[0], *small), _valid(years[0], *small[::-1])} - {None}
    return readings.pop() if len(readings) == 1 else None


def _valid(*fields: int) -> str | None:
    if len(fields) > 3:
        return None
    try:
        whole = date(*(*fields, 1, 1)[:3])
    except ValueError:
        return None
    return whole.isoformat()[: 1 + 3 * len(fields)]
