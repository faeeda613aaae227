"""Commands for discovery."""

import typer

app = typer.Typer()
