"""The same work in other tools. `python peers.py NAME ARGUMENT...` prints its seconds as JSON.

Each peer is timed from inside, so unlike Phraseo's whole commands it pays for no start-up.
"""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

CONTENT = ("NOUN", "VERB", "ADJ", "ADV")
PEERS = {}


def peer(function):
    PEERS[function.__name__] = function
    return function


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def corpus_files(folder):
    return sorted(Path(folder).glob("*.conllu"))


@peer
def conllu_pairs(folder):
    import conllu

    def work():
        pairs = Counter()
        for file in corpus_files(folder):
            with file.open(encoding="utf-8") as stream:
                for sentence in conllu.parse_incr(stream):
                    lemmas = {word["id"]: word["lemma"] for word in sentence}
                    objects = (word for word in sentence if word["deprel"] in ("obj", "dobj"))
                    pairs.update((lemmas.get(word["head"]), word["lemma"]) for word in objects)

    return timed(work)


def treesearch_seconds(folder, query):
    import treesearch

    return timed(lambda: sum(1 for _ in treesearch.search(f"{folder}/*.conllu", query)))


@peer
def treesearch_query(folder):
    query = 'MATCH {{ V [lemma="{}"]; N [lemma="{}"]; V -[dobj]-> N; }}'
    pairs = [("take", "place"), ("spill", "bean"), ("make", "decision")]
    return statistics.median(treesearch_seconds(folder, query.format(*pair)) for pair in pairs)


@peer
def treesearch_pairs(folder):
    import treesearch

    query = 'MATCH { V [upos="VERB"]; N []; V -[dobj]-> N; }'
    found = treesearch.search(f"{folder}/*.conllu", query)
    return timed(lambda: [(t.word(m["V"]).lemma, t.word(m["N"]).lemma) for t, m in found])


def nltk_wordnet(archive):
    import nltk
    from nltk.corpus.reader import WordNetCorpusReader
    from nltk.data import ZipFilePathPointer

    class Reader(WordNetCorpusReader):
        def map_wn(self, version="wordnet"):
            return None

    nltk.data.path.append(str(Path(archive).resolve().parent))
    return Reader(ZipFilePathPointer(str(Path(archive).resolve()), "wordnet/"), None)


@peer
def nltk_first(archive):
    return timed(lambda: nltk_wordnet(archive).synsets("bean"))


@peer
def nltk_walk(archive):
    return timed(lambda: sum(len(each.lemmas()) for each in nltk_wordnet(archive).all_synsets()))


@peer
def gensim_word2vec(folder):
    from gensim.models import Word2Vec

    sentences = [[]]
    for file in corpus_files(folder):
        with file.open(encoding="utf-8") as stream:
            for cells in (line.split("\t") for line in stream):
                if cells == ["\n"]:
                    sentences.append([])
                elif len(cells) == 10 and cells[3] in CONTENT:
                    sentences[-1].append(cells[2].lower())
    return timed(lambda: Word2Vec(sentences, workers=2))


@peer
def gensim_vectors(file, words):
    """The seconds to load, and for the neighbours of the words."""
    from gensim.models import KeyedVectors

    loaded = []
    loading = timed(lambda: loaded.append(KeyedVectors.load_word2vec_format(file)))
    return loading, timed(lambda: [loaded[0].most_similar(word) for word in words.split()])


@peer
def rdflib_turtle(ntriples):
    """Building a graph from ready terms and writing it, scaled up from the first 100,000."""
    import rdflib

    lines = Path(ntriples).read_text("utf-8").splitlines()
    sample = "\n".join(lines[:100_000])
    triples = list(rdflib.Graph().parse(data=sample, format="nt"))

    def work():
        graph = rdflib.Graph()
        for triple in triples:
            graph.add(triple)
        graph.serialize(format="turtle")

    return timed(work) * len(lines) / len(triples)


if __name__ == "__main__":
    print(json.dumps(PEERS[sys.argv[1]](*sys.argv[2:])))
