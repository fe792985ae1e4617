from dataclasses import replace
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from jaxlink import Entity, Extractor, Form, JaxlinkError, Link, Record, Schema, Word
from jaxlink.inference.continuation import continue_tables
from jaxlink.inference.fields.keys import IGNORED, Keys, Matcher
from jaxlink.inference.fields.schema import built_in
from tests.tables import HEADER, ROWS, entity, page

INVOICE = Extractor(Schema.load("invoice"))
FACTS = [("Sold by", "Acme Ltd"), ("Invoice No.", "007"), ("Date", "19 April 2024")]
SUMS = [("Sub-total", "25.00"), ("VAT @ 20%", "5.00"), ("Total", "£30.00")]


def record(pairs, *texts, rows=ROWS, header=HEADER, extractor=INVOICE):
    form = page(rows, header, top=100, pairs=pairs)
    loose = [entity(f"t{line}", text, 40, 10 + 14 * line, "other") for line, text in enumerate(texts)]
    return extractor.record(replace(form, entities=(*loose, *form.entities)))


def values(found):
    return {name: field and field["value"] for name, field in found.json()["fields"].items()}


def own(toml):
    return Extractor(Schema.parse(toml.encode()))


def test_a_whole_invoice():
    found = record(FACTS + SUMS)
    assert values(found) == {
        "number": "007", "date": "2024-04-19", "due_date": None, "vendor": "Acme Ltd", "currency": "GBP",
        "subtotal": "25.00", "tax": "5.00", "total": "30.00",
    }  # fmt: skip
    assert found.fields["total"] == (Decimal("30.00"), "£30.00", "Total", 1.0, 1, (450, 226, 486, 236))
    assert found.json()["tables"]["items"][1] == {
        "description": "Washer", "quantity": "200", "unit_price": "0.10", "amount": "20.00"
    }  # fmt: skip
    assert found.review == []
    assert Record.from_json(found.json(), INVOICE.schema) == found


@pytest.mark.parametrize(
    ("key", "name"),
    {
        "TOTAL :": "total", "T0ta1": "total", "Grand Totl": "total", "Total (EUR)": "total", "T O T A L": "total",
        "Sub total": "subtotal", "Total VAT": "tax", "Total excl. VAT": "subtotal", "zzgl. 19 % USt.": "tax",
        "VAT No.": IGNORED, "VAT %": IGNORED, "Total Qty": IGNORED, "Order date": IGNORED, "Vendor #": IGNORED,
        "lnvoice #": "number", "N.º de factura": "number", "Rechnungs-Nr.": "number", "Date due": "due_date",
        "合計（税抜）": "subtotal", "Totale (IVA esclusa)": "subtotal", "Total (kg)": IGNORED, "Tax Date": "date",
        "Bestell-Nr./Datum": IGNORED, "Р/счет №": IGNORED, "Your No.": IGNORED, "Nota de crédito nº": "number",
        "发票号码 Invoice No.": "number", "Счет №": "number", "ECHEANCE": "due_date", "Due by 5 May 2024": "due_date",
    }.items(),
)  # fmt: skip
def test_a_printed_key_goes_to_one_field(key, name):
    assert list(INVOICE._matcher.match(key)) == [name]


@pytest.mark.parametrize("key", ["Sub total", "Total VAT", "Invoice To", "Line 2", "Rate", "Advertiser ID", "", "%"])
def test_a_key_is_not_taken_for_one_that_it_holds_or_resembles(key):
    assert Matcher({"a": Keys([["Total", "Invoice No", "Line 1", "Date", "Advertiser"]])}).match(key) == {}


def test_the_best_key_wins_and_equal_ones_must_agree():
    extractor = own('[fields.total]\nkeys = ["Grand Total", "Total"]\ntype = "amount"')
    best = record([("Grand total", "9.00"), ("Total", "8.00"), ("GRAND TOTAL", "9,00")], extractor=extractor)
    assert (values(best), best.review) == ({"total": "9.00"}, [])
    (reason,) = record([("Total", "8.00"), ("Total:", "9.00")], extractor=extractor).review
    assert reason == 'total: candidates disagree: "9.00" on page 1, "8.00" on page 1'


