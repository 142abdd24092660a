"""The endpoints."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import FastAPI, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse
from starlette.requests import ClientDisconnect

from thingraph.annotations.semeval import read_semeval
from thingraph.document import Document
from thingraph.errors import InputError
from thingraph.extraction.extractor import Extractor
from thingraph.extraction.workers import allowed_cores
from thingraph.server.access import Gate
from thingraph.server.bodies import Label, describe, read_body, read_query, read_texts, schemas
from thingraph.server.limits import Limits
from thingraph.server.query_process import QueryProcess
from thingraph.server.work_queue import WorkQueue
from thingraph.store.folder import check_folder
from thingraph.writing.formats import FORMATS

_GRAPH_FORMATS = ["json", *(name for name, each in FORMATS.items() if each.write)]
_ANSWER_FORMS = ("csv", "json", "xml", "turtle")
_PAGE_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; frame-ancestors 'none'"
)
_REFUSALS: dict[int | str, dict[str, Any]] = {
    413: {"description": "The request is too large."},
    422: {"description": "The request cannot be read. `detail` says why."},
    503: {"description": "The queue is full."},
}


def create_app(
    extractor: Extractor,
    *,
    store: Path | None = None,
    token: str | None = None,
    jobs: int | None = None,
    limits: Limits | None = None,
) -> FastAPI:
    """The ASGI application. `jobs` is the number of threads that run the model, by default one a core."""
    limits = limits or Limits()
    work = WorkQueue(jobs or allowed_cores(), limits.waiting_requests)
    queries = QueryProcess(store, limits.query_seconds, limits.waiting_requests) if store else None

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        if queries:
            await queries.stop()

    app = FastAPI(
        title="thingraph",
        version=version("thingraph"),
        lifespan=lifespan,
        # Both of these pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={InputError: _unreadable, ClientDisconnect: _unreadable},
    )
    app.add_middleware(Gate, token=token)
    _add_model_routes(app, extractor, work, limits.request_bytes)
    if store and queries:
        check_folder(store)
        _add_sparql_routes(app, queries, limits.request_bytes)
    page = files(__package__).joinpath("try_it.html").read_text(encoding="utf-8")

    @app.get("/", include_in_schema=False)
    async def try_it() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _PAGE_POLICY})

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        """Answers at once, however busy the model is."""
        return {"status": "ok", "waiting": len(work)}

    description = app.openapi()
    description.setdefault("components", {}).setdefault("schemas", {}).update(schemas())
    app.openapi = lambda: description  # type: ignore[method-assign]
    return app


def _add_model_routes(app: FastAPI, extractor: Extractor, work: WorkQueue, limit: int) -> None:
    label_with_tree = partial(extractor.label_many, tree=True)
    post = partial(app.post, responses=_REFUSALS)

    async def documents(
        request: Request, read: Callable[[Iterable[Document]], Iterator[Document]], form: str = "json"
    ) -> Response:
        body = await read_body(request, limit)
        texts, is_list = read_texts(request, body)
        results = await work.run(read, texts, len(body))
        if form == "json":
            return _json(results if is_list else results[0])
        write = FORMATS[form].write
        assert write
        return Response(
            await run_in_threadpool(b"".join, write(results)), media_type=FORMATS[form].media_type
        )

    @post("/extract", openapi_extra=describe(Document | list[Document]))
    async def extract(
        request: Request, format: Annotated[str, Query(json_schema_extra={"enum": _GRAPH_FORMATS})] = "json"
    ) -> Response:
        """Each text's entities and relations."""
        if format not in _GRAPH_FORMATS:
            raise HTTPException(422, f"format must be one of {', '.join(_GRAPH_FORMATS)}")
        return await documents(request, extractor.extract_many, format)

    @post("/label", openapi_extra=describe(Document | list[Document]))
    async def label(request: Request, tree: bool = False) -> Response:
        """A category for every word and, with `tree`, its head and dependency."""
        return await documents(request, label_with_tree if tree else extractor.label_many)

    @post("/relate", openapi_extra=describe(list[Label]))
    async def relate(request: Request) -> Response:
        """The relation in each line, which marks two spans as `<e1>…</e1>` and `<e2>…</e2>`."""
        body = await read_body(request, limit)
        texts, is_list = read_texts(request, body)
        pairs = []
        for text in texts:
            found = list(read_semeval(text.text, f"text {text.id}"))
            is_sentence = len(found) == 1 and (is_list or text.id != "0")
            pairs += [msgspec.structs.replace(found[0], id=text.id)] if is_sentence else found
        labels = await work.run(extractor.relate_many, pairs, len(body))
        return _json([Label(pair.id, label) for pair, label in zip(pairs, labels, strict=True)])


def _add_sparql_routes(app: FastAPI, queries: QueryProcess, limit: int) -> None:
    takes = {"application/sparql-query": {"schema": {"type": "string"}}}

    @app.get("/sparql", openapi_extra={"parameters": [{"name": "query", "in": "query", "schema": {}}]})
    @app.post("/sparql", openapi_extra={"requestBody": {"content": takes}})
    async def sparql(request: Request) -> Response:
        """A read-only query of the store. The Accept header chooses JSON, CSV, XML or Turtle."""
        query = read_query(request, await read_body(request, limit))
        accepted = request.headers.get("accept", "").lower()
        form = min((each for each in _ANSWER_FORMS if each in accepted), key=accepted.index, default="turtle")
        content, media_type = await queries.ask(query, form)
        return Response(content, media_type=media_type)


def _json(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type="application/json")


async def _unreadable(_: Request, error: Exception) -> Response:
    return JSONResponse({"detail": str(error)}, 422)
