from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from jaxlink.inference.fields.record import written
from jaxlink.inference.fields.schema import Column
from jaxlink.inference.fields.values import Parser

LOCALES = ["en_US", "en_IN", "de", "de_CH", "fr", "es", "it", "pt", "nl", "pl", "ru", "ar", "hi", "zh", "ja", "ko"]


def parse(text, type, *others, locale=None):
    return Parser([text, *others], locale).parse(text, Column(keys=["k"], type=type))


def value(text, type, *others, locale=None):
    return written(parse(text, type, *others, locale=locale).value)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "1.234,50 €": "1234.50", "(45.00)": "-45.00", "($45.00)": "-45.00", "-$5.10": "-5.10", "€ -272,90": "-272.90",
        "12.00 CR": "-12.00", "7,50-": "-7.50", "1'260.00": "1260.00", "₹ 1,92,281.00": "192281.00", "$.50": "0.50",
        "1 499,22 PLN": "1499.22", "Rs. 1,500/-": "1500", "120,- €": "120", "$10,375": "10375",
        "１２，０００円": "12000",
        "٤٥٫٥٠": "45.50", "0,182": "0.182", "1.234.567": "1234567", "(20%) 5.00": "5.00", "$438.00 USD": "438.00",
        "-0.00": "0.00", "Rs.250.00": "250.00", "12.50 incl. VAT": "12.50",
        "¥12,000-": "12000", "金１２，０００円－": "12000", "▲1,000円": "-1000", "人民币1,234.00元": "1234.00",
        ":- 45.00": "45.00", "----- 45.00": "45.00", "$ - 45.00": "-45.00", "R45.00": "45.00", "1.50 M": "1.50",
        "$1.5M": None, "$2.25 million": None, "12万円": None, "1,5 Mio. €": None, "(45.00": None, "l 45.00": None,
        "Total - 45.00": None,
        "1O0.00": None, "10O": None, "20%": None, "Net 30": None, "12.03.2024": None, "5.00 7.00": None, "1,23,4": None,
        "NL854412097B01": None, "1e5": None, "NaN": None, "12²": None, "9" * 500: None,
    }.items(),
    ids=lambda item: str(item)[:16],
)  # fmt: skip
def test_amounts(text, expected):
    assert value(text, "amount") == expected


@pytest.mark.parametrize(("text", "expected"), [("2x", "2"), ("x3", "3"), ("27.30 M3", "27.30"), ("2 x 5", None)])
def test_a_number_may_have_a_unit(text, expected):
    assert value(text, "number") == expected


def test_the_document_or_the_locale_decides_a_decimal_mark():
    assert parse("1.234", "amount").fault.startswith("may be 1.234 or 1234")
    assert value("1.234", "amount", "12,50 €", "03.04.2024") == "1234"
    assert value("1.234", "amount", "12.50", locale="de") == "1.234"
    assert value("1.234", "amount", locale="de") == "1234"
    assert value("1.234", "amount", "12,50", "7.25") is None


@given(st.decimals(-(10**7), 10**7, places=2), st.sampled_from(LOCALES), st.sampled_from(["EUR", "USD", "CHF"]))
def test_an_amount_as_any_locale_writes_it(amount, locale, currency):
    assert parse(format_currency(amount, currency, locale=locale), "amount").value == amount


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.sampled_from(LOCALES), st.sampled_from(["short", "medium", "full"])
)
def test_a_date_as_any_locale_writes_it(day, locale, format):
    assert parse(format_date(day, format, locale), "date", locale=locale).value == day
    assert parse(format_date(day, "long", locale), "date").value == day


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "19 april 2014": "2014-04-19", "7. Mai 2014": "2014-05-07", "1er août 2024": "2024-08-01",
        "27-Jun-24": "2024-06-27", "Sept. 3rd, 2021": "2021-09-03", "28. Jänner 2025": "2025-01-28",
        "Chur, 23. April 2024": "2024-04-23", "9/23/23 7:12 PM": "2023-09-23", "2024-05-18T10:42:07": "2024-05-18",
        "令和6年4月1日": "2024-04-01", "20240518": "2024-05-18", "05/05/2020": "2020-05-05", "03.04.2024": "2024-04-03",
        "12JAN2024": "2024-01-12", "25/12/201810:30": "2018-12-25",
        "«03» апреля 2024 г.": "2024-04-03", "3 Mrz 2024": "2024-03-03", "R06.04.01": "2024-04-01",
        "3 सितम्बर 2024": "2024-09-03", "3 फरवरी 2024": "2024-02-03", "1042 - 3 May 2024": "2024-05-03",
        "13/04/20 24": "2024-04-13", "13 April 20 24 9:05": "2024-04-13", "13/04/20 10:30": "2020-04-13",
        "13/04/20 30 days": "2020-04-13", "13/04/20 24.50": "2020-04-13", "2024-04-20 13": "2024-04-20",
        "March 1-15, 2024": None, "Mar 1 - Mar 31": None, "1-15 March 2024": None, "1. bis 15.03.2024": None,
        "Mar 1 - Mar 31, 2024": None, "3 Apr 10 am": None, "24/09/45 هـ": None,
        "31/02/2020": None, "May 2020": None, "3 May": None, "tomorrow": None, "1/13/20 - 1/19/20": None,
    }.items(),
)  # fmt: skip
def test_dates(text, expected):
    assert value(text, "date") == expected


def test_the_document_or_the_locale_decides_an_order():
    assert parse("11/02/2019", "date", "$5.00", "4 March 2019").fault.startswith("may be 2019-02-11 or 2019-11-02")
    assert value("11/02/2019", "date", "Due 25/02/2019", locale="en_US") == "2019-02-11"
    assert value("11/02/2019", "date", "11/25/2019") == "2019-11-02"
    assert value("11/02/2019", "date", "November 2, 2019") == "2019-11-02"
    assert value("11/02/2019", "date", "25.02.2019") == "2019-02-11"
    assert value("11/02/2019", "date", "11/25/2019", "25/11/2019") is None
    assert [value("11/02/2019", "date", locale=name) for name in ("en_US", "en_GB")] == ["2019-11-02", "2019-02-11"]


@pytest.mark.parametrize(
    ("text", "other"), [("11/02/2019", "1.234,50 €"), ("11/02/2019", "Sort code 04-29-09"), ("11.02.2019", "$5.00")]
)
def test_what_is_no_date_decides_no_order(text, other):
    assert parse(text, "date", other).ambiguous


def test_a_shared_currency_sign_stays_a_sign_unless_something_decides():
    assert [value(text, "currency") for text in ("5 €", "R$ 5", "5 zł", "$5", "5")] == ["EUR", "BRL", "PLN", "$", None]
    assert value("$5", "currency", "4 EUR", "AUD 5") == "AUD"
    assert value("$5", "currency", locale="en_CA") == "CAD"


@given(st.text("0123456789.,-/ ()%€aMay年²٣'", max_size=16), st.sampled_from(["amount", "number", "date", "tick"]))
def test_any_text_has_a_value_or_a_reason(text, type):
    parsed = parse(text, type)
    assert isinstance(parsed.value, Decimal | date | bool) != bool(parsed.fault)
