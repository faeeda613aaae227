"""`python -m phraseo`."""

from phraseo.cli import main

if __name__ == "__main__":
    main()
