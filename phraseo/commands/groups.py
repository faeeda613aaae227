"""The commands that take a kind: `import corpus`, `export turtle`, `evaluate ranking`."""

import typer


def _group(help: str) -> typer.Typer:
    return typer.Typer(help=help, no_args_is_help=True, rich_markup_mode=None)


import_app = _group("Load wordnets, corpora, counts, vectors, entries and more.")
export_app = _group("Write the lexicon as linked data, a dictionary format or a spreadsheet.")
build_app = _group("Build vector spaces from the lexicon's corpora.")
evaluate_app = _group("Score rankings, tagging, usage labels or annotators' agreement.")
