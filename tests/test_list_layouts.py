"""Lists as people keep them. All samples are model-written."""

import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from phraseo.errors import InputError

BARE = {"find out": [], "give up": []}
GLOSSED = {"find out": ["to learn"], "give up": ["to stop"]}
PAIRS = [["give up", "to stop"], ["find out", "to learn"]]
SPLIT = "KIND,BASE WORD,COLLOCATE\nLEX FUNC,walk,take\nLEX FUNC,decision,make\n"


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        path = tmp_path / name
        if isinstance(content, str):
            path.write_text(content, "utf-8")
            return path
        book = Workbook()
        book.remove(book.active)
        for title, rows in content.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title == "Old" else "visible"
            for row in rows:
                sheet.append(row)
        book.save(path)
        return path

    return written


def contents(lexicon):
    return {entry.form: [s.definition for s in entry.senses] for entry in lexicon.entries()}


@pytest.mark.parametrize(
    "text",
    [
        "1. give up\n2) find out\n",
        "1.\tgive up\n2.\tfind out\n",
        "Week one\n1 give up\n2 find out\n",
        "• give up\n- [x] find out\n",
        "(a) give up\n(b) “find out”\n",
        "My favourites\n=====\n\ngive up\nfind out\n",
        "Common Phrasal Verbs\nF\nfind out\nG\ngive up\n\nSource: a book\nhttps://example.org/a\n",
        "Here are some of the things that we did in class.\ngive up\nfind out\n",
        "```text\n1.\xa0<b>give up</b>&nbsp;\n2.\xa0\x1b[32mfind out\x1b[0m\n```\n",
    ],
)
def test_numbers_bullets_and_titles_are_no_words(lexicon, write, text):
    lexicon.import_entries(write("a.txt", text))
    assert contents(lexicon) == BARE


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "give up - to stop\nfind out: to learn\n"),
        ("a.txt", "**give up**—to stop\nfind out → to learn\n"),
        ("a.txt", "give up; to stop\nfind out; to learn\n"),
        ("a.txt", "give up    to stop\nfind out   to learn\n"),
        ("a.txt", "give up (to stop)\nfind out (to learn)\n"),
        ("a.txt", "To know\n1.\tgive up\t\tto stop\n2.\tfind out\tto learn\n"),
        ("a.txt", "1. give up\nMeaning: to stop\n\n2. find out\nMeaning: to learn\n"),
        (
            "a.md",
            "| Idiom | Meaning |\n|--|--|\n| give up | to stop |\n| find out | to learn |",
        ),
        ("a.csv", "No,Phrasal Verb,Meaning\n1,give up,to stop\n2,find out,to learn\nTotal,2,\n"),
        ("a.csv", "Idioms;\nZnaczenie;Frazeologizm\nto stop;give up\nto learn;find out\n"),
        ("a.csv", "Nahau,Maana\ngive up,to stop\nfind out,to learn\n"),
        (
            "a.csv",
            "Level,English idiom,Meaning (plain)\nlow,give up,to stop\nlow,find out,to learn\n",
        ),
        ("a.csv", "headword,phrase,gloss\ngive,give up,to stop\nfind,find out,to learn\n"),
        ("a.csv", "Idiom,Meaning\nEffort,\ngive up,to stop\nIdiom,Meaning\nfind out,to learn\n"),
        ("a.tsv", "give up,to stop\nfind out,to learn\n"),
        ("a.json", json.dumps([{"idiom": a, "meaning": b} for a, b in PAIRS], indent=1)),
        ("a.json", json.dumps(dict(PAIRS))),
        (
            "a.json",
            json.dumps({"by": "me", "data": [{"term": a, "meanings": [b]} for a, b in PAIRS]}),
        ),
        ("a.jsonl", "\n".join(json.dumps({"mwe": a, "senses": [{"gloss": b}]}) for a, b in PAIRS)),
    ],
)
def test_expressions_and_their_glosses(lexicon, write, name, text):
    lexicon.import_entries(write(name, text))
    assert contents(lexicon) == GLOSSED


def test_what_belongs_to_an_expression_stays(lexicon, write):
    forms = ["Achilles heel", "9 to 5", "look out (for someone)", "let the cat out (of the bag)"]
    forms += ["no pain, no gain", "1. Geige spielen", "ein- und ausgehen", "keep it between (us)"]
    lexicon.import_entries(write("a.txt", "\n".join(forms)))
    assert contents(lexicon) == {form: [] for form in forms}


