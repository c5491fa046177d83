"""Writes values in the Corpus Query Language."""

import re

_SPECIAL = re.compile(r"[\\.+*?()|\[\]{}^$]")


def escaped(literal: str) -> str:
    """The regular expression that matches this text alone."""
    return _SPECIAL.sub(r"\\\g<0>", literal)


def quoted(literal: str) -> str:
    """The same as a value of CQL."""
    return '"' + escaped(literal).replace('"', r"\"") + '"'


def exactly(attribute: str, stored: str) -> str:
    """The test of the tokens that a list counts under this value, which is not folded again."""
    return f"{attribute}={quoted(stored)}%e"
