"""TypeScript's view of the module, written from the description that the page itself reads."""

from typing import Any

_HEAD = """\
// Written by `make wasm` from engine/module.json. Do not edit it.
// Records, entry points and constants keep their names in Python, where they are explained.

type Argument = object | number | bigint | boolean;
"""


def declarations(description: dict[str, Any]) -> str:
    records = description["records"]
    interfaces = {
        "Records": {name: _fields(layout, records) for name, layout in records.items()},
        "Entries": {
            name: f"(...args: Argument[]) => {_result(entry['results'])}"
            for name, entry in description["entries"].items()
        },
        "Constants": {
            name: "number[]" if isinstance(value, list) else "number"
            for name, value in description["constants"].items()
        },
    }
    lines = [_HEAD]
    for title, members in interfaces.items():
        body = (f"  {name}: {kind};" for name, kind in members.items())
        lines += [f"export interface {title} {{", *body, "}", ""]
    return "\n".join(lines)


def _type(field: dict[str, Any], records: dict[str, Any]) -> str:
    """A field's TypeScript type, as js/engine/memory.js presents it. An int64 is a BigInt."""
    layout, is_array = field["layout"], bool(field["shape"])
    if isinstance(layout, dict):
        names = (f'Records["{name}"]' for name, known in records.items() if known == layout)
        return next(names, _fields(layout, records)) + "[]" * is_array
    is_big = layout in ("int64", "uint64")
    if is_array:
        return f"{'Big' * is_big}{layout.replace('bool', 'uint8').title()}Array"
    return "boolean" if layout == "bool" else "bigint" if is_big else "number"


def _fields(layout: dict[str, Any], records: dict[str, Any]) -> str:
    fields = (f"{name}: {_type(field, records)}" for name, field in layout["fields"].items())
    return f"{{ {'; '.join(fields)} }}"


def _result(results: dict[str, Any]) -> str:
    kinds = [_type(field, {}) for field in results["fields"].values()]
    return "void" if not kinds else kinds[0] if len(kinds) == 1 else f"[{', '.join(kinds)}]"
