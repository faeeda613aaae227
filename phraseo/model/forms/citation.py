"""The citation form of an expression: its words in the order and spelling of a dictionary."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, permutations, product, takewhile

from phraseo.model.entry import Component, Entry
from phraseo.model.forms.inflection import agrees
from phraseo.model.forms.wording import clitic_stem, fitting_article
from phraseo.model.language import Language, Table, feature_values
from phraseo.model.text import key


def cited(
    parts: Sequence[Component], rules: Language, fused: Mapping[tuple[str, str], str] = {}
) -> Entry:
    """The entry for a tree whose words are in the order of a text.

    `fused` has the contractions that the text showed, for a language whose file lacks them.
    """
    order = _order(parts, rules)
    words = [
        replace(part, head=None if part.head is None else order.index(part.head))
        for part in map(parts.__getitem__, order)
    ]
    for at, (word, following) in enumerate(pairwise(words)):
        if word.slot == "self" and word.feature("Poss") and rules.genders:
            noun = feature_values(words[word.head or 0].features)
            words[at] = replace(word, form=_agreeing(word.form, noun, following.form, rules))
        elif word.feature("Definite") and word.head is not None and _varies(word, rules):
            wanted = feature_values(f"{word.features}|{words[word.head].features}")
            readings = rules.function_words.get(key(word.form), ())
            genders = {
                feature_values(r.features).get("Gender") for r in readings if r.upos == "DET"
            }
            if len(genders) == 1:  # the text's article is surer than the parser's guess
                wanted["Gender"] = genders.pop() or wanted.get("Gender", "Masc")
            words[at] = replace(
                word, form=fitting_article(wanted, following.form, rules) or word.form
            )
    words = _with_clitics(_with_elisions(words, rules), rules)
    for at in range(len(words) - 1):
        if whole := _as_one_word(words[at], words[at + 1], rules, fused):
            words[at : at + 2] = replace(words[at], form=whole), replace(words[at + 1], form="")
    text = re.sub("[’´]", "'", " ".join(word.form for word in words if word.form))
    text = text.replace(" - ", "-")
    return Entry(text if rules.genitive_endings else text.replace("' ", "'"), rules.code, (*words,))


def modern_spelling(form: str, lemma: str, rules: Language) -> str:
    """An old spelling gives way to the one that begins like the lemma: *Thränen*, *Tränen*."""
    spellings = [key(form)]
    for old, new in rules.old_spellings.items():
        spellings += [re.sub(old, new, each) for each in spellings]
    best = max(spellings, key=lambda each: sum(takewhile(bool, map(str.__eq__, each, lemma))))
    return form if best.startswith(spellings[0]) else best.capitalize() if form.istitle() else best


def possessor(kind: str, noun: int | None, rules: Language) -> Component:
    """The slot of *one's* or *someone's*."""
    name = slot_word(rules.possessive_slots, kind)
    return Component(name, "", "PRON", noun, "nmod:poss", "Poss=Yes", slot=kind)


def _varies(article: Component, rules: Language) -> bool:
    """The *de* of *pas de mine* is tagged as an article, and stays as it is."""
    return bool(rules.article_before) and key(article.form) in rules.articles


def _agreeing(form: str, features: Mapping[str, str], following: str, rules: Language) -> str:
    """The word for *one's* that agrees as this possessive does, or else ends like it."""
    names = sorted(rules.possessive_slots.get("self", ()), key=lambda name: (len(name), name))
    own = next((r for r in rules.function_words.get(form, ()) if "Poss" in r.features), None)
    wanted = {**features, **feature_values(own.features if own else "")}

    def fit(name: str) -> tuple[bool, bool, bool, bool, int]:
        reading = rules.function_words[name][0]
        ending = name.removeprefix(reading.lemma)
        ends_alike = form.endswith(ending) and not (own and own.lemma == form)
        agreeing = agrees(feature_values(reading.features), wanted)
        pattern = "" if own and "Gender" in own.features else rules.article_before.get(name, "")
        sounds_right = bool(re.match(pattern, key(following)))
        same_number = reading.features.count("Plur") == (wanted.get("Number") == "Plur")
        return sounds_right, name == form, agreeing, same_number, len(ending) * ends_alike

    return max(names, key=fit, default=form)


def slot_word(names: Table, kind: str, but: Collection[str] = ()) -> str:
    """A language's usual word for a slot: *oneself*, and *someone* rather than *sb*."""
    words = sorted(word.replace("_", " ") for word in names.get(kind, ()) if "." not in word)
    words = [word for word in words if word not in but]
    if kind == "self":
        return words[0] if words else ""
    return max(words, key=lambda word: (len(word) > 6, len(word) > 4, word), default="")


