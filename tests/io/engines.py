"""Words on a page of 200 x 100, as each OCR engine writes them."""

import json
import re
from xml.sax.saxutils import escape, quoteattr

import jaxlink

SIZE = (200, 100)
WORDS = [
    ("Größe:", (10, 20, 60, 32)),
    ('3/4"', (80, 20, 110, 32)),
    ("NA", (10, 50, 30, 62)),
    ('"007"', (80, 50, 110, 62)),
]


def read(content):
    return jaxlink.read((content if isinstance(content, str) else json.dumps(content)).encode())


def runs(form):
    return [(word.text, word.box) for word in form.given("words").words]


def quad(box, start=0):
    left, top, right, bottom = box
    points = [[left, top], [right, top], [right, bottom], [left, bottom]]
    return points[start:] + points[:start]


def flat(box):
    return [number for point in quad(box) for number in point]


def respelled(data, spell):
    if isinstance(data, dict):
        return {spell(key): respelled(value, spell) for key, value in data.items()}
    return [respelled(item, spell) for item in data] if isinstance(data, list) else data


def snake(data):
    return respelled(data, lambda key: "type_" if key == "type" else re.sub("[A-Z]", lambda m: "_" + m[0].lower(), key))


def camel(data):
    return respelled(data, lambda key: key[0].lower() + key[1:])


def pascal(data):
    return respelled(data, lambda key: key[0].upper() + key[1:])


def azure(words, **more):
    listed = [
        {"content": text, "polygon": flat(box), "confidence": 0.9, "span": {"offset": 10 * n, "length": len(text)}}
        for n, (text, box) in enumerate(words)
    ]
    page = {"pageNumber": 1, "angle": 0, "width": 200, "height": 100, "unit": "pixel", "words": listed}
    return {"apiVersion": "2024-11-30", "pages": [page], "documents": []} | more


def azure_2(words):
    lines = [{"text": text, "boundingBox": flat(box)} for text, box in words]
    page = {"page": 1, "angle": 0, "width": 200, "height": 100, "lines": [line | {"words": [line]} for line in lines]}
    return {"version": "2.1.0", "readResults": [page]}


def poly(box, shares=False):
    """Without what is zero."""
    points = [(x / 200, y / 100) if shares else (x, y) for x, y in quad(box)]
    listed = [{axis: value for axis, value in zip("xy", point, strict=True) if value} for point in points]
    return {"normalizedVertices" if shares else "vertices": listed}


def layout(box, start=0, end=0):
    segment = {name: str(index) for name, index in (("startIndex", start), ("endIndex", end)) if index}
    return {"textAnchor": {"textSegments": [segment]}, "boundingPoly": poly(box, shares=True), "confidence": 0.9}


def document_ai(words, space=" ", offset=0, **more):
    text, tokens = "", []
    for word, box in words:
        tokens.append({"layout": layout(box, offset + len(text), offset + len(text + word + space))})
        text += word + space
    page = {"pageNumber": 1, "dimension": {"width": 200, "height": 100}, "tokens": tokens} | more
    return {"text": text, "pages": [page], "entities": []}


def vision(words, breaks=None, shares=False):
    listed = [
        {
            "boundingBox": poly(box, shares),
            "confidence": 0.9,
            "symbols": [
                {"text": text[:-1]},
                {"text": text[-1], "property": kind and {"detectedBreak": {"type": kind}}},
            ],
        }
        for (text, box), kind in zip(words, breaks or ["SPACE"] * len(words), strict=True)
    ]
    page = {"width": 200, "height": 100, "blocks": [{"paragraphs": [{"words": listed}]}]}
    return {"fullTextAnnotation": {"pages": [page], "text": " ".join(text for text, _ in words)}}


def place(box, page=1, span=(0, 0)):
    bbox = {"l": box[0], "t": 100 - box[1], "r": box[2], "b": 100 - box[3], "coord_origin": "BOTTOMLEFT"}
    return {"page_no": page, "bbox": bbox, "charspan": span}


def docling(words, label="text", **more):
    texts = [{"label": label, "text": text, "orig": text, "prov": [place(box)]} for text, box in words]
    texts = [item | {"self_ref": f"#/texts/{n}"} for n, item in enumerate(texts)]
    pages = {str(page): {"size": {"width": 200, "height": 100}, "image": None} for page in more.pop("pages", [1])}
    return {"schema_name": "DoclingDocument", "texts": texts, "pages": pages} | more


def detection(text, box):
    left, top, right, bottom = box
    bounds = {"Left": left / 200, "Top": top / 100, "Width": (right - left) / 200, "Height": (bottom - top) / 100}
    return {"Text": text, "Confidence": 90, "Geometry": {"BoundingBox": bounds}}


def blocks(words):
    return [{"BlockType": "WORD", "Id": str(word)} | detection(*word) for word in words]


def hocr_page(body):
    return f"<div class='ocr_page' title='image \"a;b.png\"; bbox 0 0 200 100; scan_res 144 144'>\n{body}\n</div>\n"


