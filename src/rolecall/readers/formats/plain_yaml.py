"""YAML as the values that JSON has. ruamel.yaml reads it, within the limits that are set here."""

import re
import unicodedata
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import Composer, MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import AliasEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scanner import Scanner

from rolecall.base.text import INVISIBLE
from rolecall.errors import InputError
from rolecall.readers.formats import limits

_TAG = "tag:yaml.org,2002:"
# Whatever else has no quotes stays text: 007, 1_000, 0x1F, no, 1:30 and dates.
_TYPES = {
    "null": r"|~|null|Null|NULL",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,99})",
    "float": r"[-+]?((0|[1-9][0-9]{0,99})(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?|-?\.inf|\.nan",
    "merge": r"<<",
}
# What pasted text and Chinese keyboards put where YAML wants a space, a colon or nothing.
_UNSEEN = rf"[\xa0\u2000-\u200a\u202f\u3000{INVISIBLE}]"
_MISPLACED = re.compile(rf"(?:^ *|[:-])({_UNSEEN})|^[ a-z_-]+(：)", re.MULTILINE)


class _Resolver(VersionedResolver):
    versioned_resolver = {
        None: [(_TAG + name, re.compile(rf"({pattern})\Z")) for name, pattern in _TYPES.items()]
    }


class _Scanner(Scanner):
    """YAML allows a tab within a line and at its end, and ruamel.yaml does not."""

    def scan_to_next_token(self) -> Any:
        while not self.allow_simple_key and self.reader.peek() in " \t":
            self.reader.forward()
        return super().scan_to_next_token()

    def scan_plain_spaces(self, indent: Any, start_mark: Any) -> Any:
        gap = ""
        while self.reader.peek() in " \t":
            gap += self.reader.peek()
            self.reader.forward()
        if gap and self.reader.peek() != "\n":
            return [gap]
        return super().scan_plain_spaces(indent, start_mark)


class _Composer(Composer):
    """Counts what aliases expand to, as every later walk over the value pays for that."""

    def __init__(self, loader: Any) -> None:
        super().__init__(loader)
        self.values = self.characters = 0
        self.sizes: dict[Node, tuple[int, int]] = {}
        self.warn_double_anchors = False

    def compose_node(self, parent: Any, index: Any) -> Any:
        event, before = self.parser.peek_event(), (self.values, self.characters)
        node = super().compose_node(parent, index)
        if isinstance(event, AliasEvent):
            # An alias within its own anchor has no size yet, and would never end.
            values, characters = self.sizes.get(node, (limits.MAX_YAML_VALUES + 1, 0))
        else:
            values, characters = 1, len(node.value) if isinstance(node, ScalarNode) else 0
        self.values += values
        self.characters += characters
        self.sizes[node] = self.values - before[0], self.characters - before[1]
        if self.values > limits.MAX_YAML_VALUES:
            raise limits.too_many(_line(event), limits.MAX_YAML_VALUES, "values, counting aliases")
        if self.characters > limits.MAX_UNPACKED_BYTES:
            raise limits.too_large_unpacked(_line(event))
        if isinstance(node, MappingNode) and not isinstance(event, AliasEvent):
            _check_keys(node)
        return node


def _check_keys(mapping: MappingNode) -> None:
    """ruamel.yaml takes a list as a key, and any key twice in a mapping that merges another."""
    seen = set()
    for key, _ in mapping.value:
        if not isinstance(key, ScalarNode):
            raise InputError(
                f"{_line(key)}: a list or mapping is used as a key. "
                "Put quotes around text that starts with a brace or a bracket."
            )
        if key.value in seen:
            raise limits.repeated_key(_line(key), key.value)
        seen.add(key.value)


def _line(part: Any) -> str:
    return f"line {part.start_mark.line + 1}"


def loader() -> Any:
    # The optional C parser refuses {api_base: http://…}, and has no limit on depth.
    yaml: Any = YAML(typ="safe", pure=True)
    yaml.Resolver, yaml.Scanner, yaml.Composer = _Resolver, _Scanner, _Composer
    yaml.max_depth = limits.MAX_DEPTH + 1
    return yaml


def unseen(text: str) -> str:
    """A sentence that names the first character in `text` that cannot be seen, if there is one."""
    found = re.search(_UNSEEN, text)
    return f" It holds {_named(found[0])}: delete that, or type a space." if found else ""


def _named(character: str) -> str:
    return f"a {unicodedata.name(character).lower()} (U+{ord(character):04X})"


def parse_yaml(text: str, place: str) -> object:
    try:
        documents = [document for document in loader().load_all(text) if document is not None]
    except InputError as error:
        raise InputError(f"{place}, {error}") from None
    except (MaxDepthExceededError, RecursionError):
        raise limits.too_deep(place) from None
    except MarkedYAMLError as error:
        mark, cause = error.problem_mark or error.context_mark, error.problem or error.context
        if error.problem and error.context_mark:
            cause = f"{cause}, {error.context} from line {error.context_mark.line + 1}"
        if pasted := _MISPLACED.search(text):
            line = text.count("\n", 0, pasted.start()) + 1
            character = _named(pasted[1] or pasted[2])
            cause = f"{cause}; line {line} has {character}, which YAML takes for a letter"
        raise InputError(
            f"{place}, line {mark.line + 1}: not valid YAML ({cause}). Indent with spaces, "
            "and put quotes around text that holds a colon or starts with a symbol."
        ) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(
            f"{place}, line {line}: YAML forbids the character U+{error.character:04X}. Delete it."
        ) from None
    except Exception:
        # ruamel.yaml passes on whatever Python raises over `!!int x` or "\U99999999".
        raise InputError(f"{place}: not valid YAML. Check its tags and escapes.") from None
    if len(documents) > 1:
        raise InputError(
            f'{place}: it holds a second YAML document. Remove the "---", or make them one list.'
        )
    return documents[0] if documents else None
