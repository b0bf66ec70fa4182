"""Turns the bytes of users' files into text."""

import codecs

from pyengines.errors import missing_library

#: Windows writes the larger set, and programs give it the smaller one's name.
_SUPERSETS = {
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "cp950",
}


def is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def detect_charset(data: bytes) -> str:
    if is_utf8(data):
        return "utf-8"
    try:
        import chardetng_py
    except ImportError as error:
        raise missing_library("chardetng", error, "a file that is not UTF-8") from None

    # The domain breaks ties: a few accents are Western, not Central European.
    return codecs.lookup(chardetng_py.detect(data, tld=b"fr")).name


def decode(data: bytes, charset: str = "") -> str:
    charset = charset or detect_charset(data)
    return data.decode(_SUPERSETS.get(charset, charset), errors="replace")
