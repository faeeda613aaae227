"""Commands for search."""

import typer

app = typer.Typer()
