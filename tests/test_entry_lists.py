import gzip
import json
import re

import pytest

from phraseo.errors import ConflictError, InputError

IDIOMS = """expression,definition,source
spill the beans,To tell a secret.,page 1
give up,To stop.,page 2
give up,To surrender.,page 2
kick the bucket,To die.,page 3
"""


@pytest.fixture
def write(tmp_path):
    def written(text, name="idioms.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return written


def contents(lexicon):
    return {entry.form: [s.definition for s in entry.senses] for entry in lexicon.entries()}


def test_a_row_for_each_sense(cli, lexicon, write):
    assert (
        "3 new entries, 4 senses" in cli("import", "entries", write(IDIOMS), "--licence", "CC0").err
    )
    entry = lexicon.entry("give up")
    assert [(s.source, s.citation, s.licence) for s in entry.senses] == [
        ("idioms", "page 2", "CC0")
    ] * 2
    assert entry.sources == ("idioms",)
    assert "Nothing changed" in cli("import", "entries", write(IDIOMS)).err


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# my list\nspill_the_beans\r\n\ngive up\ngive up"),
        ("a.tsv", "spill the beans\t12\ngive up\t7\n"),
        ("a.tsv", "expression\tlabel\nspill the beans\tidiom\ngive up\tliteral\n"),
        ("a.csv", "\ufeffMy idioms;\n\nIdiom;Category\nspill the beans;food\n;\ngive up;\n"),
    ],
)
def test_lists_as_people_save_them(lexicon, write, name, text):
    lexicon.import_entries(write(text, name))
    assert contents(lexicon) == {"give up": [], "spill the beans": []}


def test_windows_text_needs_its_encoding_named(cli, lexicon, write):
    path = write('expression\tdefinition\npull one’s weight\t"do a\nshare"\n', "a.tsv", "cp1252")
    assert "--encoding" in cli("import", "entries", path, fails=True).err
    cli("import", "entries", path, "--encoding", "cp1252")
    assert contents(lexicon) == {"pull one’s weight": ["do a\nshare"]}


def test_what_is_no_predicate_is_kept_and_reported(cli, lexicon, write):
    assert (
        "Kept flat, with no tree: hoity-toity"
        in cli("import", "entries", write("hoity-toity\n")).err
    )
    assert lexicon.entry("hoity-toity").flat_reason


def test_further_columns(lexicon, write):
    text = "form,status,constraints,labels,links\n"
    text += 'give up,approved,passive=rare,"a, b",synonym=give in\n'
    lexicon.add("give in")
    lexicon.import_entries(write(text))
    entry = lexicon.entry("give up")
    assert (entry.status, entry.constraints[0].strength) == ("approved", "rare")
    assert entry.senses[0].labels == ("a", "b")
    assert entry.links[0].target == lexicon.entry("give in").id


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("expression,status\ngive in,draft\ngive up,done\n", "line 3: Unknown status"),
        ('expression,definition\ngive in,"to yield\ngive up,"to stop"\n', "line 2: .*quote"),
        ("expression,definition\n,to yield\n", "line 2: the expression is missing"),
        ("expression,definition\ngive in,to yield\n,\n,By Ann\n", "line 4: the expression is"),
        ("", "lists no expression"),
    ],
)
def test_a_bad_file_keeps_all_files_out(lexicon, write, text, message):
    with pytest.raises(InputError, match=message):
        lexicon.import_entries([write(IDIOMS), write(text, "bad.csv")])
    assert lexicon.sources() == lexicon.history() == []


def test_a_dry_run_changes_nothing(cli, lexicon, write):
    assert "3 new entries" in cli("import", "entries", write(IDIOMS), "--dry-run").err
    assert lexicon.sources() == lexicon.history() == list(lexicon.entries()) == []


def test_a_second_source_adds_its_senses_and_takes_only_those_away(lexicon, write):
    other = write("expression,definition\nGive Up,To stop.\ngive up,To yield.\n", "other.csv")
    lexicon.import_entries([write(IDIOMS), other])
    assert contents(lexicon)["give up"] == ["To stop.", "To surrender.", "To yield."]
    lexicon.remove_source("idioms")
    assert contents(lexicon) == {"give up": ["To stop.", "To yield."]}
    assert {sense.source for sense in lexicon.entry("give up").senses} == {"other"}


