"""Commands for corpora."""

import typer

app = typer.Typer()
