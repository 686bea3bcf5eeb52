"""The API's OpenAPI description and the messages' JSON Schemas, generated from the types."""

from importlib.metadata import version
from typing import Any

import msgspec

from skimtag_streams.messages import SCHEMAS, Input, LabelMessage, TitleMessage


class Accepted(msgspec.Struct):
    id: str
    topic: str


class Refusal(msgspec.Struct):
    error: str
    reason: str


_OPERATIONS = {
    "/v1/label": ("Label one document", "200", LabelMessage),
    "/v1/title": ("Title one document, from its text alone", "200", TitleMessage),
    "/v1/documents": ("Submit a document to the stream; `kind` is required", "202", Accepted),
}
_REFUSALS = {
    "400": "The body is not JSON in UTF-8",
    "401": "The token is missing or wrong",
    "403": "Another site's page, or no token is set off loopback",
    "404": "This worker does not run that stage",
    "413": "The record is too large",
    "422": "A field has the wrong type, or the record is empty",
    "429": "Too many requests",
    "503": "The worker is starting or stopping, or the broker does not answer",
}


def _described(shape: type) -> type:
    """The same type with its raw fields as "anything", since a schema cannot show a raw default."""
    fields: list[Any] = [
        (one.name, Any, None) if one.type is msgspec.Raw else (one.name, one.type, one.default)
        for one in msgspec.structs.fields(shape)
    ]
    return msgspec.defstruct(shape.__name__, fields, namespace={"__doc__": shape.__doc__}, kw_only=True)


def json_schemas() -> dict[str, dict[str, Any]]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {name: dialect | msgspec.json.schema(_described(shape)) for name, shape in SCHEMAS.items()}


def openapi() -> dict[str, Any]:
    shapes: list[type] = [Input, Refusal, LabelMessage, TitleMessage, Accepted]
    references, components = msgspec.json.schema_components(
        map(_described, shapes), ref_template="#/components/schemas/{name}"
    )

    def content(shape: type) -> dict[str, Any]:
        return {"application/json": {"schema": references[shapes.index(shape)]}}

    refusals = {status: {"description": why, "content": content(Refusal)} for status, why in _REFUSALS.items()}
    paths: dict[str, Any] = {
        path: {
            "post": {
                "summary": summary,
                "requestBody": {"required": True, "content": {**content(Input), "message/rfc822": {}}},
                "responses": {status: {"description": "Done", "content": content(shape)}, **refusals},
                "security": [{}, {"token": []}],
            }
        }
        for path, (summary, status, shape) in _OPERATIONS.items()
    }
    for path, summary in ("/healthz", "Liveness"), ("/readyz", "Readiness"), ("/metrics", "Prometheus metrics"):
        paths[path] = {
            "get": {"summary": summary, "responses": {"200": {"description": "Yes"}, "503": {"description": "No"}}}
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "skimtag", "version": version("skimtag")},
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
