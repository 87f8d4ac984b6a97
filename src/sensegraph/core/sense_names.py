"""The spellings of WordNet's sense keys and synset ids that other tools write."""

import re

from sensegraph._util.errors import SensegraphError

_SYNSET_ID = re.compile(r"(?:wn:|eng-30-)?(\d{8})-?([nvars])|([nvars])(\d{8})")
_OEWN_SENSE = re.compile(r"o?ewn-(.+)__(\d)\.(\d\d)\.(\d\d)\.(.*)\.(\d*)")
_OEWN_ESCAPES = {"-ap-": "'", "-sl-": "/", "-ex-": "!", "-cm-": ",", "-cl-": ":", "-pl-": "+"}
# Only a satellite adjective's key names a head word, and some files mark where the head may stand.
_SATELLITE = re.compile(r"%[35](:\d\d:\d\d:[^:(]+)(?:\((?:a|p|ip)\))?:")
_NAME_LIKE = re.compile(r"%\d:|\.[nvars]\.\d+$|\d{8}-?[nvars]$|^[nvars]\d{8}$")
_FOREIGN = {
    r"bn:\d{8}[nvar]": "a BabelNet id",
    r"o?ewn-\d{8}-[nvars]": "an Open English WordNet synset id",
    r"i[1-9]\d{0,5}": "an ILI id",
}
# A key's digit after the % as a part of speech.
KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
EXAMPLES = "a key like bank%1:17:01::, a name like bank.n.01 or an id like 09213565-n"


def is_sense_name(text: str) -> bool:
    """Whether it has the look of a sense's key, name or id, and not of a word."""
    return bool(_NAME_LIKE.search(text))


def sense_key(text: str) -> str:
    """As index.sense spells it: `Huge%3:00:01:large(a):00` is `huge%5:00:01:large:00`."""
    key = text.lower().replace(" ", "_").removeprefix("wn:")
    if "__" in key and (found := _OEWN_SENSE.fullmatch(key)):
        key = "{}%{}:{}:{}:{}:{}".format(*found.groups())
        for escape, character in _OEWN_ESCAPES.items():
            key = key.replace(escape, character)
    return key if key.endswith("::") else _SATELLITE.sub(r"%5\1:", key)


def synset_id(text: str) -> str | None:
    """The id, spelt like 09213565-n, if the text is one. Other inventories' ids are refused."""
    for pattern, kind in _FOREIGN.items():
        if re.fullmatch(pattern, text, re.IGNORECASE):
            raise SensegraphError(f"{text} is {kind}, and those are not read. Give {EXAMPLES}.")
    if not (found := _SYNSET_ID.fullmatch(text.lower())):
        return None
    return f"{found[1] or found[4]}-{(found[2] or found[3]).replace('s', 'a')}"
