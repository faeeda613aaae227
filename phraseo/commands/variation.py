"""Commands for variation."""

import typer

app = typer.Typer()