@pytest.mark.parametrize(
    ("pairs", "reason"),
    [
        (FACTS[:2] + SUMS, "date: is required, and missing"),
        ([*FACTS[:2], ("Date", "11/02/2019"), *SUMS], 'date: "11/02/2019" may be 2019-02-11 or 2019-11-02'),
        ([*FACTS, ("Total", "3O.OO")], 'total: "3O.OO" is not an amount'),
        ([*FACTS, *SUMS[:2], ("Total", "31.00")], "total: the line items (25.00) and tax (5.00) do not add up"),
        ([*FACTS, *SUMS[:2], ("Total", "3.00"), ("To pay", "30.00")], 'total: candidates disagree: "30.00"'),
        ([*FACTS, ("Total", "25.00"), ("Levy", "5.00"), ("All in", "30.00")], "total: may be before tax"),
        ([*FACTS[:2], ("Date of visit", "19 April 2024"), *SUMS], 'date: is taken from "Date of visit"'),
        ([*FACTS, ("Total", "25.00"), ("VAT", "5.00"), ("All in", "30.00")], "total: may be before tax"),
        ([*FACTS, ("Deposit", "10.00"), ("Amount due", "15.00")], "total: may not be the whole"),
        ([*FACTS, *SUMS[:2], ("Payments", "30.00"), ("Balance due", "0.00")], "total: may not be the whole"),
        ([*FACTS, ("Subtotal", "99.00"), *SUMS[1:]], "total: the subtotal (99.00) and tax (5.00) do not add up"),
        ([*FACTS, ("Due", "1 April 2024"), *SUMS], "due_date: 2024-04-01 is earlier than date, 2024-04-19"),
    ],
)
def test_why_a_person_should_look(pairs, reason):
    (found,) = record(pairs).review
    assert found.startswith(reason)


def test_a_low_score_is_reviewed_unless_the_sums_bear_the_value_out():
    form = page(pairs=FACTS + SUMS)
    unsure = replace(form, links=[replace(link, score=0.3) for link in form.links])
    assert [reason.split(":")[0] for reason in INVOICE.record(unsure).review] == ["number", "date", "vendor"]
    misread = [
        replace(e, words=(Word(e.text, e.box, confidence=0.5),)) if e.text == "007" else e for e in form.entities
    ]
    assert INVOICE.record(replace(form, entities=misread)).review == ["number: has a low score, 0.50"]


@pytest.mark.parametrize(
    ("sums", "tax", "total"),
    [
        ([("Total", "25.00"), ("VAT", "5.00"), ("Amount due", "30.00")], "5.00", "30.00"),
        ([("Total", "25.00"), ("VAT", "5.00"), ("Total", "30.00")], "5.00", "30.00"),
        ([*SUMS, ("Deposit", "10.00"), ("Balance due", "20.00")], "5.00", "30.00"),
        ([SUMS[0], ("CGST 9%", "2.25"), ("SGST 9%", "2.25"), ("Total", "29.50")], "4.50", "29.50"),
        ([("Discount", "5.00"), ("Shipping & handling", "7.00"), ("Tax", "1.00"), ("Total", "28.00")], "1.00", "28.00"),
        ([*SUMS[:2], ("Amount due", "30.00"), ("Previous balance", "9.00"), ("Paid", "9.00")], "5.00", "30.00"),
        ([*SUMS[:2], ("Amount paid", "30.00"), ("Balance due", "0.00")], "5.00", "30.00"),
        ([*SUMS[:2], ("Total", "-30.00")], "5.00", "-30.00"),
        ([("Total", "25.00"), ("Includes VAT", "4.17")], "4.17", "25.00"),
        ([SUMS[0], ("Sales tax", "4%"), ("Total", "26.00")], None, "26.00"),
    ],
)
def test_sums_that_add_up(sums, tax, total):
    found = record(FACTS + sums)
    assert (values(found)["tax"], values(found)["total"], found.review) == (tax, total, [])


def test_a_total_that_has_lost_its_sign_is_kept_and_reviewed():
    found = record([*FACTS, ("VAT", "-5.00"), ("Total", "30.00")], rows=[("Refund", "1", "-25.00", "-25.00")])
    assert values(found)["total"] == "30.00"
    assert found.review == ["total: the line items (-25.00) and tax (-5.00) do not add up to the total (30.00)"]


