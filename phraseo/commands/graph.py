"""Commands for graph."""

import typer

app = typer.Typer()
