"""Commands for articles."""

import typer

app = typer.Typer()
