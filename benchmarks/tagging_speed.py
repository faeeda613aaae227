"""The time of `tag` beside that of `import corpus`, and spaCy's DependencyMatcher on a sample.

Run: python benchmarks/tagging_speed.py LEXICON FILE

The lexicon holds the entries to find, and FILE is a corpus in CoNLL-U. The matcher gets a pattern
for each entry's fixed words, with unlabelled edges, and sentences that are already parsed.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import conllu
import spacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc

from phraseo import Entry, Lexicon
from phraseo.files import open_text
from phraseo.model.shapes import is_fixed

SAMPLE_SENTENCES = 300


def timed(lexicon: Path, *arguments: str | Path) -> float:
    command, start = [sys.executable, "-m", "phraseo", "-L", lexicon], time.perf_counter()
    subprocess.run([*command, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def pattern(entry: Entry, index: int, above: str | None = None) -> list[dict[str, object]]:
    part, nodes = entry.components[index], []
    if is_fixed(part) or above is None:
        edge = {"LEFT_ID": above, "REL_OP": ">"} if above else {}
        above = str(index)
        nodes.append({"RIGHT_ID": above, "RIGHT_ATTRS": {"LEMMA": part.lemma}, **edge})
    return nodes + [
        node for each in entry.dependents(index) for node in pattern(entry, each, above)
    ]


def matcher_rate(entries: list[Entry], file: Path) -> float:
    """Words a second."""
    vocabulary, documents = spacy.blank("xx").vocab, []
    matcher = DependencyMatcher(vocabulary)
    for entry in entries:
        matcher.add(entry.id, [pattern(entry, entry.root or 0)])
    with open_text(file) as text:
        for sentence in islice(conllu.parse_incr(text), SAMPLE_SENTENCES):
            words = [word for word in sentence if isinstance(word["id"], int)]
            forms, lemmas, labels = (
                [w[name] for w in words] for name in ("form", "lemma", "deprel")
            )
            heads = [(word["head"] or word["id"]) - 1 for word in words]
            documents.append(Doc(vocabulary, forms, lemmas=lemmas, heads=heads, deps=labels))
    start = time.perf_counter()
    for document in documents:
        matcher(document)
    return sum(map(len, documents)) / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    with Lexicon(options.lexicon) as lexicon, tempfile.TemporaryDirectory() as folder:
        entries = [
            each for each in lexicon.entries(language=lexicon.language) if each.root is not None
        ]
        with Lexicon.create(folder, lexicon.language) as scratch:
            importing = timed(scratch.folder, "import", "corpus", options.file)
            words = scratch.sources("corpus")[0].sizes["words"]
    tagging = timed(options.lexicon, "tag", options.file)
    rate = matcher_rate(entries, options.file)
    print(f"import corpus: {importing:.1f} s for {words:,} words")
    print(f"tag: {tagging:.1f} s ({tagging / importing:.1f} times), {words / tagging:,.0f} words/s")
    print(f"DependencyMatcher, {len(entries):,} trees: {rate:,.0f} words/s")


if __name__ == "__main__":
    main()
