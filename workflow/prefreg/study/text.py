"""Reads a study file's YAML, and remembers the line of every key."""

import re
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, CollectionEndEvent, CollectionStartEvent, YAMLError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from prefreg.errors import InputError
from prefreg.keys import as_keyword

MAX_BYTES = 250_000
MAX_VALUES = 10_000
MAX_DEPTH = 12

type Places = dict[tuple[str, ...], str]


def read_yaml(path: Path) -> tuple[dict[str, Any], Places]:
    """The file's keys, and "file, line N" for each path of keys."""
    builder = _Builder(path, _read_text(path))
    try:
        root = builder.compose()
    except MarkedYAMLError as error:
        scanning = "scanning" in (error.context or "") and error.context_mark
        mark = scanning or error.problem_mark
        raise builder.refusal(mark, error.problem) from None
    except YAMLError:
        raise InputError(f"{path} is not a study file: it cannot be read as YAML.") from None
    if not isinstance(root, MappingNode):
        raise InputError(f"{path} is not a study file: it has no lines such as `data: file.csv`.")
    keys = builder.build(root, ())
    if comment := builder.comment_after(root, "formula"):
        keys["formula_comment"] = comment
    return keys, builder.places


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) > MAX_BYTES:
            raise InputError(f"{path} is not a study file: it is over {MAX_BYTES:,} bytes long.")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise InputError(f"Cannot read the study file {path}: {error.strerror}.") from None
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save the study file as UTF-8.") from None


class _Builder:
    """Turns the library's nodes into values. Keys, dates and codes such as 007 stay text."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text, self.values = path, text, 0
        self.places: Places = {}
        self.yaml = YAML(typ="safe", pure=True)

    def compose(self) -> Node | None:
        depth = 0
        for count, event in enumerate(YAML(typ="safe", pure=True).parse(self.text)):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            self._check_size(event, count, depth)
            # YAML would take the ! of a condition for a tag, and drop it.
            if getattr(event, "tag", None):
                raise self.refusal(event.start_mark, "")
        return self.yaml.compose(self.text)

    def refusal(self, mark: Any, problem: str) -> InputError:
        rest = self.text[mark.index :].partition("\n")[0].strip("\r ")
        if rest.startswith("\t"):
            advice = "YAML allows no tab here. Use spaces."
        elif rest.startswith(("`", "!")):
            quoted = rest.partition(" #")[0].strip().replace("'", "''")[:200]
            advice = f"a value that starts with {rest[0]} needs quotes. Write '{quoted}'"
        else:
            advice = (
                f"{problem}. Check the indentation and the space after each colon, and put a "
                "value with a colon, a [ or a quoted word in 'single quotes'."
            )
        return InputError(f"{self.path}, line {mark.line + 1}: {advice}")

    def build(self, node: Node, at: tuple[str, ...]) -> Any:
        self.values += 1
        self._check_size(node, self.values, len(at))  # again, since aliases multiply values
        if isinstance(node, ScalarNode):
            if at != ("title",) and not node.style and re.fullmatch("[“„‘].*[”“’]", node.value):
                raise InputError(f"{self._place(node)}: use straight quotes, not {node.value[0]}.")
            return self._scalar(node)
        if isinstance(node, SequenceNode):
            items = self._whole_calls(node, [(item, item) for item in node.value])
            return [self._enter(*item, at, str(i)) for i, item in enumerate(items)]
        built: dict[str, Any] = {}
        for key, value in self._whole_calls(node, node.value):
            if not isinstance(key, ScalarNode):
                raise InputError(f"{self._place(key)}: a key must be a word or a number.")
            if key.value in built:
                raise InputError(f"{self._place(key)}: '{key.value}' is given twice.")
            if _is_open(key) and value.value == "":
                raise InputError(f"{self._place(key)}: put a key with a comma in quotes.")
            built[key.value] = self._enter(key, value, at, key.value)
        # YAML's `<<: *other` takes the keys that are not given here from another section.
        return built.pop("<<") | built if isinstance(built.get("<<"), dict) else built

    def comment_after(self, root: MappingNode, name: str) -> str | None:
        """The comment that ends a key's unquoted value, unless it reads as prose."""
        for key, value in root.value:
            if as_keyword(key.value) == name and isinstance(value, ScalarNode) and not value.style:
                rest = self.text[value.end_mark.index :].partition("\n")[0].strip()
                if rest.startswith("#") and not re.search(r"\w +\w", re.sub("`.*?`", "", rest)):
                    return rest
        return None

    def _scalar(self, node: ScalarNode) -> Any:
        kind = str(node.tag).rpartition(":")[2]
        if kind not in ("null", "int", "float"):
            return node.value
        try:
            value = self.yaml.constructor.construct_object(node)
        except ValueError:
            return node.value
        return node.value if kind == "int" and str(value) != node.value else value

    def _whole_calls(self, parent: Any, items: list[tuple[Node, Node]]) -> list[tuple[Node, Node]]:
        """Inside {} or [], YAML splits normal(0, 1) at the comma. This joins the pieces."""
        joined: list[tuple[Node, Node]] = []
        for key, value in items:
            is_piece = parent.flow_style and (value is key or value.value == "")
            if is_piece and joined and _is_open(last := joined[-1][1]):
                last.value = self.text[last.start_mark.index : key.end_mark.index]
            else:
                joined.append((key, value))
        return joined

    def _enter(self, start: Node, node: Node, at: tuple[str, ...], key: str) -> Any:
        below = (*at, as_keyword(key))
        self.places[below] = self._place(start)
        return self.build(node, below)

    def _check_size(self, where: Any, values: int, depth: int) -> None:
        if values > MAX_VALUES or depth > MAX_DEPTH:
            raise InputError(
                f"{self._place(where)}: a study file may hold {MAX_VALUES:,} values, "
                f"{MAX_DEPTH} levels deep."
            )

    def _place(self, node: Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"


def _is_open(node: Node) -> bool:
    plain = isinstance(node, ScalarNode) and not node.style
    return plain and node.value.count("(") > node.value.count(")")
