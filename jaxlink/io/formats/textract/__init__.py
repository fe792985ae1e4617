"""AWS Textract's responses: one, a job's, or those of several documents."""

from jaxlink.errors import JaxlinkError
from jaxlink.io.formats.services import has, member, spellings
from jaxlink.io.formats.textract import jobs, pages
from jaxlink.io.formats.textract.blocks import Response
from jaxlink.io.source import Pages, Source


def recognises(source: Source) -> bool:
    blocks = member(source.records[0], "blocks") if source.records else None
    return source.has("Blocks", *spellings("job_status")) or (isinstance(blocks, list) and any(map(_is_block, blocks)))


def _is_block(data: object) -> bool:
    return has(data, "block_type") and has(data, "id")


def read(source: Source) -> Pages:
    """The pages that are whole, numbered on through the file's documents, and an error for each part that is not."""
    offset = 0
    for job in jobs.split(map(Response.model_validate, source.records)):
        yield from _read_job(job, offset)
        offset += job.length


def _read_job(job: jobs.Job, offset: int) -> Pages:
    faults, warned = jobs.faults(job, offset), jobs.warnings(job)
    for page, blocks in sorted(job.pages.items()):
        if lack := jobs.lack(job, page):
            yield JaxlinkError(f"page {offset + page}: {lack}")
        elif page not in warned or any(block.text for block in blocks):
            yield pages.parse(blocks, offset + page)
    if faults:
        yield JaxlinkError(*faults)
    elif not job.pages:
        yield pages.parse([], offset + 1)
