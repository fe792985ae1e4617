"""Whether line items, tax and total add up. Where they do, that also says which candidates are the right ones."""

from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from jaxlink.inference.fields.candidates import Candidate, Tier, amount_of, summed
from jaxlink.inference.fields.choosing import Choice, quoted
from jaxlink.inference.fields.schema import Sum
from jaxlink.inference.fields.sightings import Place

_MOST_CANDIDATES = 6
_MOST_ADJUSTMENTS = 4
_LEAST_RATE, _HIGHEST_RATE = 3, 28
_CENT = Decimal("0.01")
_BEFORE_TAX = "may be before tax, as the document also has {:f}"


class Figures(NamedTuple):
    """What a document states besides the fields of the sum."""

    items: Sequence[Decimal]
    adjustments: Sequence[Decimal]
    rates: Sequence[Decimal]
    """Taxes and adjustments that are given only as percentages."""
    amounts: Set[Decimal]
    """All that stand outside the line items."""
    payments: Sequence[tuple[str, Decimal]]
    """The keys and amounts of what has been paid, and of what is left to pay."""


def settle(
    roles: Sum, choices: Mapping[str, Choice | None], candidates: Mapping[str, list[Candidate]], figures: Figures
) -> tuple[dict[str, Choice], str | None]:
    """The choices that the sums bear out, and why the total may be wrong."""
    settled, fault = _add_up(roles, choices, candidates, figures)
    final = {**choices, **settled}
    total, subtotal, tax = (_readable(final.get(name or "")) for name in (roles.total, roles.subtotal, roles.tax))
    if fault or not total:
        return settled, fault
    return settled, _other_whole(total[0], subtotal, tax, figures)


def _readable(choice: Choice | None) -> list[Candidate]:
    return _best([choice.chosen] if choice else [])


def _other_whole(
    total: Candidate, subtotals: Sequence[Candidate], taxes: Sequence[Candidate], figures: Figures
) -> str | None:
    """Sums also come out right for a total before tax, and for what is left after a payment."""
    amount = amount_of(total)
    for tax in map(amount_of, taxes):
        if tax * amount > 0 and amount + tax in figures.amounts:
            return _BEFORE_TAX.format(amount + tax)
    paid = {abs(value): key for key, value in figures.payments if value and abs(value) != abs(amount)}
    if paid and (total.seen.key, amount) in figures.payments:
        unpaid = figures._replace(adjustments=[value for value in figures.adjustments if abs(value) not in paid])
        check = _Check(unpaid, subtotals, taxes)
        if not check.by_items(total) and not check.by_subtotal(total):
            value, key = next(iter(paid.items()))
            return f"may not be the whole, as the document also has {value:f} under {quoted(key)}"
    return None


def _add_up(
    roles: Sum, choices: Mapping[str, Choice | None], candidates: Mapping[str, list[Candidate]], figures: Figures
) -> tuple[dict[str, Choice], str | None]:
    choice = choices[roles.total]
    if choice is None or not isinstance(choice.chosen.parsed.value, Decimal):
        return {}, None
    subtotals, taxes = (_best(candidates.get(name or "", [])) for name in (roles.subtotal, roles.tax))
    if not taxes and (larger := _may_be_net(choice.chosen.parsed.value, figures.amounts)):
        return {}, _BEFORE_TAX.format(larger)
    # Taxes at several rates, or of several kinds, are also tried as one.
    taxes += [
        summed(parts) for parts in ([tax for tax in taxes if tax.claim[0] is Tier.KEYED], taxes) if len(parts) > 1
    ]
    check = _Check(figures, subtotals, taxes)
    equals, others = _best([choice.chosen, *choice.rivals], keep_order=True), _best(candidates[roles.total])
    # What was taken for the total is the sum before tax if another total is that much more.
    gross = [one for one in others if any(check.is_taxed(amount_of(net), amount_of(one)) for net in equals)]
    fitting = [total for total in gross + equals if check.by_items(total)]
    fitting += [total for total in gross + equals if total in gross or check.by_subtotal(total)]
    if not fitting:
        stated = (total for total in others if total.claim[0] is not Tier.INDIRECT)  # One line adds up to itself.
        worse = next((total for total in stated if check.by_items(total) or check.by_subtotal(total)), None)
        if worse and worse.seen.place is not Place.SUM and taxes:
            return {roles.total: Choice(worse, [choice.chosen])}, None
        return {}, check.fault(choice.chosen)
    total, settled = fitting[0], dict[str | None, Candidate]()
    for base, tax in product(subtotals + (equals if total in gross else []), taxes):
        if not settled and check.near(amount_of(base) + amount_of(tax), total):
            settled = {roles.subtotal: base, roles.tax: tax}
    confirmed = {name: Choice(one, confirmed=True) for name, one in (settled | {roles.total: total}).items() if name}
    if figures.items and not check.by_items(total):
        return confirmed, check.fault(total)
    if not check.by_subtotal(total) and sum(figures.items, Decimal()) not in map(amount_of, subtotals):
        return confirmed, _Check(figures._replace(items=()), subtotals, taxes).fault(total)
    return confirmed, None


