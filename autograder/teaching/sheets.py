"""What rosters and gradebooks share: reading a sheet, finding a column, comparing names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from autograder.errors import UserError
from dtree_ref.spreadsheet import Sheet, SpreadsheetError, read_sheet

MAX_SHEET_BYTES = 20_000_000


def open_sheet(path: Path, is_header: Callable[[list[str]], bool], *, skip_spaces: bool) -> Sheet:
    try:
        return read_sheet(
            path, is_header=is_header, skip_spaces=skip_spaces, max_bytes=MAX_SHEET_BYTES
        )
    except SpreadsheetError as error:
        raise UserError(str(error)) from None


def words(text: str) -> list[str]:
    """The words of a name or a heading, without case, accents or punctuation.

    >>> words("O'Néil, Mary-Ann")
    ['oneil', 'mary', 'ann']
    """
    letters = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f'’]", "", letters))


def squeeze(text: str) -> str:
    return "".join(words(text))


def find_columns(header: Sequence[str], names: Iterable[str]) -> list[int]:
    """The positions of the columns with these squeezed names, in the order of `names`."""
    squeezed = [squeeze(heading) for heading in header]
    return [at for name in names for at, heading in enumerate(squeezed) if heading == name]


def cell(row: Sequence[str], at: int | None) -> str:
    """A cell's text, which is empty if the column is absent or the row stops short."""
    return "" if at is None or at >= len(row) else " ".join(row[at].split())


def bare_id(text: str) -> str:
    """An id without the wrapping that protects its leading zeros: #007, '007 or ="007"."""
    wrapped = re.fullmatch(r'="(.*)"|[#\'](.*)', text)
    return (wrapped[1] or wrapped[2] or "") if wrapped else text
