"""Commands for serving."""

import typer

app = typer.Typer()
