"""Commands for spaces."""

import typer

app = typer.Typer()
