"""Opens an XML file in the encoding that it declares."""

import re
from xml.etree import ElementTree

from asrscore.metrics.readers.source import ROW_BYTES, Source, decode

_DECLARED_ENCODING = re.compile(r"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
# The declaration, the DOCTYPE and comments may come first.
_FIRST_TAG = re.compile(r"(?:\s|<!--(?:[^-]|-(?!->))*-->|<[?!](?!--)[^<>]*(?:>|(?=<))|\]>)*<(?:\w+:)?(\w+)")
"""
>>> _FIRST_TAG.match('<?xml version="1.0"?><!-- <a> --><tt:tt xmlns')[1]
'tt'
"""


def root_name(source: Source) -> str:
    """The name of the root element, told without decoding the file. Empty if the file does not begin with a tag."""
    first = _FIRST_TAG.match(_start(source))
    return first[1] if first else ""


def root_of(source: Source, tag: str, program: str) -> ElementTree.Element:
    """Parses a file of this program's, whose root element must be `tag`. Names lose their namespaces."""
    declared = _DECLARED_ENCODING.match(_start(source))
    # The declaration is wrong in a file that was converted. A flag overrules it, and so do letters in UTF-8.
    is_overruled = source.encoding != "utf-8" or _has_utf8_letters(source.data)
    encoding = declared[1] if declared and not is_overruled else source.encoding
    text = decode(source.data, source.name, encoding, f"--{source.side}-encoding")
    source.check_size(text.count("<") * ROW_BYTES)
    advice = f"Save it again from {program}."
    if "<!ENTITY" in text:  # They can expand without bound.
        raise source.error(f"it defines XML entities, which are not read. {advice}")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise source.error(f"its XML is damaged or cut short ({error}). {advice}") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value.strip() for name, value in element.items()}
    if root.tag != tag:
        raise source.error(f"its root element is {root.tag!r:.80}, and not {tag!r}. {advice}")
    return root


def _has_utf8_letters(data: bytes) -> bool:
    """Whether the bytes go beyond ASCII and are valid UTF-8, which text in another encoding almost never is."""
    return not data.isascii() and data.decode("utf-8", "ignore").encode() == data


def _start(source: Source) -> str:
    """The ASCII of the first lines, which is the same in every encoding but for UTF-16's zeros."""
    return source.data[:20_000].replace(b"\0", b"").decode("ascii", "ignore")
