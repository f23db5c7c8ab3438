"""Request bodies, checked against Discord's published OpenAPI file, if TEST_DISCORD_SCHEMA names a copy."""

import json
import os
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

FILE = os.environ.get("TEST_DISCORD_SCHEMA")


@cache
def _specification():
    specification = json.loads(Path(FILE).read_bytes())
    # discord.py sends some ids as numbers, and knows of media channels. Discord takes both.
    schemas = specification["components"]["schemas"]
    schemas["SnowflakeType"]["type"] = ["string", "integer"]
    schemas["ChannelTypes"]["oneOf"].append({"const": 16})
    return specification


@cache
def _routes():
    """The most literal first, so that @original is not taken for an id."""
    paths = sorted(_specification()["paths"].items(), key=lambda item: item[0].count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", template)), template) for template, _ in paths]


@cache
def _validator(method, template, callback_type):
    specification = _specification()
    schema = specification["paths"][template][method]["requestBody"]["content"]["application/json"]["schema"]
    if callback_type:  # trying only the one that applies is faster, and names the fault
        schemas = specification["components"]["schemas"]
        options = (schemas[branch["$ref"].rpartition("/")[2]] for branch in schema["anyOf"])
        [schema] = [option for option in options if callback_type in option["properties"]["type"]["enum"]]
    return Draft202012Validator({**schema, "components": specification["components"]})


@cache
def _fault(method, template, text):
    body = json.loads(text)
    validator = _validator(method, template, body["type"] if template.endswith("/callback") else None)
    error = best_match(validator.iter_errors(body))
    return error and f"{method} {template}: {error.json_path}: {error.message}"


def _check(request):
    template = next((template for pattern, template in _routes() if pattern.fullmatch(request.path)), None)
    if template is None:
        return f"Discord has no {request.path}"
    return _fault(request.method.lower(), template, json.dumps(request.json))


def faults(requests):
    """What Discord would refuse among SimCord's logged requests. Each distinct body is checked once."""
    return [fault for request in requests if FILE and request.json is not None and (fault := _check(request))]
