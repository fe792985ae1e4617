"""hOCR and ALTO."""

import shutil
import subprocess

import pytest

import jaxlink
from jaxlink import JaxlinkError
from jaxlink.io.confidence import TESSERACT
from tests.io.engines import WORDS, alto, alto_of, hocr, hocr_page, position, read, runs
from tests.io.pdf.making import picture, rows

BOX = (10, 20, 60, 32)


def span(content, kind="ocrx_word", more="", box=BOX):
    return f'<span class="{kind}" title="bbox {" ".join(map(str, box))}{more}">{content}</span>'


@pytest.mark.parametrize(
    "content",
    [
        span("R&amp;D"),
        "<!DOCTYPE html><meta charset=utf-8><br><P>" + span("R&D&nbsp;").replace("span class", "SPAN CLASS"),
        span(span("<em>R&amp;D</em>") + span(" "), "ocr_header"),
        span(" R&amp;D\n", "ocr_line"),
        span("<span class='ocrx_word' title='x_wconf -2'>R&amp;D</span>", "ocr_word"),
        span("<span class='ocrx_word'>R&amp;D</span>", "ocr_line"),
        hocr_page(span("R&amp;D", "ocr_par")),
        span(span("R&amp;D", more="; x_fsize 9,5"), "ocr_line", "; baseline 0,01 -3; textangle nan"),
        span("<span class='alternatives'><ins>R&amp;D</ins><del>RED</del></span>"),
        span("".join(f"\n <span class='ocrx_cinfo'>{c}</span><span id='lstm_choices_1'>8</span>" for c in "R&D")),
        "<span class='ocrx_word' title='poly 10 20 60 20 60 32'>R&amp;D</span>",
    ],
)
def test_the_ways_to_write_a_word_in_hocr(content):
    assert [runs(form) for form in read(content)] == [[("R&D", BOX)]]


def test_hocr_has_pages_sizes_and_weights():
    first = hocr_page(span("<strong>A</strong>", more="; x_fsize 9") + span("B", more='; x_font "Arial; Narrow"'))
    one, blank, three = read(first + hocr_page("") + hocr_page(span("C")))
    assert [(word.size, word.bold) for word in one.words + three.words] == [(18, True), (None, False), (None, None)]
    assert (one.size, blank.words, three.page) == ((200, 100), (), 3)
    assert [len(form.words) for form in read(hocr(WORDS) + hocr(WORDS[:1]))] == [4, 1]


@pytest.mark.parametrize("scores", ["x_confs 99 80.0", "x_confs 0.8 1.0", "x_wconf 80; x_confs 5"])
def test_hocr_may_score_each_character(scores):
    assert read(span("No", more=f"; {scores}"))[0].words[0].confidence == 0.8


@pytest.mark.parametrize(("written", "score"), [("0.7", 0.07), ("0.70", 0.7), ("0.07", 0.07), ("0.705", 0.705)])
def test_tesseracts_alto_has_percentages_without_a_leading_zero(written, score):
    line = f'<TextLine><String ID="string_0" {position(BOX)} WC="{written}" CONTENT="pre-"/><HYP/></TextLine>'
    (word,) = read(alto_of(line, "<softwareName>tesseract 5.3.0</softwareName>"))[0].words
    assert (word.text, word.confidence) == ("pre-", TESSERACT(score))


def test_a_stated_angle_is_counter_clockwise():
    line = f'<TextLine><String {position(BOX)} CONTENT="A"/></TextLine>'
    assert read(span(span("A"), "ocr_line", "; textangle 90"))[0].angle == 270
    assert read(alto_of(f'<TextBlock ROTATION="90">{line}</TextBlock>'))[0].angle == 270


def test_a_line_from_right_to_left_is_not_upside_down():
    assert read(span(span("שם", box=(80, 20, 110, 32)) + span("מלא"), "ocr_line"))[0].angle == 0


