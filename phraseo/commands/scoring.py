"""Commands for scoring."""

import typer

app = typer.Typer()
