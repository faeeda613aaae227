"""Commands for linked_data."""

import typer

app = typer.Typer()
