from benchmarks import field_scores


def record(source, review=(), **values):
    fields = {name: value and {"value": value} for name, value in values.items()}
    return {"source": f"inbox/{source}", "fields": fields, "review": list(review)}


def test_names_may_be_alike_and_all_else_is_exact():
    wanted = {"number": "A-007", "date": "2024-03-01", "total": "12.50", "vendor": "Example Pumps Ltd"}
    records = [
        record("a", number="a-007", date="2024-03-01", total="12.5", vendor="EXAMPLE PUMPS"),
        record("b", number="A-7", date="2024-01-03", total="-12.50", vendor=None),
    ]
    results = field_scores.score(records, {"a": wanted, "b": wanted})
    assert (results["a"].right, list(results["b"].wrong)) == (list(wanted), list(wanted))


def test_deepform_with_a_blank_label_a_review_and_a_missing_record(tmp_path):
    rows = [f'{name},77,,"$1,490.00",02/10/20\n' for name in "abcd"]
    (tmp_path / "labels.csv").write_text("file_id,contract_num,advertiser,gross_amount,flight_from\n" + "".join(rows))
    records = [
        record("a.pdf", contract_num="77", gross_amount="1490.00"),
        record("b.pdf", contract_num="78", gross_amount="1490.00"),
        record("c.pdf", ["a low score"], contract_num="77", gross_amount="1490.00"),
    ]
    assert field_scores.summarise(field_scores.score(records, field_scores.truth(tmp_path))) == {
        "contract_num": (2, 4),
        "gross_amount": (3, 4),
        "all these fields": (5, 8),
        "documents with an empty review": (2, 4),
        "of those, wholly right": (1, 2),
    }
