"""GraphML, streamed, for Gephi, Cytoscape, yEd and NetworkX."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from phraseo.model.graph import Edge, Node

_NODE_KEYS = ("kind", "label", "language", "definition")
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def graphml(parts: Iterable[Node | Edge]) -> Iterator[str]:
    """The document's lines. Nodes and edges may come in any order."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for name, owner in (*((name, "node") for name in _NODE_KEYS), ("relation", "edge")):
        yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="string"/>\n'
    yield '<graph edgedefault="directed">\n'
    for part in parts:
        if isinstance(part, Node):
            data = "".join(_data(name, getattr(part, name)) for name in _NODE_KEYS)
            yield f'<node id="{xml_text(part.id)}">{data}</node>\n'
        else:
            ends = f'source="{xml_text(part.source)}" target="{xml_text(part.target)}"'
            yield f"<edge {ends}>{_data('relation', part.relation)}</edge>\n"
    yield "</graph>\n</graphml>\n"


def _data(name: str, value: str) -> str:
    return f'<data key="{name}">{xml_text(value)}</data>' if value else ""
