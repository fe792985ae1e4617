"""Blank fillable PDFs made here. Places are in points from the bottom left of a page of 400 by 300."""

from tests.io.pdf.making import text
from tests.making import pdf


def field(left, bottom, right, top, entries=""):
    return f"/Subtype/Widget/FT/Tx/T(f{left}-{bottom})/Rect[{left} {bottom} {right} {top}]{entries}"


def tick(left, bottom):
    return f"/Subtype/Widget/FT/Btn/T(t{left}-{bottom})/MK<</BC[0]>>/Rect[{left} {bottom} {left + 9} {bottom + 9}]"


def line(*ends):
    return "{} {} m {} {} l S ".format(*ends)


def application(title="Part 1. Applicant"):
    """Keys to the left and above, a number in three combs, a choice, and prose."""
    content = (
        text(title, 20, 280, size=13)
        + text("1.", 20, 255) + text("Family name", 40, 255)
        + text("2. Date of birth", 20, 230) + text("\\(month first\\)", 32, 218)
        + text("Social security number", 20, 195, size=8) + text("-", 58, 179) + text("-", 90, 179)
        + text("Are you married?", 20, 150) + text("Yes", 143, 150) + text("No", 193, 150)
        + text("Monthly income", 20, 120) + text("$", 130, 120)
        + text("We keep what you tell us for six years, and we show it to nobody", 20, 60)
        + text("outside this office unless a court orders us to.", 20, 48)
    )  # fmt: skip
    combs = [field(x, 175, x + 12 * n, 190, f"/Ff {1 << 24}/MaxLen {n}") for x, n in ((20, 3), (64, 2), (96, 4))]
    plain = [field(120, 251, 300, 266), field(120, 220, 220, 236), field(138, 116, 220, 131, "/Q 2")]
    return pdf(content, [*plain, *combs, tick(130, 149), tick(180, 149)])


def table():
    heads = text("Employer", 25, 250) + text("Start date", 165, 250) + text("Amount", 265, 250)
    rules = "".join(line(20, y, 340, y) for y in range(184, 265, 20)) + "".join(
        line(x, 184, x, 264) for x in (20, 160, 260, 340)
    )
    spans = ((20, 160), (160, 260), (260, 340))
    return pdf(heads + rules, [field(left + 1, y, right - 1, y + 18) for y in (225, 205, 185) for left, right in spans])