@pytest.mark.parametrize(
    ("name", "text", "reviewed"),
    [
        ("number", "No. 12 Nanjing Road", True),
        ("number", "Till 3 No. 12", True),
        ("number", "№ 12 от 19.04.2024", False),
        ("date", "Offer ends 19 April 2024", True),
        ("date", "Sort code 20-11-45", True),
        ("date", "Chur, 19. April 2024", False),
        ("date", "Cashier Anna 19/04/2024 10:15", False),
    ],
)
def test_other_words_beside_a_value_may_give_it_another_meaning(name, text, reviewed):
    found = record([FACTS[0], FACTS[2 if name == "number" else 1], *SUMS], text)
    assert found.review == [f'{name}: is taken from "{text}", which is not one of its keys'] * reviewed


@pytest.mark.parametrize(
    ("key", "text", "expected"),
    [
        ("Rechnungs-Nr./Datum", "4711 / 19.04.2024", "4711"),
        ("Invoice No.", "INV- 001.", "INV- 001"),
        ("Seller", "H&M", "H&M"),
        ("Seller", "ООО Ромашка 2000", "ООО Ромашка 2000"),
        ("Seller", "山田商事 御中", None),
    ],
)
def test_the_patterns_of_numbers_and_names(key, text, expected):
    assert values(record([(key, text)]))["vendor" if key == "Seller" else "number"] == expected


def test_the_customer_is_not_taken_for_the_vendor():
    form = page(pairs=[("Bill to", "Buyer plc"), *FACTS[1:], *SUMS])
    form = replace(form, entities=[replace(e, issuer=0.9) if e.id == "v0" else e for e in form.entities])
    assert INVOICE.record(form).review == ['vendor: is taken from "Bill to", which is not one of its keys']
    found = INVOICE.record(replace(form, entities=(*form.entities, entity("logo", "Acme", 0, 0, issuer=0.8))))
    assert (values(found)["vendor"], found.review) == ("Acme", [])


def test_a_sum_that_is_carried_over_is_no_line_item():
    found = record(FACTS + SUMS, rows=[ROWS[0], ("Übertrag", "", "", "5.00"), ROWS[1]])
    assert ([row["amount"] for row in found.tables["items"]], found.review) == ([5, 20], [])


def test_a_review_names_only_the_first_bad_rows():
    (reason,) = record([*FACTS, ("Total", "45.00")], rows=[("Nut", "two", "", "1.00")] * 40 + ROWS[:1]).review
    assert reason.endswith('row 5: "two" is not a number; and 35 more')


def test_a_key_with_values_one_under_another():
    form = page([], None, pairs=[("Date", "19 May 2024"), ("-", "Autumn menus")])
    form = replace(form, links=(Link("k0", "v0"), Link("k0", "v1")))
    assert values(INVOICE.record(form))["date"] == "2024-05-19"
    assert values(own('[fields.a]\nkeys = ["Date"]').record(form)) == {"a": "19 May 2024 Autumn menus"}


def test_a_due_date_cannot_come_first():
    found = record([("Date", "11/02/2019"), ("Due", "03/03/2019")])
    assert found.fields["date"].value == date(2019, 2, 11)


@pytest.mark.parametrize(
    "text",
    ["Facture n°FA 2024/7 du 1er août 2024", "Invoice FA 2024/7, issued Aug 1, 2024", "Счёт № FA 2024/7 от 01.08.2024"],
)
def test_keys_within_running_text(text):
    found = values(record([], text, "Order date 5 May 2024"))
    assert (found["number"], found["date"]) == ("FA 2024/7", "2024-08-01")


def test_a_receipt_without_keys_or_headers():
    words = (Word("Corner", (40, 0, 80, 10)), Word("Shop", (84, 0, 110, 10)), Word("1 High St", (40, 14, 100, 24)))
    shop = Entity("shop", "Corner Shop 1 High St", (40, 0, 110, 24), "other", words, issuer=0.9)
    form = page(header=None, pairs=[("Receipt #", "12"), ("TOTAL", "25.00")])
    found = INVOICE.record(replace(form, entities=(shop, entity("d", "23/09/23 7:12", 40, 40), *form.entities)))
    assert (found.fields["vendor"].value, found.fields["date"].value) == ("Corner Shop", date(2023, 9, 23))
    assert [(row["description"], row["amount"]) for row in found.tables["items"]] == [
        ("Hex bolt M8", 5),
        ("Washer", 20),
    ]
    assert found.review == []