def _order(parts: Sequence[Component], rules: Language) -> list[int]:
    """The verb comes first or last. A clause and a phrase with no verb keep their order."""
    places = list(range(len(parts)))
    root = next(at for at in places if parts[at].relation == "root")
    others = [at for at in places if at != root]
    if parts[root].upos != "VERB" or any(parts[at].relation == "nsubj" for at in others):
        return places
    if rules.verb_last:  # a pronoun opens the phrase
        pronouns = [at for at in others if parts[at].upos == "PRON" and parts[at].head == root]
        pronouns = [at for at in pronouns if not any(part.head == at for part in parts)]
        pronouns.sort(key=lambda at: (parts[at].slot != "self", not parts[at].slot))
        rest = [at for at in others if at not in pronouns]
        if rest and parts[rest[-1]].feature("Polarity") == "Neg":  # it precedes a preposition
            cases = (n for n, at in enumerate(rest) if parts[at].relation == "case")
            rest.insert(next(cases, len(rest)), rest.pop())
        return [*pronouns, *rest, root]
    if rules.clitics:
        clitics = [at for at in others if _is_clitic(parts[at], root, rules)]
        clitics.sort(key=lambda at: (parts[at].slot != "self", parts[at].relation == "obj"))
        negation = [at for at in others if parts[at].feature("Polarity") == "Neg"]
        rest = [at for at in others if at not in (*clitics, *negation)]
        return [*negation, *([root, *clitics] if rules.clitic_hosts else [*clitics, root]), *rest]
    if rules.name:
        before = [
            at
            for at in range(root)
            if parts[at].lemma in rules.negative_words and parts[at].upos != "ADP"
        ]
    elif any(parts[at].relation == "obj" and parts[at].upos != "PRON" for at in others):
        first = next(at for at in places if parts[at].upos not in ("PRON", "PART", "ADV"))
        before = others[:first]
    else:
        return places
    return [*before, root, *(at for at in others if at not in before)]


def _is_clitic(part: Component, verb: int, rules: Language) -> bool:
    listed = part.slot == "self" or part.lemma in rules.clitics
    return listed and part.upos == "PRON" and part.head == verb and part.relation != "obl"


def _with_elisions(words: list[Component], rules: Language) -> list[Component]:
    """*Se* becomes *s'* before a vowel. An elided word with no word after it is written whole."""
    spelled = []
    for word, following in zip(words, [*(each.form for each in words[1:]), ""], strict=True):
        form = key(word.form)
        if not following and word.upos == "ADP" and form in rules.function_words:
            form = word.lemma
        elif word.upos != "DET" and rules.elisions:
            whole = next((a for a, b in rules.elisions.items() if b == form), form)
            before_vowel = re.match(rules.elided_before, key(following))
            is_attested = word.upos == "ADP" and key(following).startswith("h")
            form = (
                form if is_attested else rules.elisions.get(whole, whole) if before_vowel else whole
            )
        spelled.append(word if form == key(word.form) else replace(word, form=form))
    return spelled


def _with_clitics(words: list[Component], rules: Language) -> list[Component]:
    """*Andarsene* for `andare`, `si` and `ne`."""
    verb = next(at for at, word in enumerate(words) if word.relation == "root")
    if not (rules.clitic_hosts and words[verb].upos == "VERB"):
        return words
    clitics = [*takewhile(lambda word: _is_clitic(word, verb, rules), words[verb + 1 :])]
    while clitics:
        forms = [
            [key(each.form), *rules.forms_of.get(each.lemma or each.form, ())] for each in clitics
        ]
        groups = (" ".join(group) for order in permutations(forms) for group in product(*order))
        if group := next(filter(rules.clitics.__contains__, groups), None):
            host = clitic_stem(words[verb].form, rules) + group.replace(" ", "")
            whole = [replace(words[verb], form=host), *(replace(each, form="") for each in clitics)]
            return [*words[:verb], *whole, *words[verb + len(whole) :]]
        clitics.pop()
    return words


def _as_one_word(
    host: Component, following: Component, rules: Language, fused: Mapping[tuple[str, str], str]
) -> str | None:
    """*alla* for `a` and `la`."""
    if not (host.form and following.form):
        return None
    apart = key(f"{host.form} {following.form}")
    listed = (short for short, long in rules.contractions.items() if long == apart)
    known = next(listed, None) if host.upos == "ADP" else None
    return known or fused.get((host.form, following.form))