class _Check:
    def __init__(self, figures: Figures, subtotals: Sequence[Candidate], taxes: Sequence[Candidate]) -> None:
        self._items, self._rates = figures.items, list(dict.fromkeys(figures.rates))[:_MOST_CANDIDATES]
        self._subtotals, self._taxes = list(map(amount_of, subtotals)), list(map(amount_of, taxes))
        # Each line may be rounded by half a cent. Where there are no cents, a tax is rounded by up to a whole unit.
        whole = self._taxes and all(amount.as_tuple().exponent == 0 for amount in (*self._items, *self._taxes))
        self._tolerance = Decimal(1) if whole else _CENT * (1 + Decimal(min(len(self._items), 10)) / 2)
        self._offsets = {Decimal()}
        # A discount is printed with or without its sign, and freight may be among the line items already.
        for amount in list(dict.fromkeys(filter(None, figures.adjustments)))[:_MOST_ADJUSTMENTS]:
            self._offsets = {offset + sign * amount for offset in self._offsets for sign in (-1, 0, 1)}

    def near(self, amount: Decimal, total: Candidate) -> bool:
        """A credit note may print only its total as negative."""
        goals = (amount_of(total), abs(amount_of(total)))
        return any(abs(amount + offset - goal) <= self._tolerance for offset in self._offsets for goal in goals)

    def is_taxed(self, net: Decimal, gross: Decimal) -> bool:
        return abs(gross) > abs(net) and any(tax and abs(net + tax - gross) <= _CENT for tax in self._taxes)

    def by_items(self, total: Candidate) -> bool:
        return bool(self._items) and self._reaches(sum(self._items, Decimal()), total)

    def by_subtotal(self, total: Candidate) -> bool:
        return any(self._reaches(subtotal, total) for subtotal in self._subtotals)

    def _reaches(self, base: Decimal, total: Candidate) -> bool:
        """Prices may have the tax in them already."""
        by_rate = (sign * base * rate / 100 for rate in self._rates for sign in (1, -1))
        return any(self.near(base + tax, total) for tax in (Decimal(), *self._taxes, *by_rate))

    def fault(self, total: Candidate) -> str | None:
        """None where there is nothing to add up."""
        if not self._items and not self._subtotals:
            return None
        base = f"line items ({sum(self._items):f})" if self._items else f"subtotal ({self._subtotals[0]:f})"
        tax = f"{self._taxes[0]:f}" if self._taxes else "none found"
        return f"the {base} and tax ({tax}) do not add up to the total ({amount_of(total):f})"


def _best(candidates: Iterable[Candidate], keep_order: bool = False) -> list[Candidate]:
    """The few with the best claims, each amount once under each key."""
    found: dict[object, Candidate] = {}
    for one in candidates if keep_order else sorted(candidates, key=lambda one: one.claim):
        if isinstance(one.parsed.value, Decimal):
            found.setdefault((one.parsed.value, one.seen.key), one)
    return list(found.values())[:_MOST_CANDIDATES]


def _may_be_net(total: Decimal, amounts: Set[Decimal]) -> Decimal | None:
    """A printed amount that is the total plus another, which is a whole or half percentage of it as a tax would be."""
    for halves in range(2 * _LEAST_RATE, 2 * _HIGHEST_RATE + 1):
        tax = Decimal(round(total * halves / 2)) / 100
        for near in (tax, tax - _CENT, tax + _CENT):
            if near > 1 and near in amounts and total + near in amounts:
                return total + near
    return None
