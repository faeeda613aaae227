"""Writers, one for each output format."""
