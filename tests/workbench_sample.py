"""A small model-written lexicon for the workbench's tests, and ways to read its pages."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager
from threading import Thread

import lxml.html
from treebank import active, everyday, passive, write

from phraseo import Lexicon
from phraseo.web.access import Access
from phraseo.web.server import Server

BEANS = "spill the beans"
HEBREW = "הוא גילה את הסוד בארוחת הערב."
HOSTILE = '<script>alert(1)</script> "quoted" & [red]'


def build(folder):
    near = folder / "near.tsv"
    near.write_text(
        "word\tneighbour\tsimilarity\tupos\n"
        "bean\tpea\t0.8\tNOUN\nbean\tonion\t0.6\tNOUN\nspill\tdrop\t0.7\tVERB\n",
        "utf-8",
    )
    right_to_left = "הוא//PRON/2/nsubj שבר//VERB/0/root שתיקה//NOUN/2/obj אתמול//ADV/2/advmod"
    sentences = [*everyday(), *[active("spill", "bean", plural=True, subject="We")] * 30]
    sentences += [passive("spill", "bean"), right_to_left]
    with Lexicon.create(folder / "lexicon", "en") as lexicon:
        lexicon.import_corpus(write(folder, sentences, "kitchen"))
        lexicon.import_neighbours(near)
        lexicon.add(BEANS, definition="To reveal a secret.", examples=[HEBREW], labels=["informal"])
        lexicon.edit(BEANS, definition="To confess.")
        lexicon.add("give up", definition=HOSTILE, note=HOSTILE, examples=[HOSTILE])
        lexicon.add("spill one's guts", links=[f"variant={BEANS}"])
        for verb in ("cook", "buy", "drop"):
            for noun in ("pea", "bean", "onion", "carrot"):
                lexicon.add(f"{verb} the {noun}", category="VID")
    return folder / "lexicon"


@contextmanager
def serving(lexicon, access=None):
    """The address of a server on loopback."""
    lexicon.prepare()
    server = Server(lexicon, access or Access(), 0)
    thread = Thread(target=server.run)
    thread.start()
    try:
        yield server.address.rstrip("/")
    finally:
        server.stop()
        thread.join()


@contextmanager
def served(folder, *options):
    """`phraseo serve`, typed in a folder. Gives its address and its process."""
    command = [sys.executable, "-m", "phraseo", "serve", "--port", "0", *options]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stderr.readline())[0], process
        finally:
            process.terminate()
            assert process.stderr.read() == ""


def sent(web, response, **fields):
    """Send the first form of a page."""
    form = lxml.html.fromstring(response.text).find(".//main//form")
    values = {field.name: [] for field in form.inputs if field.name}
    for name, value in form.form_values():
        values[name].append(value)
    return web.post(form.action, data=values | {n: str(v) for n, v in fields.items()})


def finished(web, response):
    """The page once the work that it shows has ended."""
    while "data-waiting" in response.text:
        time.sleep(0.1)
        response = web.get(response.url)
    return response


def parsed(response, status=200):
    assert response.status_code == status, response.text
    return lxml.html.fromstring(response.text)


def text_of(response, status=200):
    return " ".join(parsed(response, status).find(".//main").text_content().split())
