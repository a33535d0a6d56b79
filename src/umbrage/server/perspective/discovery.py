"""The discovery document, from which Google's client libraries build their methods."""

from typing import Any

VERSION = "v1alpha1"
_METHODS = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}


def discovery_document(root_url: str) -> dict[str, Any]:
    """It names no `auth` scopes, since those would send clients looking for Google credentials."""
    schemas = [f"{name}{side}" for name in _METHODS.values() for side in ("Request", "Response")]
    methods = {
        method: {
            "id": f"commentanalyzer.comments.{method}",
            "path": f"{VERSION}/comments:{method}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": f"{name}Request"},
            "response": {"$ref": f"{name}Response"},
        }
        for method, name in _METHODS.items()
    }
    return {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Umbrage, standing in for the Perspective API",
        "protocol": "rest",
        "rootUrl": root_url,
        "baseUrl": root_url,
        "servicePath": "",
        "batchPath": "batch",
        "parameters": {
            "key": {"type": "string", "location": "query"},
            "alt": {"type": "string", "location": "query", "default": "json", "enum": ["json"]},
        },
        "resources": {"comments": {"methods": methods}},
        "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in schemas},
    }
