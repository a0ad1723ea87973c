"""Runs a JMESPath expression, without the silence in which JMESPath drops the items that lack a field."""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import jmespath
from jmespath.exceptions import JMESPathError, JMESPathTypeError
from jmespath.visitor import TreeInterpreter

from asrscore.errors import InputError
from asrscore.metrics.corpus.file_names import named_format
from asrscore.metrics.readers.json_types import decoded
from asrscore.metrics.readers.source import Source
from asrscore.metrics.readers.vendors.failures import refuse_failure, refuse_pointer

# A node of the parsed expression, for which the library has no public type.
_Node: TypeAlias = Any
# In these, only the first child is given the node's own input.
_CHAINS = {"subexpression", "index_expression", "pipe", "flatten", "projection", "filter_projection"}


class Origin(NamedTuple):
    """The item of a file in which a query found something."""

    place: str
    item: Any
    # Its key, if it is a member of an object.
    key: str | None = None


class Found(list[Any]):
    """What a query found in each of several items. Those may have the ids."""

    def __init__(self, values: Iterable[Any], origins: list[Origin]) -> None:
        super().__init__(values)
        self.origins = origins
        # Whether the query was written for a single line of the file, and run on each.
        self.is_per_line = False


def query_error(source: Source, cause: str, place: str = "") -> InputError:
    return source.error(f"--{source.side}-query {source.queries[source.side]!r:.200} {cause}", place)


def search(source: Source, values: list[tuple[str, Any]]) -> Any:
    """What this side's query finds in a file's values, which come with their places. Never None."""
    try:
        return _Search(source).in_file(_parsed(source), values)
    except JMESPathTypeError as error:
        wanted = " or ".join(error.expected_types)
        cause = f"gives {error.function_name}() {error.actual_type} in place of {wanted}. Check its names."
    except (ValueError, TypeError, OverflowError) as error:  # The library lets some of Python's own errors through.
        if isinstance(error, InputError):
            raise
        cause = f"cannot be run: {error!s:.200}."
    except RecursionError:
        cause = "is nested too deeply."
    raise query_error(source, cause)


def _parsed(source: Source) -> _Node:
    query = source.queries[source.side]
    if not isinstance(query, str):
        raise InputError(f"{source.side}_query must be a JMESPath expression as text, not {query!r:.80}.")
    try:
        return jmespath.compile(query).parsed
    except JMESPathError as error:
        position = getattr(error, "lexer_position", getattr(error, "lex_position", 0))
        raise InputError(
            f"--{source.side}-query {query!r:.200} is not JMESPath, at character {position + 1}. "
            'A path is written as job.parts[].text, with no "." or "$" in front, and an unusual key in double quotes.'
        ) from None


def _asks_for_field(node: _Node) -> bool:
    """Whether an expression is written for an object, and not for a list.

    >>> [_asks_for_field(jmespath.compile(query).parsed) for query in ("a[].b", "{b: a}", "join(' ', [].a)", "@")]
    [True, True, False, False]
    """
    if node["type"] == "value_projection":
        return node["children"][0]["type"] == "identity" or _asks_for_field(node["children"][0])
    if node["type"] in ("field", "expref", "slice"):
        return bool(node["type"] == "field")
    return any(map(_asks_for_field, node["children"][:1] if node["type"] in _CHAINS else node["children"]))


class _Search(TreeInterpreter):
    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source = source
        self._has_filtered_all = False

    def in_file(self, query: _Node, values: list[tuple[str, Any]]) -> Any:
        """JSON Lines are a list. In a list, a query that asks for a field is run on each item."""
        whole = values[0][1] if len(values) == 1 else [value for _, value in values]
        is_for_object = _asks_for_field(query)
        if isinstance(whole, list) and is_for_object:
            lines = _numbered(whole) if len(values) == 1 else [Origin(*placed) for placed in values]
            found = self._in_each(query, lines)
            found.is_per_line = True
            return found
        if isinstance(whole, dict) and not is_for_object and named_format(self._source.path) == "jsonl":
            whole = whole if query["type"] == "current" else [whole]
        result = self._in_item(query, Origin("", whole))
        if isinstance(result, str) and isinstance(whole, dict):  # It may be the message of a saved error.
            refuse_failure(self._source, whole)
        if result is None or (not result and self._has_filtered_all):
            raise query_error(self._source, "finds nothing.")
        return result

    def _in_item(self, node: _Node, origin: Origin) -> Any:
        result = None
        try:
            result = self.visit(node, origin.item)
        finally:  # A failed request is the better reason, also for an error that the query ran into.
            if isinstance(origin.item, dict) and not (result.get("text", True) if isinstance(result, dict) else result):
                refuse_failure(self._source, origin.item, origin.place)
                refuse_pointer(self._source, origin.item, origin.place)
        return result

    def _in_each(self, node: _Node, origins: list[Origin]) -> Found:
        found = Found((self._in_item(node, origin) for origin in origins), origins)
        if lacking := [origin.place for origin, value in zip(origins, found, strict=True) if value is None]:
            if len(lacking) == len(origins):
                raise query_error(self._source, "finds nothing.")
            raise query_error(
                self._source,
                f"finds nothing in {len(lacking):,} of {len(origins):,} items, first in {lacking[0]}. To leave those "
                "out, filter the list, as in [?text].text. To score them as silence, write not_null(text, '').",
            )
        return found

    def visit_field(self, node: _Node, value: Any) -> Any:
        return decoded(value.get(node["value"])) if isinstance(value, dict) else None

    def visit_projection(self, node: _Node, value: Any) -> Found | None:
        items = self.visit(node["children"][0], value)
        return self._in_each(node["children"][1], _numbered(items)) if isinstance(items, list) else None

    def visit_filter_projection(self, node: _Node, value: Any) -> Found | None:
        base, wanted, condition = node["children"]
        if not isinstance(items := self.visit(base, value), list):
            return None
        kept = [origin for origin in _numbered(items) if _is_true(self.visit(condition, origin.item))]
        self._has_filtered_all |= bool(items) and not kept
        return self._in_each(wanted, kept)

    def visit_value_projection(self, node: _Node, value: Any) -> Found | None:
        if not isinstance(members := self.visit(node["children"][0], value), dict):
            return None
        origins = [Origin(f"id {key!r:.80}", decoded(member), key) for key, member in members.items()]
        return self._in_each(node["children"][1], origins)

    def visit_function_expression(self, node: _Node, value: Any) -> Any:
        # The library tells a value's type by the name of its class.
        arguments = [self.visit(child, value) for child in node["children"]]
        plain = [{"type": "literal", "value": list(one) if isinstance(one, Found) else one} for one in arguments]
        return super().visit_function_expression(node | {"children": plain}, value)


def _numbered(items: list[Any]) -> list[Origin]:
    return [Origin(f"item {number}", decoded(item)) for number, item in enumerate(items, 1)]


def _is_true(value: Any) -> bool:
    """In JMESPath, 0 is true."""
    return bool(value) or type(value) in (int, float)