def test_labels_in_brackets(lexicon, write):
    lexicon.import_entries(
        write("a.txt", "pull the plug (informal, US)\n[ugs.] give up: to stop\n")
    )
    senses = [(s.definition, s.labels) for entry in lexicon.entries() for s in entry.senses]
    assert senses == [("to stop", ("ugs.",)), ("", ("informal", "US"))]


def test_numbered_columns_give_a_sense_each(lexicon, write):
    lexicon.import_entries(write("a.csv", "Idiom,Meaning 1,Meaning 2,Example\ngive up,a,b,I do.\n"))
    assert contents(lexicon) == {"give up": ["a", "b"]}
    assert lexicon.entry("give up").examples[0].text == "I do."


@pytest.mark.parametrize(
    ("name", "text", "columns", "expected"),
    [
        ("a.csv", SPLIT, "expression=collocate+Base word", {"make decision": [], "take walk": []}),
        ("a.csv", SPLIT, "expression=3+2", {"make decision": [], "take walk": []}),
        ("a.csv", "give,up\nfind,out\n", "expression,expression", BARE),
        ("a.csv", "verb,particle\ngive,up\nfind,out\n", "expression=1+2", BARE),
        (
            "a.csv",
            "lemma,rest,meaning\ngive,up,to stop\nfind,out,to learn\n",
            "expression=1+2",
            GLOSSED,
        ),
        (
            "a.csv",
            "give up,I do.,to stop\nfind out,We do.,to learn\n",
            "expression,-,definition",
            GLOSSED,
        ),
        (
            "a.csv",
            "Idiom,Literal meaning,Real meaning\ngive up,a,b\n",
            "definition=3",
            {"give up": ["b"]},
        ),
        ("a.csv", "To stop.,give up\nTo learn.,find out\n", "expression=2", BARE),
        ("a.txt", "a, b\nc, d\ne, f\n", "expression=1", {"a, b": [], "c, d": [], "e, f": []}),
    ],
)
def test_a_doubtful_list_is_refused_and_the_advice_works(
    cli, lexicon, write, name, text, columns, expected
):
    path = write(name, text)
    refusal = cli("import", "entries", path, fails=True).err
    assert "--columns" in refusal and text.split(",")[0] in refusal
    assert lexicon.sources() == []
    cli("import", "entries", path, "--columns", columns)
    assert contents(lexicon) == expected


def test_glosses_on_lines_of_their_own_are_refused(lexicon, write):
    with pytest.raises(InputError, match="take turns"):
        lexicon.import_entries(write("a.txt", "give up\nto stop\nfind out\nto learn\n"))


def test_a_column_of_classes_is_not_taken_for_expressions(lexicon, write):
    rows = "".join(f"LEX FUNC {'AB'[n % 2]},word{'s' * n} here\n" for n in range(30))
    with pytest.raises(InputError, match=r"1 Kind \('LEX FUNC A', 'LEX FUNC B'\); 2 Meaning"):
        lexicon.import_entries(write("a.csv", f"Kind,Meaning\n{rows}"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "expression=NOUN"}, "no column 'NOUN'.*1 KIND"),
        ({"columns": {"expresion": "2"}}, "Did you mean 'expression'"),
        ({"sheet": "Data"}, "it has no sheets"),
    ],
)
def test_a_wrong_name_is_explained(lexicon, write, options, message):
    with pytest.raises(InputError, match=message):
        lexicon.import_entries(write("a.csv", SPLIT), **options)


def test_other_columns_of_the_same_file_are_a_new_version(lexicon, write):
    path = write("a.csv", "idiom,x y\ngive up,to stop\nfind out,to learn\n")
    assert "not read: x y" in lexicon.import_entries(path)[0].notes[0]
    lexicon.import_entries(path, columns={"definition": "x y"})
    assert contents(lexicon) == GLOSSED and len(lexicon.sources()) == 1


def test_every_sheet_is_accounted_for(cli, lexicon, write):
    book = {
        "Summary": [["Kind", "Count"], ["phrasal verbs", 2]],
        "F": [["Idiom", "Meaning"], PAIRS[1]],
        "G": [["Letter G"], [], ["Bedeutung", "Redewendung"], PAIRS[0][::-1]],
        "Old": [["Idiom"], ["act up"]],
        "Blank": [],
    }
    told = cli("import", "entries", write("a.xlsx", book)).err
    assert contents(lexicon) == GLOSSED
    for fate in (
        "'Summary' was not",
        "'F': 1 row was",
        "'G': 1 row was",
        "it is hidden",
        "'Blank' lists",
    ):
        assert fate in told


