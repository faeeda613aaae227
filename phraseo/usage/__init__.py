"""Running text: finding expressions, and telling literal uses from idiomatic ones."""
