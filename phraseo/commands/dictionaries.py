"""Commands for dictionaries."""

import typer

app = typer.Typer()
