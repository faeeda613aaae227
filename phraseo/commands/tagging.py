"""Commands for tagging."""

import typer

app = typer.Typer()
