"""Commands for usage."""

import typer

app = typer.Typer()