def test_authored_work_outlives_a_source_and_its_return(cli, lexicon, write):
    lexicon.import_entries(write(IDIOMS + "give in,To yield.,\nact up,To misbehave.,\n"))
    lexicon.edit("give up", sense=1, definition="To quit.", links=["synonym=give in"])
    lexicon.edit("spill the beans", form="spill the tea")
    lexicon.remove("kick the bucket")
    before = {entry.id: set(entry.senses) for entry in lexicon.entries()}
    assert "Would keep: 3 entries" in cli("remove", "--source", "idioms", "--dry-run").out
    assert "1 entry, 4 senses" in cli("remove", "--source", "idioms").out
    assert contents(lexicon) == {"give in": [], "give up": ["To quit."], "spill the tea": []}
    again = cli("import", "entries", write(IDIOMS + "give in,To yield.,\nact up,To misbehave.,\n"))
    assert "1 entry that an editor removed" in again.err
    assert {entry.id: set(entry.senses) for entry in lexicon.entries()} == before


def test_an_import_respects_merges_and_splits(lexicon, write):
    lexicon.import_entries(write(IDIOMS))
    lexicon.merge("spill the beans", "kick the bucket")
    lexicon.split("give up", "give sth up", [1])
    before = contents(lexicon)
    lexicon.import_entries(write(IDIOMS + "\n"), name="copy")
    assert contents(lexicon) == before


def test_a_newer_file_takes_the_older_ones_place(lexicon, write):
    lexicon.import_entries(write(IDIOMS))
    lexicon.edit("give up", sense=2, labels=["military"])
    before, untouched = contents(lexicon), lexicon.entry("spill the beans")
    lexicon.import_entries(write(IDIOMS.replace("kick the bucket", "bite the dust")), replace=True)
    assert list(contents(lexicon)) == ["bite the dust", "give up", "spill the beans"]
    assert contents(lexicon)["give up"] == before["give up"]
    assert lexicon.entry("spill the beans") == untouched
    assert (lexicon.history()[0].summary, lexicon.history()[0].entries) == (
        "import idioms again",
        2,
    )
    lexicon.undo()
    assert contents(lexicon) == before
    assert lexicon.import_entries(write(IDIOMS))[0].unchanged


def test_an_import_is_not_undone_beneath_a_newer_version(lexicon, write):
    lexicon.import_entries(write(IDIOMS))
    lexicon.import_entries(write(IDIOMS + "act up,To misbehave.,\n"))
    with pytest.raises(ConflictError, match="imported again"):
        lexicon.undo(1)
    assert lexicon.entry_count() == 4


def test_another_list_of_the_same_name_replaces_nothing(lexicon, write):
    lexicon.import_entries(write(IDIOMS))
    lexicon.import_entries(write("act up\n", "more/idioms.txt"))
    assert [source.name for source in lexicon.sources()] == ["idioms", "idioms-2"]
    assert lexicon.entry_count() == 4


def test_an_import_can_be_undone_until_it_is_edited(lexicon, write):
    lexicon.import_entries(write(IDIOMS))
    lexicon.undo()
    assert lexicon.sources() == list(lexicon.entries()) == []
    lexicon.import_entries(write(IDIOMS))
    lexicon.edit("give up", note="mine")
    with pytest.raises(ConflictError, match="give up"):
        lexicon.undo(3)
    assert lexicon.entry_count() == 3


def test_a_list_longer_than_one_batch(lexicon, write):
    lexicon.import_entries(write("".join(f"take item{number}\n" for number in range(5200))))
    assert len(list(lexicon.entries(entry.id for entry in lexicon.entries()))) == 5200
    lexicon.undo()
    assert lexicon.entry_count() == 0


def word(form, pos="verb", code="en", **sense):
    return {"pos": pos, "senses": [sense], "lang_code": code, "word": form}


