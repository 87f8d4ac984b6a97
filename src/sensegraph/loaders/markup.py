"""Parsing XML that is not trusted."""

from lxml import etree

from sensegraph._util.errors import SensegraphError


def parse_xml(data: bytes, name: str) -> etree._Element:
    """No DTD or entity is fetched, and libxml2 refuses elements nested over 256 deep."""
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise SensegraphError(
                f"{name}, line {error.lineno}: elements are nested over the limit of 256 deep."
            ) from None
        raise SensegraphError(f"{name} is not well-formed XML: {error.msg}") from None
    # Entities in attributes are expanded whatever the parser is told, so none may be declared.
    declared = root.getroottree().docinfo.internalDTD
    for entity in (*(declared.entities() if declared else ()), *root.iter(etree.Entity)):
        raise SensegraphError(
            f"{name} has the entity &{entity.name};, and entities are not expanded. "
            "Put its text in its place."
        )
    return root