def test_sheets_in_doubt_are_named_and_become_a_source_each(cli, lexicon, write):
    path = write("a.xlsx", {"One": PAIRS[:1], "Two": PAIRS[1:], "About": [["Made by Ada"]]})
    refusal = cli("import", "entries", path, fails=True).err
    assert all(word in refusal for word in ("'One'", "'Two'", "'About'", "--sheet"))
    assert "--sheet" in cli("import", "entries", path, "--columns", "expression=1", fails=True).err
    cli("import", "entries", path, "--sheet", "one")
    cli("import", "entries", path, "--sheet", "2", "--replace")
    assert contents(lexicon) == GLOSSED
    assert [source.name for source in lexicon.sources()] == ["a-One", "a-Two"]


def test_a_legend_does_not_stand_in_for_a_large_sheet(lexicon, write):
    data = [["A", "B"], *(["take", f"thing{'s' * n}"] for n in range(30))]
    path = write("a.xlsx", {"Legend": [["Term", "Meaning"], ["lex func", "a kind"]], "Data": data})
    with pytest.raises(InputError, match=r"'Data' \(31 rows"):
        lexicon.import_entries(path)
    lexicon.import_entries(path, sheet="Data", columns="expression=A+B")
    assert lexicon.entry_count() == 30


def test_a_mistake_is_placed_in_its_sheet(lexicon, write):
    path = write(
        "a.xlsx", {"A": [["idiom"], ["give up"]], "B": [["idiom", "status"], ["go on", "x"]]}
    )
    with pytest.raises(InputError, match="sheet 'B', line 2: Unknown status"):
        lexicon.import_entries(path)


def test_counts_come_from_the_sheet_that_has_them(lexicon, write):
    counts = [["verb", "noun", "count"], ["take", "walk", "1e+05"], ["eat", "pea", "1,25E+03"]]
    lexicon.import_counts(write("a.xlsx", {"About": [["count", 2]], "Pairs": counts}))
    assert [each.frequency for each in lexicon.score(["take walk", "eat pea"])] == [100_000, 1250]
    with pytest.raises(InputError, match="'Raw', 'Kept'"):
        lexicon.import_counts(write("b.xlsx", {"Raw": counts, "Kept": counts}))
    for row, cause in (("take,walk,1.25e+01", "not a whole number"), ("take,#N/A,3", "the error")):
        with pytest.raises(InputError, match=cause):
            lexicon.import_counts(write("c.csv", f"verb,noun,count\n{row}\n"))


def test_score_reads_a_list_as_the_import_does(cli, write):
    path = write("a.txt", "My idioms\n1.\tgive up - to stop\n2.\tfind out\n")
    rows = cli("score", "--from", path, "--format", "json").json
    assert [row["expression"] for row in rows] == ["give up", "find out"]


def test_own_sense_keys_outlast_a_rewriting(lexicon, write):
    head = "id,sense id,expression,definition\n"
    first, second = "00000000-0000-4000-8000-000000000001", "b"
    lexicon.import_entries(
        write("a.csv", f"{head}7,{first},give up,Stop.\n7,{second},give up,Yield.\n")
    )
    stop, cede = (sense.id for sense in lexicon.entry("give up").senses)
    rows = f"7,{second},give up,Hand over.\n7,{first},give up,Quit trying.\n"
    rows += f"7,{first},give up,Despair.\n"
    lexicon.import_entries(write("a.csv", head + rows))
    senses = lexicon.entry("give up").senses
    assert [sense.definition for sense in senses] == ["Hand over.", "Quit trying.", "Despair."]
    assert [sense.id for sense in senses[:2]] == [cede, stop]


def test_a_gloss_that_names_an_entry_is_a_link(lexicon, write):
    lexicon.add("toe the line")
    text = """hit the hay - (dated) Synonym of hit the sack (“to go to bed”)
hit the sack - to retire
tow the line - Misspelling of toe the line.
no buts - Short for no ifs, ands or buts, mostly in speech.
no ifs, ands or buts
go west - Synonym of die.
"""
    (report,) = lexicon.import_entries(write("a.txt", text))
    links = {
        entry.form: (link.kind, link.variant_kind, lexicon.entry(link.target).form, link.note)
        for entry in lexicon.entries()
        for link in entry.links
    }
    assert links == {
        "hit the hay": ("synonym", None, "hit the sack", "dated"),
        "tow the line": ("variant", "error", "toe the line", ""),
        "no buts": ("variant", "truncation", "no ifs, ands or buts", "mostly in speech."),
    }
    found = contents(lexicon)
    assert (found["hit the hay"], found["tow the line"]) == (["to go to bed"], [])
    assert found["go west"] == ["Synonym of die."] and "go west" in report.notes[0]


