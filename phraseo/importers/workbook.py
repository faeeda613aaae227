"""The rows of an xlsx workbook, as text."""

from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from phraseo.errors import InputError
from phraseo.importers.bundles import MAX_BYTES, open_zip
from phraseo.model.text import key

MAX_ROWS = 1 << 20


def sheet_rows(
    file: Path, headings: Collection[str], header_rows: int
) -> Iterator[tuple[int, list[str]]]:
    """Those of the first sheet with a known heading, or else of the first sheet."""
    try:
        with open_zip(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise InputError.at(file, None, "the workbook is over 1 GB unpacked. Use CSV.")
        with closing(load_workbook(file, read_only=True, data_only=True)) as book:
            headed = (
                sheet
                for sheet in book.worksheets
                for row in sheet.iter_rows(max_row=header_rows, values_only=True)
                if any(key(str(cell)) in headings for cell in row)
            )
            sheet = next(headed, book.worksheets[0])
            sheet.reset_dimensions()
            for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
                if line > MAX_ROWS:
                    raise InputError.at(file, None, f"a sheet may have {MAX_ROWS:,} rows. Use CSV.")
                yield line, ["" if cell is None else unescape(str(cell)).strip() for cell in row]
    except (InputError, PermissionError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it raise
        reason = str(error.__cause__ or error)[:100]
        cause = f"this is not an xlsx workbook, or it is damaged ({reason}). Save it again."
        raise InputError.at(file, None, cause) from None
