import json

from support.clients import mcp_client, run_cli
from support.projects import write_files

FILES = {
    "shop/tax.py": 'def rate():\n    """The tax on a sale."""\n    return 1\n',
    "shop/cart.py": "from shop.tax import rate\n\n\ndef total():\n    return rate()\n",
}


def exported(root, what):
    return [json.loads(line) for line in run_cli("export", what, cwd=root).stdout.splitlines()]


def test_commands_print_for_people(root):
    write_files(root, FILES)
    for command, parts in {
        "search tax on sales": ("rate (function)  shop/tax.py:1", "The tax on a sale."),
        "show total": ("4  def total():\n5      return rate()",),
        "impact rate": ("Risk: low (1 call site in 1 file", "shop/cart.py:5  total"),
        "impact total --direction forward": ("line 5:  rate  shop/tax.py:1",),
        "map": ("shop/cart.py  Defines total.", "uses shop/tax.py", "def rate()"),
        "map --level structure": ("  shop/", "source  python"),
    }.items():
        output = run_cli(*command.split(), cwd=root).stdout
        assert all(part in output for part in parts), output


def test_json_is_the_tools_result(root):
    write_files(root, FILES)
    with mcp_client("--mcp-only", cwd=root) as agent:
        wanted = agent.call("code_impact", symbol_name="rate", direction="both")
        assert agent.call("project_map")["packages"]
        assert agent.error("read_symbol", symbol_name="rat").startswith("symbol_not_found")
    printed = run_cli("impact", "rate", "--direction", "both", "--json", cwd=root).stdout
    assert json.loads(printed) == wanted


def test_export_symbols(root):
    write_files(root, {"a.py": "import os\n\n\nclass A:\n    @wrap\n    def f(self):\n        1\n"})
    assert exported(root, "symbols") == [
        {"file": "a.py", "name": "A", "qualified": "A", "kind": "class", "line": 4, "end_line": 7},
        {
            "file": "a.py",
            "name": "f",
            "qualified": "A.f",
            "kind": "method",
            "line": 6,
            "end_line": 7,
        },
    ]


def test_export_calls_has_dispatch_as_possible_and_no_references(root):
    source = """
        package a

        type Shape interface{ Area() int }
        type Box struct{}

        func (b Box) Area() int { return 1 }
        func size(s Shape) int  { return s.Area() }

        var measure = size
        """
    write_files(root, {"go.mod": "module a\n", "a.go": source})
    found = [(c["line"], c["target_line"], c["confidence"]) for c in exported(root, "calls")]
    assert found == [(7, 3, "exact"), (7, 6, "possible")]
