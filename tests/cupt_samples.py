"""Small .cupt files, from words written as `form/lemma/UPOS/head/relation/codes`."""

import random

HEADING = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
ACTS = """decision choice promise remark offer claim threat speech comment guess visit attempt
    proposal request statement suggestion announcement apology confession""".split()  # noqa: SIM905
THINGS = "cake chair boat hat table shelf soup dress basket candle kite rope".split()  # noqa: SIM905


def cupt(*sentences, heading=HEADING, columns=11):
    blocks = []
    for number, sentence in enumerate(sentences, 1):
        words = [[*word.split("/"), "*"] for word in sentence.split()]
        lines = [f"# source_sent_id = . . s{number}", f"# text = {' '.join(w[0] for w in words)}"]
        for index, (form, lemma, upos, head, relation, codes, *_) in enumerate(words, 1):
            plural = "Number=Plur" if upos == "NOUN" and form == f"{lemma}s" else "_"
            cells = [str(index), form, lemma, upos, "_", plural, head, relation, "_", "_", codes]
            lines.append("\t".join(cells[:columns]))
        blocks.append("\n".join(lines) + "\n\n")
    return (heading if columns == 11 else "") + "".join(blocks)


def clause(verb, noun, category=None, article="a"):
    first, second = (f"1:{category}", "1") if category else ("*", "*")
    return (
        f"They/they/PRON/2/nsubj {verb}/{verb}/VERB/0/root/{first} "
        f"{article}/{article}/DET/4/det {noun}/{noun}/NOUN/2/obj/{second}"
    )


def light_verb_text(held_out=()):
    """Sentences in which *make* and *give* with an act are expressions, and nothing else is."""
    acts = [noun for noun in ACTS if noun not in held_out]
    sentences = [clause("make", noun, "LVC.full") for noun in acts] * 3
    sentences += [clause("give", noun, "LVC.cause") for noun in acts[::2]]
    sentences += [clause("make", noun) for noun in THINGS[:2]] * 3
    sentences += [clause(verb, noun) for verb in ("see", "want") for noun in (*acts, *THINGS)]
    random.Random(0).shuffle(sentences)
    return cupt(*sentences)


def codes(text):
    """The last column of each sentence."""
    return [
        " ".join(line.rpartition("\t")[2] for line in block.split("\n") if line[:1].isdigit())
        for block in text.strip("\n").split("\n\n")
    ]
