"""The workflow's config, checked against its schema with messages that name the setting at fault."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

import yaml
from jsonschema import Draft202012Validator, ValidationError

from truepath.errors import InputError

Settings = Mapping[str, Any]

# Sections that hold no free text, so that whatever looks like a number is one.
NUMERIC_SECTIONS = ("tutorials", "studies")


def checked(config: Settings, schema_file: Path) -> dict[str, Any]:
    """The config, ready to use, or an `InputError` that lists all that is wrong with it."""
    tidy = {key: _tidy(value) if key in NUMERIC_SECTIONS else value for key, value in config.items()}
    schema = yaml.safe_load(schema_file.read_text(encoding="utf-8"))
    faults = sorted({_explain(error) for error in Draft202012Validator(schema).iter_errors(tidy)})
    if faults:
        raise InputError("\n  ".join(["The config cannot be used:", *faults]))
    return tidy


def _tidy(value: Any) -> Any:
    """Drop null settings, and read the numbers that arrive as text: YAML's 1e6, and all inside `--config`.

    A user's config is merged into the default key by key, so null is the only way to take a default away.
    """
    if isinstance(value, Mapping):
        return {str(key): _tidy(item) for key, item in value.items() if item not in (None, "null")}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d*)?([eE][-+]?\d{1,2})?", value):
        return int(float(value)) if float(value).is_integer() else float(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value


def _explain(error: ValidationError) -> str:
    place = ".".join(map(str, error.absolute_path)) or "the top level"
    rule = error.schema if isinstance(error.schema, Mapping) else {}
    if error.validator != "additionalProperties":
        return f"{place}: {rule.get('description', error.message)}."
    known = list(rule["properties"])
    unknown = [str(key) for key in cast(Settings, error.instance) if key not in known]
    close = get_close_matches(unknown[0], known, n=1)
    remedy = f"Did you mean {close[0]!r}?" if close else f"The settings there are {', '.join(known)}."
    return f"{place}: there is no setting {' or '.join(map(repr, unknown))}. {remedy}"
