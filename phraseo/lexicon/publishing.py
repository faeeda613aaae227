"""Choosing the entries that an export holds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlalchemy import select

from phraseo.lexicon.search import Search
from phraseo.model.entry import Entry
from phraseo.schema.database import batches
from phraseo.schema.entries import entries


class Publishing(Search):
    def _exported_entries(
        self, query: str | None = None, include_rejected: bool = False
    ) -> Iterator[Entry]:
        """Stream the entries to export. Rejected ones stay out, and so do the links to them."""
        chosen = self.entries(self.search_ids(query) if query and query.strip() else None)
        return chosen if include_rejected else self._publishable(chosen)

    def _publishable(self, chosen: Iterable[Entry]) -> Iterator[Entry]:
        rejected = select(entries.c.id).filter_by(status="rejected")
        for batch in batches((entry for entry in chosen if entry.status != "rejected"), 500):
            hidden: set[str] = set()
            for targets in batches({link.target for entry in batch for link in entry.links}):
                with self.database.reading() as connection:
                    hidden.update(connection.scalars(rejected.where(entries.c.id.in_(targets))))
            for entry in batch:
                links = tuple([link for link in entry.links if link.target not in hidden])
                yield entry if links == entry.links else replace(entry, links=links)
