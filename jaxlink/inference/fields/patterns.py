"""A schema's regular expressions. They are the user's, so none may take unbounded time or memory."""

from math import prod

import regex

from jaxlink.errors import JaxlinkError

_LONGEST_TEXT = 1000
_MOST_SECONDS = 1.0
_MOST_REPEATS = 10_000


def checked(pattern: str) -> str:
    if "\b" in pattern:
        raise ValueError(r"in double quotes, \b is a backspace; put the pattern in single quotes")
    # Compiling writes out each counted repeat, and those of groups may lie within each other.
    counts = [(bool(group), int(count) or 1) for group, count in regex.findall(r"(\))?\s*\{(\d{1,18})", pattern)]
    if prod(n for group, n in counts if group) * max([1, *(n for group, n in counts if not group)]) > _MOST_REPEATS:
        raise ValueError(f"repeats more than the limit of {_MOST_REPEATS:,} times")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"not a regular expression: {error}") from error
    return pattern


def part(pattern: str, text: str, at_start: bool = False) -> str:
    """What the pattern's first group matches, or all of it. Empty where it matches nothing."""
    try:
        found = (regex.match if at_start else regex.search)(pattern, text[:_LONGEST_TEXT], timeout=_MOST_SECONDS)
    except TimeoutError as error:
        raise JaxlinkError(f"the schema's pattern {pattern!r:.60} takes too long on {text!r:.60}") from error
    return (found and found[min(found.re.groups, 1)]) or ""
