"""A table as CSV, Markdown, LaTeX and Word files."""

import html
import re
from pathlib import Path

from prefreg.atomic import write_bytes, write_text
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.latex import as_latex
from prefreg.reporting.table import Table, one_line

# An underscore inside a word is no markup. The last two would make a link of an address.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")


def write_table(table: Table, stem: Path) -> None:
    """Write stem.csv at full precision, and stem.md and stem.tex rounded."""
    frame = table.frame if table.tidy is None else table.tidy
    write_csv(frame, Path(f"{stem}.csv"), table.simulated)
    write_text(Path(f"{stem}.md"), as_markdown(table))
    write_text(Path(f"{stem}.tex"), as_latex(table))


def write_paper_table(table: Table, stem: Path) -> None:
    """Write stem.docx too."""
    from prefreg.reporting.word import as_word  # slow to import

    write_table(table, stem)
    write_bytes(Path(f"{stem}.docx"), as_word(table))


def as_markdown(table: Table) -> str:
    parts = [
        table.title and f"**{_escape(table.title)}**",
        table.lay_out("pipe", _escape, "*{}*"),
        # After a word, a note that starts with "#", "-" or "1." is no heading or list.
        "Note: " + " ".join(map(_escape, table.notes)) if table.notes else "",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", html.escape(one_line(text), quote=False))
