"""The command line: each module parses arguments, calls the Lexicon and prints."""
