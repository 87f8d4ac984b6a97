"""Universal and Penn Treebank tags as WordNet's parts of speech."""

CLOSED = ""  # a word class that WordNet does not cover
PROPER_NOUNS = frozenset(("PROPN", "NNP", "NNPS"))
_CLASSES: dict[str | None, str] = {
    "n": "N NOUN PROPN NN NNS NNP NNPS",
    "v": "V VERB VB VBD VBG VBN VBP VBZ",
    "a": "A S ADJ JJ JJR JJS",
    "r": "R ADV RB RBR RBS",
    CLOSED: "ADP AUX CCONJ CONJ DET INTJ PART PRON PRT PUNCT SCONJ SPACE SYM X "
    "CC DT EX FW IN LS MD PDT POS PRP PRP$ RP TO UH WDT WP WP$ WRB ADD AFX GW HYPH NFP XX _SP "
    "-LRB- -RRB- `` '' . , : $ # ( )",
    None: "NUM CD _",  # WordNet has numbers as nouns and as adjectives
}
# A part of speech, CLOSED, or None where the tag leaves it open. The tags are in upper case.
WORDNET_POS = {tag: pos for pos, tags in _CLASSES.items() for tag in tags.split()}
