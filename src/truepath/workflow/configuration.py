"""The workflow's config, checked against its schema with messages that name the setting at fault."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, cast

import yaml
from jsonschema import Draft202012Validator, ValidationError
from jsonschema.protocols import Validator

from truepath.catalogue import OPTIONS
from truepath.errors import InputError
from truepath.models import MODELS
from truepath.studies.design import Section, batches, cells

# In these sections whatever looks like a number is one, apart from the few settings that hold free text.
NUMERIC_SECTIONS = ("tutorials", "studies", "tracks", "notebooks")
FREE_TEXT = {"animal", "file", "files", "read", "title", "titles"}
FREE_TEXT |= {name for name, option in OPTIONS.items() if option.schema.get("type") == "string"}


def checked(config: Section, schema_file: Path) -> dict[str, Any]:
    """The config, ready to use, or an `InputError` that lists all that is wrong with it."""
    tidy = {**config, **_tidy({name: config.get(name) for name in NUMERIC_SECTIONS})}
    tidy = {name: section for name, section in tidy.items() if section is not None}
    schema = _schema(schema_file)
    validator = Draft202012Validator(schema)
    faults = {_explain(error) for error in validator.iter_errors(tidy)}
    faults = faults or set(_faults_of_studies(tidy, validator.evolve(schema=schema["$defs"]["cell"])))
    if faults:
        raise InputError("\n  ".join(["The config cannot be used:", *sorted(faults)]))
    return tidy


def _schema(file: Path) -> Any:
    """The file's rules, with the options, models and parameters that the library declares."""
    schema = yaml.safe_load(file.read_text(encoding="utf-8"))
    schema["properties"]["tracks"]["properties"] |= {name: each.schema for name, each in OPTIONS.items()}
    kinds = {
        each.name: each.kind for model in MODELS.values() for each in (model.sigma, *model.shape_parameters)
    }
    terms = schema["$defs"]
    terms["model"] = {"enum": list(MODELS)}
    terms["parameter"] = {"enum": sorted([*kinds, "tau"])}
    terms["parameters"]["properties"] = {
        name: terms["fraction" if kind == "fraction" else "positive"] for name, kind in kinds.items()
    }
    return schema


def _faults_of_studies(config: Section, validator: Validator) -> Iterator[str]:
    studies = config.get("studies", {})
    if config.get("study") and config["study"] not in studies:
        yield f"study: there is no study {config['study']!r}. Choose from {', '.join(studies)}."
    for name, study in studies.items():
        try:
            batches(study)
        except InputError as error:
            yield f"studies.{name}: {error}."
            continue
        for cell in cells(study):
            yield from (_explain(error, "studies", name) for error in validator.iter_errors(cell.settings))


def _tidy(value: Any) -> Any:
    """Drop null settings, and read the numbers that arrive as text: YAML's 1e6, and all inside `--config`.

    A user's config is merged into the default key by key, so null is the only way to take a default away.
    """
    if isinstance(value, Mapping):
        given = {str(key): item for key, item in value.items() if item not in (None, "null")}
        return {key: item if key in FREE_TEXT else _tidy(item) for key, item in given.items()}
    if isinstance(value, list):
        return [_tidy(item) for item in value]
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+(\.\d*)?([eE][-+]?\d{1,2})?", value):
        return int(float(value)) if float(value).is_integer() else float(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value


def _explain(error: ValidationError, *above: str) -> str:
    place = ".".join(map(str, [*above, *error.absolute_path])) or "the top level"
    rule = error.schema if isinstance(error.schema, Mapping) else {}
    if error.validator != "additionalProperties":
        return f"{place}: {rule.get('description', error.message)}."
    known = list(rule["properties"])
    unknown = [str(key) for key in cast(Section, error.instance) if key not in known]
    close = get_close_matches(unknown[0], known, n=1)
    remedy = f"Did you mean {close[0]!r}?" if close else f"The settings there are {', '.join(known)}."
    return f"{place}: there is no setting {' or '.join(map(repr, unknown))}. {remedy}"