def test_line_items_run_over_pages_and_leave_out_totals():
    last = page([("Nut", "two", "-", "5.00"), ("Total", "", "", "30.00")], None, number=2, pairs=FACTS)
    found = INVOICE.record(continue_tables([page(), last]))
    assert [row["amount"] for row in found.tables["items"]] == [5, 20, 5]
    assert (found.fields["total"].value, found.fields["total"].page) == (30, 2)
    assert found.review == ['items.quantity: row 3: "two" is not a number']


def test_fields_in_a_table_of_one_row_and_in_the_totals_of_columns():
    one_row = record([], rows=[("7", "19 May 2024", "9.00")], header=("Invoice No", "Date", "Total"))
    assert [values(one_row)[name] for name in ("number", "date", "total")] == ["7", "2024-05-19", "9.00"]
    form = page([("May", "2", "8.00", "7.00"), ("June", "1", "4.00", "3.00")], ("Month", "Spots", "Gross", "Net"))
    under = [entity("k", "Totals", 40, 644, "question"), entity("a", "12.00", 340, 644), entity("b", "10.00", 450, 644)]
    form = replace(form, entities=(*form.entities, *under), links=(*form.links, Link("k", "a"), Link("k", "b")))
    found = own('[fields.gross]\nkeys = ["Gross", "Totals"]\ntype = "amount"').record(form)
    assert (values(found), found.review) == ({"gross": "12.00"}, [])


def test_ticks():
    form = page([], None, pairs=[("Cash", "☐"), ("Card", "☒")])
    form = Form(
        [*form.entities, entity("h", "Paid by", 0, 0, "header")], [*form.links, Link("h", "k0"), Link("h", "k1")]
    )
    extractor = own('[fields.cash]\nkeys = ["Cash"]\ntype = "tick"\n[fields.way]\nkeys = ["Paid by"]')
    assert values(extractor.record(form)) == {"cash": False, "way": "Card"}


def test_a_delivery_note():
    pairs = [("Lieferschein-Nr.", "LS 4471"), ("Lieferdatum", "02.03.2026"), ("Lieferant", "Nord GmbH")]
    header, extractor = ("Bezeichnung", "Charge", "Bestellt", "Geliefert"), Extractor(Schema.load("delivery-note"))
    found = record(pairs, rows=[("Blech", "007", "9", "8")], header=header, extractor=extractor)
    assert (values(found)["number"], found.review) == ("LS 4471", [])
    assert found.tables["items"] == [{"part": None, "description": "Blech", "lot": "007", "quantity": 8, "unit": None}]


def test_a_schema_extends_a_built_in_one():
    extractor = own('extends = "invoice"\nlocale = "en-GB"\n[fields.number]\nkeys = ["Job"]')
    found = values(record([("Invoice No", "1"), ("Job", "2"), ("Date", "11/02/2019")], extractor=extractor))
    assert (found["number"], found["date"]) == ("2", "2019-02-11")


