"""Typed forms: their analysis, their keys and their wording."""

from phraseo.model.forms.keys import identity, identity_of, lookup_keys

__all__ = ["identity", "identity_of", "lookup_keys"]
