"""Commands for wordnets."""

import typer

app = typer.Typer()
