"""Commands for annotation."""

import typer

app = typer.Typer()
