"""Commands for concordance."""

import typer

app = typer.Typer()
