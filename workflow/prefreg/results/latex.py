"""Tables for LaTeX, in plain ASCII so that any engine and font encoding takes them."""

import re
import unicodedata

from prefreg.results.table import Table, one_line

_FLOAT_ROWS = 40  # a longer table runs over pages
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
    wrapped = rf"p{{{0.5 / max(1, sum(long)):.2f}\linewidth}}"
    layout = "".join(
        wrapped if w else "r" if n else "l" for n, w in zip(numeric, long, strict=True)
    )
    caption = rf"\caption{{{escape(table.title)}}}"
    head = [r"\toprule", _row(table.headings, [False] * len(numeric)), r"\midrule"]
    body = [*(_row(row, numeric) for row in cells), r"\bottomrule"]
    notes = [rf"{{\footnotesize\raggedright\noindent {escape(note)}\par}}" for note in table.notes]
    if len(cells) > _FLOAT_ROWS:
        lines = [
            r"% Needs \usepackage{booktabs,longtable}",
            r"\begingroup\scriptsize\setlength{\tabcolsep}{3pt}",
            rf"\begin{{longtable}}{{{layout}}}",
            *[caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body],
            r"\end{longtable}\endgroup",
            *notes,
        ]
    else:
        lines = [
            r"% Needs \usepackage{booktabs,graphicx}",
            r"\begin{table}[htbp]\centering",
            caption + r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *[rf"\begin{{tabular}}{{{layout}}}", *head, *body, r"\end{tabular}}\par\smallskip"],
            *notes,
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"