def test_wiktextract(lexicon, tmp_path):
    example = {"text": "Do give up.", "ref": "1900, A Book:"}
    lines = [
        word("give up", glosses=["To stop."], tags=["idiomatic"], examples=[example]),
        word("give in", glosses=["To yield."], synonyms=[{"word": "give up"}, {"word": "no such"}]),
        word("give", glosses=["To hand."], derived=[{"word": "give up"}]),
        word("gave up", glosses=["past of give up"], form_of=[{"word": "give up"}]),
        word("New York", "name", glosses=["A city."]),
        word("dare i numeri", code="it", glosses=["To rave."]),
        {"title": "give-up", "redirect": "give up"},
    ]
    path = tmp_path / "dump.jsonl.gz"
    path.write_bytes(gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    (report,) = lexicon.import_entries(path)
    assert contents(lexicon) == {"give in": ["To yield."], "give up": ["To stop."]}
    assert sum(report.skipped.values()) == 5
    (sense,) = lexicon.entry("give up").senses
    assert (sense.labels, sense.examples[0].locus) == (("idiomatic",), "1900, A Book")
    assert [link.target for link in lexicon.entry("give in").links] == [lexicon.entry("give up").id]


@pytest.mark.parametrize(
    "line", ['{"word": "give', '{"word": "give up", "lang_code": "en", "senses": [3]}', "[1]"]
)
def test_a_bad_wiktextract_line_is_named(lexicon, write, line):
    with pytest.raises(InputError, match="line 2"):
        lexicon.import_entries(write(f"{json.dumps(word('give in'))}\n{line}\n", "dump.jsonl"))


@pytest.mark.parametrize("header", ["expression,definition\n", ""])
def test_a_row_with_no_expression_is_another_sense(lexicon, write, header):
    rows = 'give up,"To stop\ndoing it."\n,To surrender.\nbuy time,To delay it.\n'
    (report,) = lexicon.import_entries(write(header + rows))
    assert [len(senses) for senses in contents(lexicon).values()] == [1, 2]
    assert any("added to the entry above" in note for note in report.notes)


def test_a_row_with_no_expression_or_definition_adds_to_the_sense_above(lexicon, write):
    rows = "give up,To stop.,I gave up.,informal\n,,Never give up.,rare\n,To yield.,He gave up.,\n"
    lexicon.import_entries(write("expression,definition,example,labels\n" + rows))
    found = [(len(s.examples), s.labels) for s in lexicon.entry("give up").senses]
    assert found == [(2, ("informal", "rare")), (1, ())]


def test_a_plan_names_what_is_kept_as_things(lexicon, write):
    head = "expression,definition,translation,origin\n"
    lexicon.import_entries(write(head + "give up,To stop.,it: smettere,Old.\n,To yield.,,\n"))
    (report,) = lexicon.import_entries(write(head + "give up,To stop.,,\n"), dry_run=True)
    kept = [each for step in report.plan if step.action == "kept" for each in step.details]
    assert kept == ["origin: Old.", "sense 1 translation: smettere", "sense 2: To yield."]


def test_one_thing_is_counted_in_the_singular(lexicon, write, cli):
    steps = [("import", "entries", write("give up,To stop.\n")), ("info",), ("export", "turtle")]
    outcomes = [cli(*step) for step in (*steps, ("remove", "--source", "idioms"))]
    said = "".join(each.out + each.err for each in outcomes)
    assert "1 entry" in said and not re.search(r"\b1 (new )?(entries|senses|expressions)", said)


DEFINED = {
    "beat around the bush": "To avoid a topic.",
    "break the ice": "To start a talk.",
    "give up": "To stop trying.",
    "spill the beans": "To tell a secret.",
    "hit the roof": "To become angry.",
    "kick the bucket": "To die.",
    "lose face": "To be shamed.",
    "take a walk": "To go on foot.",
    "pull strings": "To use one's friends.",
}


def categories(lexicon, tmp_path, rows):
    lines = ["expression\tdefinition", *map("\t".join, rows.items())]
    (file := tmp_path / "defined.tsv").write_text("\n".join(lines), "utf-8")
    lexicon.import_entries(file)
    return {entry.form: entry.category for entry in lexicon.entries()}


@pytest.mark.parametrize(
    ("form", "definition", "category"),
    [
        ("kick in the teeth", "(informal) A bad surprise.", "NID"),
        ("join the club", "An expression of sympathy.", "VID"),
        ("hat in hand", "In a humble manner.", "AdvID"),
        ("top drawer", "Of high quality.", "AdjID"),
        ("robber baron", "In Europe, a lord who robbed travellers.", "NID"),
    ],
)
def test_a_definition_shows_the_word_class(lexicon, tmp_path, form, definition, category):
    assert categories(lexicon, tmp_path, DEFINED | {form: definition})[form] == category


def test_a_list_that_defines_verbs_by_nouns_keeps_its_verbs(lexicon, tmp_path):
    rows = {"kick in the teeth": "A way to treat people badly.", "give up": "To stop trying."}
    assert categories(lexicon, tmp_path, rows)["kick in the teeth"] == "VID"
