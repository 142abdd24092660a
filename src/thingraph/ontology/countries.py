"""Countries by their adjectives and by their other names. Keys are in lower case."""

from importlib.resources import files

_ROWS = [
    line.split("\t")
    for line in files(__package__).joinpath("countries.tsv").read_text(encoding="utf-8").splitlines()
]

COUNTRY_OF_ADJECTIVE = {
    adjective.lower(): name
    for name, adjectives, *_ in _ROWS
    for adjective in adjectives.split("|")
    if adjective
}
COUNTRY_OF_NAME = {
    alias.lower(): name
    for name, _, *others in _ROWS
    for alias in "|".join([name, *others]).split("|")
    if alias
}
