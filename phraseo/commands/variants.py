"""Commands for variants."""

import typer

app = typer.Typer()
