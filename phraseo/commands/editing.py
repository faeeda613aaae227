"""Commands for editing."""

import typer

app = typer.Typer()