@pytest.mark.parametrize("name", [*built_in(), Path(__file__).parents[3] / "examples/advertising-orders.toml"])
def test_a_blank_page_lacks_the_required_fields(name):
    schema = Schema.load(name)
    assert len(Extractor(schema).record(Form()).review) == sum(field.required for field in schema.fields.values())


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "a schema needs a"),
        ("[fields.a", "broken TOML"),
        ('[fields.a]\nkeys = ["x"]\nrequierd = true', "unknown key fields.a.requierd"),
        ('[fields.a]\nkey = ["x"]', "fields.a.keys is missing; the keys found are key"),
        ('[fields.a]\nkeys = "x"', "fields.a.keys: Input should be a valid list"),
        ("[fields.a]\nkeys = []", "fields.a.keys: .* at least 1 item"),
        ('[fields.a]\nkeys = [":"]', "fields.a.keys.*needs a letter"),
        ('[tables.t.a]\nkeys = ["x"]\ntype = "money"', "tables.t.a.type: Input should be 'text'"),
        ('[fields.a]\nkeys = ["x"]\npattern = "("', "fields.a.pattern: not a regular expression"),
        ('[fields.a]\nkeys = ["x"]\npattern = "(a{999}){999}"', "fields.a.pattern: repeats more than the limit"),
        ('[fields.a]\nkeys = ["x"]\npattern = "\\bx"', "fields.a.pattern: .* single quotes"),
        ('[fields.a]\npattern = "\\d"', "broken TOML.* in `pattern = .* single quotes"),
        ("[fields.a]\r\nkeys = [“x”]\r\n", "broken TOML.* in `keys = .*straight quotes"),
        ("[fields.a]\nrequired = True", "broken TOML.* in `required = True`; write true or false"),
        ('[fields.a]\rkeys =\u00a0["x"]\r', "broken TOML.*line 2.*ordinary spaces"),
        ("[fields.a]\nkeys = [[]]", "fields.a.keys.* at least 1 item"),
        ('[tables.t."a.b"]\nkeys = ["x"]', "tables.t.a.b.*no full stop"),
        ('[tables.t.a]\nkeys = ["x"]\ntype = "date"\nunkeyed = true', "tables.t.a.unkeyed: only a text"),
        ('locale = "xx"', "locale: not a locale"),
        ('extends = "../x"', "extends: must be a built-in schema"),
        ('[fields.a]\nkeys = ["x"]\n[sum]\ntotal = "a"', "sum.total: 'a' is not an amount"),
        ('[fields.review]\nkeys = ["x"]', "fields.review: every record has"),
    ],
)
def test_a_bad_schema_gets_one_message_that_names_the_key(tmp_path, toml, message):
    (tmp_path / "own.toml").write_bytes(toml.encode("utf-8-sig"))
    with pytest.raises(JaxlinkError, match=f"own.toml: {message}"):
        Schema.load(tmp_path / "own.toml")


@pytest.mark.parametrize(
    ("names", "reviewed"),
    [
        ({"Acme Tools GmbH": 0.2}, False),
        ({"Acme Tools GmbH": 0.06}, True),
        ({"Your statement": 0.2}, True),
        ({"Acme Tools GmbH": 0.2, "Other Ltd": 0.1}, True),
    ],
)
def test_a_faint_issuer_passes_only_as_the_one_company_in_question(names, reviewed):
    form = page(ROWS, HEADER, top=100, pairs=FACTS[1:] + SUMS)
    named = [entity(name, name, 40, 20 * line, issuer=score) for line, (name, score) in enumerate(names.items())]
    found = INVOICE.record([replace(form, entities=(*named, *form.entities)), Form(named, source="a.pdf", page=2)])
    assert (found.fields["vendor"].value, bool(found.review)) == (next(iter(names)), reviewed)


@pytest.mark.parametrize(
    ("names", "vendor"),
    [
        ({"acme": 1.0, "Acme Tools Ltd, 3 Mill Road": 0.3}, "Acme Tools Ltd"),
        ({"Nova Studio": 0.9, "Acme Tools": 0.9, "billing@acmetools.example": 0}, "Acme Tools"),
        ({"Invoice": 1.0, "Acme Tools": 0.8}, "Acme Tools"),
        ({"acme.example/help": 1.0, "Acme Tools": 0.8}, "Acme Tools"),
        ({"Goods stay ours until they are paid for in full, as our terms say": 1.0, "Acme Tools": 0.8}, "Acme Tools"),
    ],
)
def test_the_issuer_is_the_fullest_name_that_the_document_bears_out(names, vendor):
    form = page(ROWS, HEADER, top=100, pairs=FACTS[1:] + SUMS)
    named = [entity(name, name, 40, 20 * line, issuer=score) for line, (name, score) in enumerate(names.items())]
    found = INVOICE.record(replace(form, entities=(*named, *form.entities)))
    assert (found.fields["vendor"].value, found.review) == (vendor, [])


def test_a_row_that_only_names_the_currency_is_no_line_item():
    found = record(FACTS + SUMS, rows=[["", "", "", "EUR"], *ROWS])
    assert (len(found.tables["items"]), found.review) == (len(ROWS), [])


