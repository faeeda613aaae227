"""Formats that would pass for a list or for plain text, and where each belongs."""

from pathlib import Path

from phraseo.errors import InputError
from phraseo.files import suffix

_OTHER_KINDS = {
    ".conllu .conllup .conll .cupt .vert .vrt": "a parsed corpus. Use 'phraseo import corpus'",
    ".ttl .nt .nq .trig .jsonld .rdf .owl": "RDF. Use 'phraseo import rdf'",
    ".vec": "a file of word vectors. Use 'phraseo import vectors'",
    ".sql": "an SQL dump. For MultiWordNet, use 'phraseo import multiwordnet'",
    ".xml": "XML. For WN-LMF, use 'phraseo import wordnet'; save anything else as text or CSV",
    ".xls .ods .numbers": "a spreadsheet in another format. Save it as .xlsx or CSV",
    ".doc .docx .odt .rtf .pdf .html .htm": "a formatted document. Save it as plain text",
    ".zip .tar .tgz .7z .rar": "an archive. Unpack it, and name its files",
}
_ADVICE = {ending: advice for endings, advice in _OTHER_KINDS.items() for ending in endings.split()}


def refuse_other_kind(file: Path) -> None:
    if advice := _ADVICE.get(suffix(file)):
        raise InputError.at(file, None, f"by its name this is {advice}.")