words = st.text("abcdeéßжшñ", min_size=2, max_size=6)
phrases = st.lists(words, min_size=2, max_size=3).map(lambda each: " ".join(["qo", *each]))


@settings(suppress_health_check=list(HealthCheck), max_examples=25)
@given(
    entries=st.lists(
        st.tuples(phrases, phrases),
        min_size=1,
        max_size=5,
        unique_by=(lambda e: e[0], lambda e: e[1]),
    ),
    mark=st.sampled_from(["", "{}. ", "{}) ", "- ", "•", "{}.\t"]),
    gloss=st.sampled_from([" - ", ": ", "\t", " = ", " – ", ",", ";"]),
    title=st.sampled_from(["", "My idioms\n", "Modi di dire\n\n", "# mine\n"]),
)
def test_any_layout_gives_the_same_entries(make_lexicon, write, entries, mark, gloss, title):
    lexicon, text = make_lexicon(), io.StringIO()
    if gloss in ",;":
        csv.writer(text, delimiter=gloss).writerows((n, *each) for n, each in enumerate(entries, 1))
    else:
        text.writelines(f"{mark.format(n)}{a}{gloss}{b}\n" for n, (a, b) in enumerate(entries, 1))
    lexicon.import_entries(write("a.csv" if gloss in ",;" else "a.txt", title + text.getvalue()))
    assert contents(lexicon) == {form: [definition] for form, definition in entries}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "give up,to stop,idiom\nfind out,to learn,phrasal verb\n"),
        ("a.tsv", "give up\tto stop\tidioms\nfind out\tto learn\ttravel\n"),
        ("a.txt", "#html:true\ngive up\tto <b>stop</b>\tidioms\nfind out\tto learn\tidioms a1\n"),
    ],
)
@pytest.mark.parametrize("columns", ["expression=1,definition=2", "expression,definition,-"])
def test_a_tag_in_the_first_row_makes_no_header(lexicon, write, name, text, columns):
    with pytest.raises(InputError, match="not clear which column"):
        lexicon.import_entries(write(name, text))
    lexicon.import_entries(write(name, text), columns=columns)
    assert contents(lexicon) == GLOSSED


def test_lines_under_an_entry_are_parts_of_it(lexicon, write):
    text = (
        "Unit 4 – Verbs\n=====\n\n1) give up – to stop doing\n   something\n   e.g. I gave up.\n"
        "2) find out – to learn # ask Ada\n   She found out late.\nOrigin: old\nSee also: dig up\n"
    )
    lexicon.import_entries(write("a.txt", text))
    assert contents(lexicon) == {"find out": ["to learn"], "give up": ["to stop doing something"]}
    assert [(e.senses[0].examples[0].text, e.note) for e in lexicon.entries()] == [
        ("She found out late.", "ask Ada\nOrigin: old\nSee also: dig up"),
        ("I gave up.", ""),
    ]


def test_entries_may_be_indented_under_a_title(lexicon, write):
    lexicon.import_entries(write("a.txt", "Phrasal verbs: week 1\n  give up\n  find out\n"))
    assert contents(lexicon) == BARE


@pytest.mark.parametrize("columns", [None, "expression=1"])
def test_a_list_and_a_table_in_one_file_are_both_read(lexicon, write, columns):
    text = (
        "# Verbs\n- **give** up: to stop\n\n| Idiom | Meaning |\n|---|---|\n| act up | to fail |\n"
        "\n- find out: to learn\n"
    )
    lexicon.import_entries(write("a.md", text), columns=columns)
    assert contents(lexicon) == GLOSSED | {"act up": ["to fail"]}


@pytest.mark.parametrize(
    ("usage", "labels", "examples"),
    [
        ("informal, chiefly UK", ("informal", "chiefly UK"), []),
        ("Well, they give up too soon.", (), ["Well, they give up too soon."]),
        ("Said of people, mostly in speech.", (), []),
    ],
)
def test_sentences_are_no_usage_labels(lexicon, write, usage, labels, examples):
    text = f'Idiom,Meaning,Usage\ngive up,to stop,"{usage}"\n'
    (report,) = lexicon.import_entries(write("a.csv", text))
    (sense,) = lexicon.entry("give up").senses
    assert (sense.labels, [each.text for each in sense.examples]) == (labels, examples)
    assert any("not read: Usage" in note for note in report.notes) == (not labels and not examples)
