"""Whatever the arguments, a tool gives a result that fits its schema, or a declared error."""

import json
import os
import random
import webbrowser

import pytest
from jsonschema import Draft202012Validator
from msgspec.json import encode

from codecairn.base.errors import CodecairnError, InvalidArgument
from codecairn.tools.calling import call_tool
from codecairn.tools.fitting import MAX_RESULT_BYTES
from codecairn.tools.registry import all_tools
from codecairn.tools.schemas import schema_of
from codecairn.workspace.session import Session
from support.projects import make_repository, write_files

CALLS = 80
FILES = {
    "shop/__init__.py": "",
    "shop/cart.py": '''
        import os
        from shop.tax import rate

        class Cart:
            """Holds what the customer has chosen."""
            def total(self):
                return rate() * int(os.environ.get("SHOP_FEE", "2"))
        ''',
    "shop/tax.py": "def rate():\n    return 1\n\ndef total():\n    return total()\n",
    "tests/test_cart.py": "from shop.cart import Cart\n\ndef test_total():\n    Cart().total()\n",
}
MEANINGFUL = [
    *("rate", "total", "Cart", "Cart.total", "shop", "shop/tax.py", "shop/tax.py:1", "project"),
    *(
        "shop/cart.py:Cart",
        "HEAD",
        "main",
        "SCAN:shop",
        "reviewer",
        "path:shop",
        "symbol:rate",
        "1",
    ),
]
# No path here leads out of the test's own temporary folder.
AWKWARD = [
    *("", " ", ".", "..", "../outside.py", "link.py", "~", "shop\\tax.py", "shop/tax.py:0", ":"),
    *("shop/tax.py:" + "9" * 5000, "shop/tax.py/x", "²", "--help", "-", "a..b", "@{", "HEAD~9"),
    *('"', "'", "a;;b", "NOT (", "*", "%_", "a|b", "[", "\\", "{0}", "</script>", "\n", "a\r\nb"),
    *("库存", "😀", "İß", "\ud800", "a\0b", "\x1b[0m", "x" * 300, "word " * 4000),
]
WRONG = [None, True, -1, 1.5, 10**30, "x", "[", [], [None], [[]], {}, {"x": 1}]


def draw(schema, chance, apt):
    """`apt` has, for some arguments, a value that names something, so that calls go deeper."""
    if chance.random() < 0.04:
        return chance.choice(WRONG)
    if "enum" in schema:
        return chance.choice([*schema["enum"], str(schema["enum"][0]).upper()])
    match schema["type"]:
        case "string":
            longest = schema.get("maxLength", 100_000)
            edges = ["y" * longest, "y" * (longest + 1)]
            return chance.choice(MEANINGFUL if chance.random() < 0.6 else AWKWARD + edges)
        case "boolean":
            return chance.choice([True, False, "true", "False"])
        case "integer" | "number":
            low, high = schema["minimum"], schema["maximum"]
            return chance.choice([low, low, low + 1, high, low - 1, high + 1, str(low)])
        case "array":
            items = [
                draw(schema["items"], chance, apt) for _ in range(chance.choice([0, 1, 1, 2, 5]))
            ]
            return json.dumps(items) if chance.random() < 0.1 else items
    required = schema.get("required", ())
    return {
        name: apt[name] if name in apt and chance.random() < 0.5 else draw(inner, chance, apt)
        for name, inner in schema["properties"].items()
        if chance.random() < (0.97 if name in required else 0.4)
    }


@pytest.mark.parametrize("tool", list(all_tools()), ids=lambda tool: tool.name)
def test_any_arguments(tool, host, tmp_path, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda *_, **__: pytest.fail("opened a browser"))
    root = make_repository(tmp_path / "around" / "project", FILES)
    write_files(root, {"../outside.py": "def kept_outside(): ...\n"})
    write_files(root, {"shop/tax.py": "def rate(country):\n    return 2\n"})
    if os.name == "posix":
        (root / "link.py").symlink_to("../outside.py")
    session = Session(host, root, cwd=root)
    memo = {"entity": "rate", "path": "shop/tax.py", "content": "Rounded per line."}
    (memo_id,) = call_tool(session, "memo", {"items": [memo]}).ids
    apt = {"memo_id": memo_id, "name": "reviewer", "symbol_name": "rate", "scope": "shop"}

    chance = random.Random(tool.name)
    given = schema_of(tool.arguments)
    validator = Draft202012Validator(schema_of(tool.result))
    answered = 0
    for _ in range(CALLS):
        arguments = draw(given, chance, apt)
        if not isinstance(arguments, dict):
            continue
        if "open_browser" in given["properties"]:
            arguments["open_browser"] = False
        session.bind(str(root))
        shown = repr(arguments)[:500]
        try:
            result = encode(call_tool(session, tool.name, arguments))
        except CodecairnError as error:
            assert isinstance(error, (InvalidArgument, *tool.errors)), f"{error} for {shown}"
            assert error.code != "internal_error" and error.next_step, shown
            assert len(str(error)) <= MAX_RESULT_BYTES, shown
        else:
            validator.validate(json.loads(result))
            assert len(result) <= MAX_RESULT_BYTES and b"kept_outside" not in result, shown
            answered += 1
    session.close()
    assert answered, "no call got past the arguments"
