"""Runs a SPARQL query that may neither write nor reach another endpoint."""

import re
import secrets

import pyoxigraph
from pyoxigraph import QueryBoolean, QuerySolutions, QueryTriples

from thingraph.errors import InputError
from thingraph.writing.namespaces import PREFIXES

Results = QuerySolutions | QueryBoolean | QueryTriples

_INSIDE_SERVICE = re.compile(r"(?i)(?<=serv)(?=ice)")
_UPDATE = re.compile(r"(?i)(?:^|[\s>])(?:insert|delete|load|clear|drop|create|add|move|copy)\b")


def run_query(database: pyoxigraph.Store, query: str) -> Results:
    try:
        _refuse_service(query)
        return database.query(query, prefixes=PREFIXES)
    except (SyntaxError, RuntimeError, UnicodeError) as error:
        # The parser lists every token and character range that it would have taken.
        fault = " ".join(str(error).split()).partition(" expected one of")[0].rstrip(":")
        advice = "; queries are read-only" if _UPDATE.search(query) else ""
        raise InputError(f"not a SELECT, ASK, CONSTRUCT or DESCRIBE query: {fault}{advice}") from error


def _refuse_service(query: str) -> None:
    """Lets the real parser tell the keyword from the same letters in a name, a string or a comment.

    With random letters put into each "service", all of those stay valid and only the keyword breaks.
    The query is never run as it stands unless that succeeds.
    """
    disarmed = _INSIDE_SERVICE.sub(secrets.token_hex(8), query)
    if disarmed != query:
        try:
            pyoxigraph.Store().query(disarmed, prefixes=PREFIXES)
        except SyntaxError as error:
            raise InputError(
                "the query uses SERVICE or has a syntax error; queries open no connection"
            ) from error
