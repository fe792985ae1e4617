"""XML and HTML, parsed by libxml2 with no DTD, outside entity or network."""

from typing import Any

from jaxlink.errors import JaxlinkError
from jaxlink.io import confidence
from jaxlink.io.source import Source

Element = Any


def parse(source: Source, html: bool = False) -> Element:
    """The root. The text has been decoded already, so whatever encoding it declares no longer holds."""
    from lxml import etree

    settings = {"encoding": "utf-8", "no_network": True, "remove_comments": True, "remove_pis": True}
    parser = etree.HTMLParser(**settings) if html else etree.XMLParser(**settings, resolve_entities=False)
    try:
        root = etree.fromstring(source.text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise JaxlinkError(f"the XML is truncated or damaged ({error.msg})") from error
    # The HTML parser mends what it can, but stops at its limits on depth and size.
    if root is None or (html and parser.error_log.filter_from_fatals()):
        raise JaxlinkError("the HTML is damaged, or nested too deeply")
    return root


def calibration(source: Source) -> confidence.Curve:
    """The curve for the engine that a file names at its start."""
    return confidence.TESSERACT if "tesseract" in source.text[:4096].lower() else confidence.AS_GIVEN
