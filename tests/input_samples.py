"""One small, sound, model-written file for each format that `import` reads."""

import json
import struct

from openpyxl import Workbook
from treebank import active, conllu
from wordnet_samples import (
    ITALIAN_TAB,
    VERBNET_CLASS,
    lmf,
    lmf_synset,
    lmf_word,
    write_multiwordnet,
    write_princeton,
)

ONTOLEX = "http://www.w3.org/ns/lemon/ontolex#"
TREES = conllu([active("spill", "bean", plural=True), active("cook", "pea")])
TEXTS = {
    "trees.conllu": TREES,
    "words.vert": '<doc id="a">\n<s>\nThey\tPP\tthey\nspill\tVVP\tspill\nbeans\tNNS\tbean\n</s>\n',
    "pairs.tsv": "verb\tnoun\tcount\ntake\twalk\t12\nspill\tbean\t7\n",
    "italian.tab": ITALIAN_TAB,
    "german.xml": lmf(lmf_word("go on", 1) + lmf_synset(1, "i1", 2) + lmf_synset(2)),
    "classes/going.xml": VERBNET_CLASS,
    "words.vec": "2 3\nwalk 0.1 0.2 0.3\nstroll 0.1 0.3 0.2\n",
    "near.csv": "word,neighbour,similarity,upos\nwalk,stroll,0.8,NOUN\nwalk,hike,0.7,NOUN\n",
    "idioms.csv": 'expression,definition,category\nspill the beans,"To tell, unasked.",VID\n',
    "dump.jsonl": json.dumps(
        {"word": "give up", "pos": "verb", "lang_code": "en", "senses": [{"glosses": ["To stop."]}]}
    ),
    "entry.ttl": f"@prefix o: <{ONTOLEX}> .\n<urn:x:a> a o:MultiwordExpression ;\n"
    ' o:canonicalForm [ o:writtenRep "give up"@en ] .\n',
    "labels.tsv": "expression\tsentence_id\tlabel\nspill the beans\ts1\tidiomatic\n",
}
READERS = {
    "corpus": ("trees.conllu", "words.vert"),
    "counts": ("pairs.tsv",),
    "wordnet": ("princeton/data.verb", "italian.tab", "german.xml"),
    "multiwordnet": ("dumps/italian_synset.sql",),
    "verbnet": ("classes/going.xml",),
    "vectors": ("words.vec", "words.bin"),
    "neighbours": ("near.csv",),
    "entries": ("idioms.csv", "dump.jsonl", "idioms.xlsx"),
    "rdf": ("entry.ttl",),
    "annotations": ("labels.tsv",),
}


def write_samples(folder):
    (folder / "classes").mkdir(parents=True)
    for name, text in TEXTS.items():
        (folder / name).write_text(text, "utf-8")
    write_princeton(folder / "princeton")
    write_multiwordnet(folder / "dumps")
    rows = [word + struct.pack("<3f", 0.1, 0.2, len(word)) for word in (b"walk ", b"stroll ")]
    (folder / "words.bin").write_bytes(b"2 3\n" + b"\n".join(rows))
    book = Workbook()
    book.active.append(["expression", "definition"])
    book.active.append(["give up", "To stop."])
    book.save(folder / "idioms.xlsx")
    return folder


def imported(lexicon, kind, path):
    options = {"language": "it"} if kind == "multiwordnet" else {}
    return getattr(lexicon, f"import_{kind}")(path, **options)