def test_alto_has_inherited_styles_hyphens_and_lines_without_word_boxes():
    head = """<Description><MeasurementUnit>inch1200</MeasurementUnit></Description><Styles>
        <TextStyle ID="plain" FONTSIZE="9"/><TextStyle ID="big" FONTSIZE="12" FONTSTYLE="bold italics"/></Styles>"""
    block = f"""<TextBlock STYLEREFS="left plain"><TextLine><String {position(BOX)} CONTENT="A" STYLEREFS="big"/><SP/>
        <String CONTENT="pre"><Shape><Polygon POINTS="70,20 90,20 90,32"/></Shape></String><HYP CONTENT="¬"/></TextLine>
        <TextLine {position(BOX)}><String CONTENT="B"/><String CONTENT="C"/></TextLine></TextBlock>"""
    (form,) = read(alto_of(block, head))
    assert runs(form) == [("A", BOX), ("pre-", (70, 20, 90, 32)), ("B C", BOX)]
    assert [(word.size, word.bold) for word in form.words[:2]] == [(200, True), (150, False)]


def test_alto_under_any_namespace_and_in_the_encoding_that_it_names():
    plain = alto(WORDS).replace(' xmlns="http://www.loc.gov/standards/alto/ns-v4#"', "")
    prefixed = alto(WORDS).replace("xmlns", "xmlns:a").replace("<", "<a:").replace("<a:/", "</a:").replace("<a:?", "<?")
    contents = [plain.encode(), prefixed.encode(), plain.replace("UTF-8", "utf-16").encode()]
    contents += [make(WORDS).replace("UTF-8", "ISO-8859-1").encode("latin-1") for make in (alto, hocr)]
    assert [runs(jaxlink.read(content)[0]) for content in contents] == [WORDS] * 5


@pytest.mark.parametrize("make", [alto, hocr])
def test_nothing_outside_the_file_is_read(tmp_path, make):
    (tmp_path / "secret").write_text("SECRET")
    (tmp_path / "outside.dtd").write_text('<!ENTITY e "SECRET">')
    body = make([("A@", BOX)]).partition("\n")[2].replace("@", "&e;")
    inner = f'[<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]'
    for declaration in (inner, f'SYSTEM "{(tmp_path / "outside.dtd").as_uri()}"'):
        try:
            found = str(runs(read(f"<!DOCTYPE root {declaration}>{body}")[0]))
        except JaxlinkError as error:
            found = str(error)
        assert "SECRET" not in found


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (span("A", box=(0, 0, "1e999", 1)), "line 1: bbox.*finite"),
        ("<span class='ocrx_word'>A</span>", "'A' has no bbox"),
        ("<b>" * 5000 + span("A"), "nested too deeply"),
        (alto([("A", (0, 0, 1e300, 1))]), "line 3: WIDTH"),
        (alto_of("<TextLine><String CONTENT='A'/></TextLine>"), "have a position"),
        ("<alto></alto>", "has no Page"),
        ("<html><body>An invoice</body></html>", "unknown kind of file"),
    ],
)
def test_bad_markup_is_named(content, cause):
    with pytest.raises(JaxlinkError, match=cause):
        read(content)


@pytest.mark.skipif(not shutil.which("tesseract"), reason="needs Tesseract")
def test_tesseracts_three_formats_give_the_same_page(tmp_path):
    picture((220, 90), rows()).rotate(-2, fillcolor="white").save(tmp_path / "page.png")
    command = ["tesseract", "page.png", "page", "--psm", "6", "tsv", "hocr", "alto"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    table, *others = (jaxlink.read(tmp_path / f"page.{suffix}")[0] for suffix in ("tsv", "hocr", "xml"))
    assert len(table.words) > 5 and table.angle == pytest.approx(2, abs=1)
    for form in others:
        assert (form.words, form.size, form.angle) == (table.words, table.size, table.angle)
        assert [w.confidence for w in form.words] == pytest.approx([w.confidence for w in table.words], abs=0.03)