def hocr(words):
    spans = (
        f"<span class='ocrx_word' title='bbox {' '.join(map(str, b))}; x_wconf 90'>{escape(t)}</span>" for t, b in words
    )
    page = hocr_page("\n".join(f"<span class='ocr_line'>{span}</span>" for span in spans))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>\n{page}</body></html>'  # noqa: E501


def position(box):
    return f'HPOS="{box[0]}" VPOS="{box[1]}" WIDTH="{box[2] - box[0]}" HEIGHT="{box[3] - box[1]}"'


def alto_of(blocks, head=""):
    page = f'<Page WIDTH="200" HEIGHT="100" PHYSICAL_IMG_NR="0"><PrintSpace>{blocks}</PrintSpace></Page>'
    return f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">{head}\n<Layout>{page}</Layout></alto>'


def alto(words):
    lines = (f'<TextLine><String {position(box)} WC="0.9" CONTENT={quoteattr(t)}/></TextLine>\n' for t, box in words)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + alto_of(f"<TextBlock>{''.join(lines)}</TextBlock>")


def paddle_3(words):
    return {"rec_texts": [text for text, _ in words], "rec_polys": [quad(box) for _, box in words]}


def files(words):
    """Each format, and the other shapes in which it is saved."""
    points = azure(words)
    for word in points["pages"][0]["words"]:
        word["polygon"] = [{"x": x, "y": y} for x, y in zip(word["polygon"][::2], word["polygon"][1::2], strict=True)]
    annotations = [
        {"description": t, "boundingPoly": poly(b)} for t, b in [(" ".join(dict(words)), (0, 0, 9, 9)), *words]
    ]
    easy = [{"boxes": quad(box), "text": text, "confident": 0.9} for text, box in words]
    structure = {"page_index": None, "parsing_res_list": [], "overall_ocr_res": paddle_3([*words, ("", (0, 0, 1, 1))])}
    return {
        "azure": {"status": "succeeded", "createdDateTime": "", "analyzeResult": azure(words)},
        "azure, bare": azure(words),
        "azure, Python": snake(points | {"keyValuePairs": None, "styles": None}),
        "azure, .NET": json.loads(json.dumps(pascal(points)).replace('"Offset"', '"Index"')),
        "azure 2": {"analyzeResult": azure_2(words)},
        "document ai": document_ai(words),
        "document ai, response": [{"document": document_ai(words)}, None, None],
        "document ai, Python": snake({"document": document_ai(words) | {"error": {"code": 0, "message": ""}}}),
        "document ai, shard": document_ai(words) | {"shardInfo": {"textOffset": "7"}},
        "document ai, shard with the document's indices": document_ai(words, offset=70)
        | {"shardInfo": {"textOffset": 70}},
        "document ai, encoded twice": json.dumps(json.dumps(document_ai(words), indent=2)),
        "vision": {"responses": [vision(words)]},
        "vision, file": {"responses": [{"responses": [vision(words, shares=True)], "totalPages": 1}]},
        "vision, Python": snake(vision(words, [1] * len(words))),
        "vision, full text": vision(words)["fullTextAnnotation"],
        "vision, plain": {"textAnnotations": annotations},
        "vision, plain list": annotations,
        "vision, plain words": annotations[1:],
        "docling": docling(words),
        "docling, served": {"document": {"json_content": docling(words)}, "status": "success"},
        "hocr": hocr(words),
        "hocr, docTR": hocr(words).replace("144'>", "144'/><div class='ocr_carea'>"),
        "alto": alto(words),
        "easyocr": [[quad(box), text, 0.9] for text, box in words],
        "easyocr, batch": [[[quad(box), text, 0.9] for text, box in words]],
        "easyocr, paragraphs": [[quad(box), text] for text, box in words],
        "easyocr, dict": easy,
        "easyocr, json": list(map(json.dumps, easy)),
        "easyocr, command": "".join(json.dumps(line) + "\n" for line in easy),
        "paddle 2": [[[quad(box), [text, 0.9]] for text, box in words]],
        "paddle 2.5": [[quad(box), [text, 0.9]] for text, box in words],
        "paddle 2, with words": [[[quad(box), [text, 0.9, [9, [], [], []]]] for text, box in words]],
        "pp-structure": {"res": structure},
        "pp-structure, served": {"errorCode": 0, "result": {"layoutParsingResults": [{"prunedResult": structure}]}},
        "textract": {"Blocks": blocks(words)},
        "textract, Java": camel({"Blocks": blocks(words)}),
        "textract, Ruby": snake(camel({"Blocks": blocks(words)})),
        "textract, lines": {"Blocks": [block | {"BlockType": "LINE"} for block in blocks(words)]},
        "textract, merged": {"ExpenseDocuments": [], "Blocks": blocks(words)},
        "textract expense, Java": camel({"ExpenseDocuments": [{"Blocks": blocks(words)}]}),
        "textract expense": {"ExpenseDocuments": [{"SummaryFields": [], "Blocks": blocks(words)}]},
    }
