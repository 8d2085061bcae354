"""Tables for LaTeX, in plain ASCII so that any engine and font encoding takes them."""

import re
import unicodedata

from prefreg.reporting.table import Table, one_line

_PAGE_ROWS = 34  # even, to keep an estimate with the interval below it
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


def _row(cells: list[str], numeric: list[bool]) -> str:
    def escape_cell(cell: str, is_number: bool) -> str:
        return escape(cell.replace("-", "−") if is_number else cell)

    return " & ".join(map(escape_cell, cells, numeric)) + r" \\"


def as_latex(table: Table) -> str:
    r"""A table to \input into a document."""
    cells, numeric = table.cells, table.numeric
    long = [
        max(map(len, column)) > _WRAP_CHARACTERS
        for column in zip(table.headings, *cells, strict=True)
    ]
    wrapped = rf"p{{{0.4 / max(1, sum(long)):.2f}\linewidth}}"
    layout = "".join(
        wrapped if w else "r" if n else "l" for n, w in zip(numeric, long, strict=True)
    )
    lines = [r"% Needs \usepackage{booktabs,graphicx}"]
    # Several floats and not a longtable, which cannot be shrunk to the page's width.
    for start in range(0, max(1, len(cells)), _PAGE_ROWS):
        caption = escape(table.title + (" (continued)" if start else ""))
        notes = table.notes if start + _PAGE_ROWS >= len(cells) else []
        lines += [
            r"\begin{table}[htbp]\centering" + (r"\addtocounter{table}{-1}" if start else ""),
            rf"\caption{{{caption}}}\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{layout}}}",
            *[r"\toprule", _row(table.headings, [False] * len(numeric)), r"\midrule"],
            *(_row(row, numeric) for row in cells[start : start + _PAGE_ROWS]),
            r"\bottomrule",
            r"\end{tabular}}\par\smallskip",
            *(rf"{{\footnotesize\raggedright\noindent {escape(note)}\par}}" for note in notes),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