def test_a_total_beside_unlinked_sums_is_read_by_its_column():
    form = page([["May", "100.00", "85.00"], ["June", "200.00", "170.00"]], ["Month", "Gross", "Net"], top=100)
    last = [cell for cell in form.entities if cell.text in ("June", "200.00", "170.00")]
    texts = zip(("Totals", "300.00", "255.00"), ("question", "other", "answer"), last, strict=True)
    sums = [entity(text, text, above.box[0], above.box[1] + 20, label) for text, label, above in texts]
    form = replace(form, entities=(*form.entities, *sums), links=(*form.links, Link("Totals", "255.00")))
    found = own('[fields.gross]\nkeys = ["Gross", "Total"]\ntype = "amount"').record(form)
    assert found.fields["gross"].value == Decimal("300.00")


def test_another_keys_value_on_the_line_of_a_subtotal_is_no_columns_total():
    rows, sums = [["Bolts", "60.00"], ["Nuts", "40.00"]], [("Subtotal", "100.00"), ("Total", "120.00")]
    form = page(rows, ["Description", "Total"], (40, 450), 100, sums)
    beside = entity("days", "Days", 10, 156, "question"), entity("30", "30", 45, 156)
    form = replace(form, entities=(*form.entities, *beside), links=(*form.links, Link("days", "30")))
    assert own('[fields.total]\nkeys = ["Total"]\ntype = "amount"').record(form).fields["total"].value == 120


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["Harbour Trust", "12 Quay Road", "Leith"], "Harbour Trust"),
        (["Friends of the", "Harbour", "12 Quay Road, 60311 Leith"], "Friends of the Harbour"),
        (["Harbour Trust", "2020 Appeal"], "Harbour Trust 2020 Appeal"),
        (["Pier 39 Traders"], "Pier 39 Traders"),
    ],
)
@pytest.mark.parametrize("worded", [True, False])
def test_a_name_leaves_out_the_address_under_it(lines, wanted, worded):
    words = tuple(Word(text, (60, 12 * line, 160, 12 * line + 10)) for line, text in enumerate(lines))
    value = Entity(1, ("\n", " ")[worded].join(lines), (60, 0, 160, 12 * len(lines)), "answer", words * worded)
    form = Form((Entity(0, "Client", (0, 0, 40, 10), "question"), value), (Link(0, 1),))
    fields = '[fields.name]\nkeys = ["Client"]\nname = true\n[fields.all]\nkeys = ["Client"]'
    assert values(own(fields).record(form)) == {"name": wanted, "all": " ".join(lines)}


@pytest.mark.parametrize(("text", "reviewed"), [("'1171',17", True), ("1171 / 2", False), ("1171/2", False)])
def test_a_pattern_that_stops_within_a_number_is_reviewed(text, reviewed):
    found = record([("Order", text)], extractor=own("[fields.order]\nkeys = ['Order']\npattern = '\\d+'"))
    assert (values(found), bool(found.review)) == ({"order": "1171"}, reviewed)


@pytest.mark.parametrize(("other", "reviewed"), [("9.00", False), ("8.00", True)])
def test_an_amount_under_a_second_key_bears_out_a_weak_link(other, reviewed):
    extractor = own('[fields.gross]\nkeys = ["Gross Total"]\ncontains = ["Gross"]\ntype = "amount"\nrequired = true')
    form = page(ROWS, HEADER, pairs=[("Gross Total", "9.00"), ("Gross billing", other)])
    (key,) = (e.id for e in form.entities if e.text == "Gross Total")
    links = tuple(replace(link, score=0.3) if link.parent == key else link for link in form.links)
    assert bool(extractor.record(replace(form, links=links)).review) == reviewed


def test_a_cell_before_the_word_total_is_no_total():
    extractor = own('[fields.gross]\nkeys = ["Gross"]\ntype = "amount"')
    rows = [["1.00", "May", "3.00"], ["2.00", "Totals", "3.00"]]
    found = record([], rows=rows, header=["Gross", "Month", "Gross"], extractor=extractor)
    assert (values(found), found.review) == ({"gross": "3.00"}, [])
