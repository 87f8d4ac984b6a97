"""A small WordNet and ConceptNet of our own making, in the real file formats."""

import zipfile
from collections import Counter, defaultdict

from sensegraph.core.lexicon import LEXNAMES

# name | lexname | words, each with its count | pointers | gloss
SYNSETS = """
thing | noun.Tops | thing:5 | | anything that exists
vehicle | noun.artifact | vehicle:8 | @thing | a machine that carries people or goods
aircraft | noun.artifact | airplane:6 plane:20 | @vehicle | a winged machine that flies through the air; "the plane landed late"
truck | noun.artifact | truck:9 | @vehicle | a road vehicle for heavy loads
fire_engine | noun.artifact | fire_engine:0 engine:0 | @truck | a truck that brings firefighters to a fire
wing | noun.artifact | wing:4 | #paircraft | the flat part that holds an aircraft up
airport | noun.artifact | airport:3 | @thing | a place where aircraft take off and land
tool | noun.artifact | tool:7 | @thing | an implement held in the hand for work
wood_plane | noun.artifact | plane:1 | @tool +shave | a carpenter's tool with a blade for smoothing wood
saw | noun.artifact | saw:1 | @tool | a toothed tool for cutting wood
shape | noun.Tops | shape:9 | @thing | the outline of something in geometry
surface | noun.shape | plane:8 | @shape | a flat surface in geometry that extends without end
wood | noun.substance | wood:12 | @thing | the hard material of trees
carpenter | noun.person | carpenter:2 | @thing | a worker who builds with wood
river | noun.object | river:30 | @thing | a large stream of flowing water
shore | noun.object | bank:25 | #priver | the sloping land beside a river; "they fished from the bank"
lender | noun.group | bank:20 | @thing | a business that keeps and lends money
money | noun.possession | money:40 | @thing | coins and notes used to pay
goose | noun.animal | goose:3 | @thing | a large water bird with a long neck
insect | noun.animal | fly:6 | @thing | a small insect with two wings
bird | noun.animal | turkey:2 | @thing | a large farm bird that is roasted
country | noun.location | Turkey:1 US:1 | @ithing | a country whose capital is Ankara
snake | noun.animal | python:3 | @thing | a large snake that crushes its prey
spirit | noun.person | python:0 | @thing | a spirit that foretells the future
cafe | noun.artifact | cafe:1 | @thing | a small restaurant that serves coffee
relative | noun.person | sister-in-law:1 | @thing | the wife of your brother
city | noun.location | St._Louis:0 | @ithing | a city on a great river
inch | noun.quantity | inch:5 in:0 | @thing | a short unit of length
take | verb.contact | take:70 | | get hold of something
move | verb.motion | move:50 | | change place
fly | verb.motion | fly:30 | @move | travel through the air; "geese fly south"
take_off | verb.motion | take_off:4 | @move | leave the ground and start to fly
see | verb.perception | see:90 | | notice with the eyes
shave | verb.contact | plane:0 shave:2 | +wood_plane | make wood smooth by cutting thin slices
big | adj.all | big:60 | &huge | of great size
huge | adj.all | huge:10 | &big | very big
quickly | adv.all | quickly:20 | | at a high speed
"""  # noqa: E501

CONCEPTNET = """
plane | fly | UsedFor
airplane | airport | AtLocation
plane | wood | UsedFor
carpenter | saw | HasA
money | bank | AtLocation
bank | river | LocatedNear
goose | fly | CapableOf
big truck | carry wood plank pile | UsedFor
red truck | money | RelatedTo
zorblat | river | AtLocation
truck | fly | CapableOf | -5
"""

# A sentence on each line. "bank" has its rarer sense beside "money".
SEMCOR = """
bank%1:14:00:: money%1:21:00::
bank%1:14:00:: money%1:21:00:: take%2:35:00::
bank%1:17:00:: river%1:17:00::
bank%1:17:00:: river%1:17:00:: goose%1:05:00::
plane%1:06:01:: wood%1:27:00:: carpenter%1:18:00::
plane%1:06:01:: wood%1:27:00::
plane%1:06:00:: airport%1:06:00::
"""

_POS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}


def _rows(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def synset_id(name):
    number, row = next((n, row) for n, row in enumerate(_rows(SYNSETS), 1) if row[0] == name)
    return f"{number:08}-{_POS[row[1].split('.')[0]]}"


def write_wordnet(folder, version="3.0", synsets=SYNSETS):
    rows = _rows(synsets)
    places = {row[0]: f"{n:08} {_POS[row[1].split('.')[0]]}" for n, row in enumerate(rows, 1)}
    data, senses, seen = defaultdict(list), defaultdict(list), Counter()
    for name, lexname, words, pointers, gloss in rows:
        part, number = lexname.split(".")[0], LEXNAMES.index(lexname)
        offset, pos = places[name].split()
        fields = [offset, f"{number:02}", "s" if name == "huge" else pos]
        fields.append(f"{len(words.split()):02x}")
        for word, count in (each.split(":") for each in words.split()):
            lex_id = seen[word.lower(), lexname]
            seen[word.lower(), lexname] += 1
            fields += [word, str(lex_id)]
            kind, head = (5, "big:00") if name == "huge" else ("nvar".index(pos) + 1, ":")
            key = f"{word.lower()}%{kind}:{number:02}:{lex_id:02}:{head}"
            senses[word.lower(), pos].append((-int(count), offset, key))
        fields.append(f"{len(pointers.split()):03}")
        for pointer in pointers.split():
            size = 2 if pointer.startswith(("#p", "@i")) else 1
            fields += [pointer[:size], places[pointer[size:]], "0000"]
        data[part].append(f"{' '.join(fields)} | {gloss}  \n")
    folder.mkdir(parents=True, exist_ok=True)
    for part in _POS:
        (folder / f"data.{part}").write_text(
            f"  1 WordNet {version} Copyright notice\n" + "".join(data[part])
        )
        irregular = {
            "noun": "geese goose\n",
            "verb": "flew fly\nsaw see\ntook_off take_off\ntook take\n",
        }
        (folder / f"{part}.exc").write_text(irregular.get(part, ""))
    lines = (
        f"{key} {offset} {number} {-count}\n"
        for entry in senses.values()
        for number, (count, offset, key) in enumerate(sorted(entry), 1)
    )
    (folder / "index.sense").write_text("".join(sorted(lines)))
    return folder


def write_conceptnet(path, rows=CONCEPTNET):
    lines = (
        f"{start}\t{end}\t{{'freq': {freq[0] if freq else 5}, 'score': 1, 'rel': u'{relation}'}}\n"
        for start, end, relation, *freq in _rows(rows)
    )
    path.write_text("".join(lines))
    return path


def write_semcor(path, sentences=SEMCOR):
    def word(key):
        lemma, rest = key.split("%")
        return f'<wf lemma="{lemma}" lexsn="{rest}">{lemma}</wf>'

    lines = (
        f"<s>{''.join(map(word, line.split()))}<punc>.</punc></s>"
        for line in sentences.strip().splitlines()
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(
            "semcor/brown1/tagfiles/br-a01.xml", f"<context>{''.join(lines)}</context>"
        )
    return path
