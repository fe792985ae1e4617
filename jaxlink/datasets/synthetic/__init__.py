"""Generated pages in fourteen languages, with exact labels, links and tables. docs/data.md describes them."""

import random

from jaxlink.datasets.synthetic import business, forms, reports, sparse
from jaxlink.document.form import Form

_SHARES = {business.page: 42, forms.page: 36, reports.page: 15, sparse.page: 7}


def generate(pages: int, seed: int | str = 0) -> list[Form]:
    """The same seed gives the same pages, and fewer pages are a prefix of more. A page's name ends in its language."""
    return [_page(f"{seed}-{number}") for number in range(pages)]


def _page(seed: str) -> Form:
    chance = random.Random(seed)
    sheet = chance.choices(list(_SHARES), list(_SHARES.values()))[0](chance)
    return sheet.form(f"synthetic-{seed}-{sheet.wording.language}")
