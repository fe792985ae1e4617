"""AnalyzeExpense's responses. A field with a printed label is a pair, and so is an item's cell with its header."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from jaxlink.document import geometry
from jaxlink.document.form import Form, Word, check_size
from jaxlink.errors import JaxlinkError
from jaxlink.io.formats import pairing, runs
from jaxlink.io.formats.schema import Count
from jaxlink.io.formats.services import Message, member, spellings
from jaxlink.io.formats.textract import jobs, pages
from jaxlink.io.formats.textract.blocks import Block, Response
from jaxlink.io.source import Pages, Source


class _Detection(Block):
    BlockType: str = "WORD"
    Id: str = ""


class _Field(Message):
    Type: _Detection | None = None
    LabelDetection: _Detection | None = None
    ValueDetection: _Detection | None = None
    PageNumber: Count | None = None

    def ends(self) -> list[_Detection | None]:
        """The label and the value, where they are printed."""
        ends = (self.LabelDetection, self.ValueDetection)
        return [end if end and end.Geometry and end.text.strip() else None for end in ends]


class _Item(Message):
    LineItemExpenseFields: list[_Field] | None = None


class _Group(Message):
    LineItems: list[_Item] | None = None


class _Document(Message):
    SummaryFields: list[_Field] | None = None
    LineItemGroups: list[_Group] | None = None
    Blocks: list[Block] | None = None

    def fields(self) -> Iterator[_Field]:
        """Without those that repeat an item's whole row."""
        yield from self.SummaryFields or ()
        for item in (item for group in self.LineItemGroups or () for item in group.LineItems or ()):
            yield from (f for f in item.LineItemExpenseFields or () if not (f.Type and f.Type.text == "EXPENSE_ROW"))


class _Response(Response):
    Blocks: list[Block] | None = []
    ExpenseDocuments: list[_Document] | None = None


def recognises(source: Source) -> bool:
    """Programs that merge responses of any kind leave an empty list of these beside the blocks."""
    if source.has(*spellings("expense_documents")):
        return bool(member(source.records[0], "expense_documents")) or not member(source.records[0], "blocks")
    return source.has(*spellings("summary_fields"))


def read(source: Source) -> Pages:
    """A job ends with a response that has no NextToken. Pages are numbered on through the file's jobs."""
    records = [{"ExpenseDocuments": source.records}] if source.has(*spellings("summary_fields")) else source.records
    responses, offset = list[_Response](), 0
    for count, response in enumerate(map(_Response.model_validate, records), 1):
        responses.append(response)
        if not response.NextToken or count == len(records):
            forms, faults = _forms(responses), jobs.faults(jobs.Job(list(responses)), offset)
            yield from (replace(form, page=offset + form.page) for form in forms or [Form()] * (not faults))
            yield from map(JaxlinkError, faults)
            responses, offset = [], offset + max((form.page for form in forms), default=1)


def _forms(responses: list[_Response]) -> list[Form]:
    blocks, fields = defaultdict[int, dict[str, Block]](dict), defaultdict[int, list[_Field]](list)
    for document in (document for response in responses for document in response.ExpenseDocuments or ()):
        page = min((field.PageNumber or 1 for field in document.fields()), default=1) - 1
        for block in document.Blocks or ():
            page = block.Page or max(page + (block.BlockType == "PAGE"), 1)
            blocks[page][block.Id] = block
        for field in document.fields():
            fields[field.PageNumber or 1].append(field)
    return [_form(list(blocks[page].values()), fields[page], page) for page in sorted({*blocks, *fields})]


def _form(blocks: list[Block], fields: list[_Field], number: int) -> Form:
    """Older responses have no blocks, and then the fields' own texts are all that is known of the page."""
    detections = [end for field in fields for end in field.ends() if end]
    has_words = any(block.BlockType == "WORD" for block in blocks)
    lines = [end.model_copy(update={"Id": str(n)}) for n, end in enumerate(detections) if "\n" not in end.text]
    page = pages.parse(blocks if has_words else list[Block](lines), number)

    def part(end: _Detection | None) -> Word | None:
        return pages.word(end, page.size) if end and page.size else None

    if not has_words:
        whole = dict.fromkeys(_outermost(map(part, detections)).values())
        page = replace(page, words=tuple(line for own in whole for line in runs.stacked(own)))
    pairs = [(part(key), part(value)) for key, value in map(_Field.ends, fields) if key]
    keys, values = (_outermost(pair[side] for pair in pairs) for side in (0, 1))
    return pairing.paired(page, [(keys.get(key), values.get(value)) for key, value in pairs])


def _outermost(parts: Iterable[Word | None]) -> dict[Word | None, Word]:
    """Each text with the longest that repeats it, or with itself. An address is given whole, and again in its parts."""
    ordered = sorted(dict.fromkeys(filter(None, parts)), key=lambda part: -len(part.text))
    check_size(len(ordered))
    boxes, texts = geometry.as_array(part.box for part in ordered), ["".join(part.text.split()) for part in ordered]
    found: dict[Word | None, Word] = {}
    for index, part in enumerate(ordered):
        around = geometry.hold(boxes[:index], part.box).nonzero()[0]
        found[part] = next((found[ordered[other]] for other in around if texts[index] in texts[other]), part)
    return found
