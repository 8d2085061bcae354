"""Tables for LaTeX, in plain ASCII so that any engine and font encoding takes them."""

import re
import textwrap
import unicodedata

from prefreg.reporting.table import Table, one_line, with_minus

_PAGE_ROWS = 38
_COLUMN_CHARACTERS = 16  # words over or under a study's numbers are broken into lines
_WRAP_CHARACTERS = 45  # a column with longer text is set as paragraphs

_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_MATH = {"−": "-", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "∞": r"\infty"}
_MATH |= {"±": r"\pm", "×": r"\times", "·": r"\cdot", "→": r"\rightarrow", "√": r"\surd"}
_MATH |= {"²": "^2", "³": "^3", "µ": r"\mu", "ς": r"\varsigma", "ο": "o"}
_COMMANDS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar",
    "<": "textless", ">": "textgreater", "`": "textasciigrave", "…": "dots", "°": "textdegree",
    "–": "textendash", "—": "textemdash", "‘": "textquoteleft", "’": "textquoteright",
    "“": "textquotedblleft", "”": "textquotedblright", "¿": "textquestiondown",
    "¡": "textexclamdown", "€": "texteuro", "£": "pounds", "¥": "textyen", "§": "S", "ß": "ss",
    "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i",
}  # fmt: skip
_T1_COMMANDS = {
    '"': "textquotedbl", "«": "guillemotleft", "»": "guillemotright", "ð": "dh", "Ð": "DH",
    "þ": "th", "Þ": "TH", "đ": "dj", "Đ": "DJ",
}  # fmt: skip
_ACCENTS = {
    "\u0300": r"\`", "\u0301": r"\'", "\u0302": r"\^", "\u0303": r"\~", "\u0304": r"\=",
    "\u0306": r"\u", "\u0307": r"\.", "\u0308": r"\"", "\u030a": r"\r", "\u030b": r"\H",
    "\u030c": r"\v", "\u0323": r"\d", "\u0327": r"\c", "\u0328": r"\UseTextAccent{T1}{\k}",
}  # fmt: skip


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return rf"$\{name.capitalize() if letter.isupper() else name}$"


_SYMBOLS = {
    "\u00a0": "~",
    **{char: "\\" + char for char in "#$%&_{}"},
    **{char: "{" + char + "}" for char in "[]*"},  # after a row's end they would be its options
    **{char: _greek(char) for char in _GREEK},
    **{char: f"${symbol}$" for char, symbol in _MATH.items()},
    **{char: rf"\{name}{{}}" for char, name in _COMMANDS.items()},
    **{char: rf"\UseTextSymbol{{T1}}{{\{name}}}" for char, name in _T1_COMMANDS.items()},
}


def _character(char: str) -> str:
    if char in _SYMBOLS:
        return _SYMBOLS[char]
    letter, *marks = list(unicodedata.normalize("NFD", char))
    if not (letter.isascii() and set(marks) <= _ACCENTS.keys()):
        return f"{{[U+{ord(char):04X}]}}"  # pdflatex has no glyph for it, and would stop
    letter = _SYMBOLS.get(letter, letter)
    for mark in marks:
        letter = f"{_ACCENTS[mark]}{{{letter}}}"
    return letter


def escape(text: str) -> str:
    """LaTeX that prints the text, and does nothing else."""
    escaped = "".join(map(_character, unicodedata.normalize("NFC", one_line(text))))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)  # doubled, these are ligatures


def _row(cells: list[str], numeric: list[bool], centred: bool) -> str:
    first, *others = (with_minus(c) if n else c for c, n in zip(cells, numeric, strict=True))
    return " & ".join([escape(first), *map(_stacked if centred else escape, others)]) + r" \\"


def _stacked(text: str) -> str:
    lines = textwrap.wrap(text, _COLUMN_CHARACTERS, break_long_words=False)
    if len(lines) < 2 or text.startswith("["):
        return escape(text)
    return r"\begin{tabular}[t]{@{}c@{}}" + r"\\".join(map(escape, lines)) + r"\end{tabular}"


def _layout(table: Table, cells: list[list[str]]) -> list[str]:
    rows = [row for at, row in enumerate(cells) if at not in table.panels]
    sides = [("c" if table.foot else "r") if numeric else "l" for numeric in table.numeric]
    long = [
        side != "c" and max(map(len, column)) > _WRAP_CHARACTERS
        for side, column in zip(sides, zip(table.headings, *rows, strict=True), strict=True)
    ]
    wrapped = rf"p{{{0.4 / max(1, sum(long)):.2f}\linewidth}}"
    return [wrapped if is_long else side for side, is_long in zip(sides, long, strict=True)]


def _body(table: Table, cells: list[list[str]], layout: list[str]) -> list[str]:
    rows, numeric = [], table.numeric
    for at, row in enumerate(cells):
        if at in table.panels:
            title = rf"\multicolumn{{{len(row)}}}{{l}}{{\emph{{{escape(row[0])}}}}} \\"
            rows.append(r"\addlinespace " * bool(at) + title)
        else:
            ragged = r"\raggedright " * (layout[0].startswith("p") and len(row) > 1)
            rule = r"\midrule " * (at == table.foot)
            rows.append(rule + ragged + _row(row, numeric, bool(table.foot)))
    return rows


def _pages(table: Table, cells: list[list[str]]) -> list[slice]:
    """A page ends before a panel if it can, and never inside an estimate's rows or the foot."""
    starts = [0]
    while len(cells) - starts[-1] > _PAGE_ROWS:
        ends = range(starts[-1] + _PAGE_ROWS, starts[-1] + _PAGE_ROWS // 3, -1)
        panels = [at for at in ends if at in table.panels]
        rows = [
            at
            for at in ends
            if cells[at][0] and at - 1 not in table.panels and at < (table.foot or len(cells))
        ]
        starts.append([*panels, *rows, *ends][0])
    return [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=True)]


def as_latex(table: Table) -> str:
    r"""A table to \input into a document."""
    cells = table.cells
    layout = _layout(table, cells)
    body = _body(table, cells, layout)
    headings = [_row(row, [False] * len(row), bool(table.foot)) for row in table.heading_rows]
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    # Several floats and not a longtable, which cannot be shrunk to the page's width.
    for page in _pages(table, cells):
        caption = escape(table.title + (" (continued)" if page.start else ""))
        lines += [
            r"\begin{table}[htbp]\centering" + r"\addtocounter{table}{-1}" * bool(page.start),
            rf"\caption{{{caption}}}\smallskip\small",
            r"\sbox0{\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{''.join(layout)}}}",
            *[r"\toprule", *headings, r"\midrule", *body[page], r"\bottomrule"],
            r"\end{tabular}}}\usebox0\par\smallskip",
        ]
        if table.notes and page.stop is None:
            width = r"\ifdim\wd0>0.6\linewidth\wd0\else0.6\linewidth\fi"
            notes = escape(" ".join(table.notes))
            lines.append(rf"\parbox{{{width}}}{{\footnotesize\raggedright\emph{{Notes:}} {notes}}}")
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"
