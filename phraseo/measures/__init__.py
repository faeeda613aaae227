"""Published measures, as pure functions over arrays."""
