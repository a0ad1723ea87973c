"""Opens an XML file in the encoding that it declares."""

import re
from xml.etree import ElementTree

from asrscore.metrics.readers.source import ROW_BYTES, Source, decode

_DECLARED_ENCODING = re.compile(r"""\s*<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)""")
# The declaration, the DOCTYPE and comments begin with <? or <!.
_FIRST_TAG = re.compile(r"<([^\s?!/<>]+)")


def has_root(source: Source, tag: str) -> bool:
    """Tells without decoding the file whether it is XML with this root element."""
    start = _start(source)
    first = _FIRST_TAG.search(start)
    return start.lstrip().startswith("<") and first is not None and first[1] == tag


def root_of(source: Source, tag: str, program: str) -> ElementTree.Element:
    """Parses a file of this program's, whose root element must be `tag`."""
    declared = _DECLARED_ENCODING.match(_start(source))
    # A flag overrules the declaration, which is wrong in a file that was converted.
    encoding = declared[1] if declared and source.encoding == "utf-8" else source.encoding
    text = decode(source.data, source.name, encoding, f"--{source.side}-encoding")
    source.check_size(text.count("<") * ROW_BYTES)
    advice = f"Save it again from {program}."
    if "<!ENTITY" in text:  # They can expand without bound.
        raise source.error(f"it defines XML entities, which are not read. {advice}")
    try:
        root = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise source.error(f"its XML is damaged or cut short ({error}). {advice}") from None
    if root.tag != tag:
        raise source.error(f"it is not a file of {program}'s, since its root element is {root.tag!r:.80}.")
    return root


def _start(source: Source) -> str:
    """The ASCII of the first lines, which is the same in every encoding but for UTF-16's zeros."""
    return source.data[:4096].replace(b"\0", b"").decode("ascii", "ignore")
