"""Each case marks a line that asks for a route with `=> handler`. No other line may be linked."""

import re
from pathlib import Path

import pytest

from codecairn.analysis.clients import clients_in
from support.questions import asked, names

TEXT = Path(__file__).with_name("clients.md").read_text()
CASES = {
    section.partition("\n")[0]: dict(re.findall(r"```\w+ path=(\S+)\n(.*?)```", section, re.DOTALL))
    for section in TEXT.split("\n## ")[1:]
}
API = """\
from fastapi import FastAPI
import sqlite3
app = FastAPI()
@app.post("/orders")
def add_order():
    sqlite3.connect("shop.db").execute("insert")
"""
WEB = """\
export function place() { return fetch("/orders", { method: "POST" }); }
export function onClick() { place(); }
"""


def linked(project):
    """Asks for each route by itself, as a question does, and for all at once."""
    with project.session.workspace().index.fresh(patience=None) as view:
        clients = clients_in(view.graph)
        each = {route: clients.of_route(route) for route in clients.table.routes}
        each = {route: [c for c in cs if c.request.kind != "written"] for route, cs in each.items()}
        assert each == clients.by_route()
        return {
            (c.file, c.request.line, r.handler.name) for r, found in each.items() for c in found
        }


def marked(files):
    return {
        (path, number, name)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for name in re.findall(r"(?<=[#/-] )=> ([\w, ]+)", line)
        for name in re.findall(r"\w+", name)
    }


@pytest.mark.parametrize("case", CASES)
def test_links_are_as_marked_and_the_same_after_edits(root, case):
    files = CASES[case]
    with asked(root) as project:
        assert linked(project.write(files)) == marked(files)
        for path, text in files.items():
            linked(project.write({path: text[: len(text) // 2]}))
            assert linked(project.write({path: text})) == marked(files), path


def test_a_client_is_a_caller_of_the_route_and_of_its_handler(root):
    with asked(root) as project:
        project.write({"api.py": API, "web.ts": WEB})
        for name in ("POST /orders", "add_order"):
            impact = project.impact(name)
            [row] = impact["callers"]
            assert (row["name"], row["line"], row["via"]) == ("place", 1, "request")
            assert row["confidence"] == "likely"
            assert names(impact["indirect_callers"]) == ["onClick"]
        assert names(project.impact("place", direction="forward")["callees"]) == ["add_order"]


def test_handlers_written_in_place_have_their_own_clients(root):
    server = (
        "import express from 'express';\nconst app = express();\n"
        "app.post('/orders', (q, r) => 1);\napp.get('/orders', (q, r) => 2);\n"
    )
    with asked(root) as project:
        project.write({"server.js": server, "web.ts": WEB})
        assert names(project.impact("POST /orders")["callers"]) == ["place"]
        assert not project.impact("GET /orders")["callers"]


def test_a_flow_runs_from_a_click_to_the_database_and_back(root):
    with asked(root) as project:
        project.write({"api.py": API, "web.ts": WEB})
        flow = project.call("flow_trace", symbol_name="onClick", mode="standard")
        assert names(flow["steps"]) == ["onClick", "place", "add_order"]
        assert "database" in [row["effect"] for row in flow["side_effects"]]
        back = project.call("flow_trace", symbol_name="add_order", direction="backward")
        assert names(back["steps"]) == ["add_order", "place", "onClick"]


def test_a_path_in_a_constant_or_a_document_is_a_mention(root):
    files = {
        "api.py": API,
        "paths.ts": 'export const ORDERS = "/orders";\nexport const OTHER = "/old/orders";\n',
        "web.ts": 'import { ORDERS } from "./paths";\naxios.post(ORDERS);\n',
        "README.md": "Try `curl -d a http://localhost:80/orders`.\nNot `/orders/7` or orders.\n",
    }
    with asked(root) as project:
        impact = project.write(files).impact("POST /orders")
    assert [(row["file"], row["line"]) for row in impact["callers"]] == [("web.ts", 2)]
    assert [(r["file"], r["line"]) for r in impact["mentions"]] == [
        ("paths.ts", 1),
        ("README.md", 1),
    ]


def test_a_call_of_an_inherited_method_requests_its_receivers_path(root):
    web = """\
class Store { add() { return axios.post(this.path); } }
class Orders extends Store { path = "/orders"; }
class Carts extends Store { path = "/carts"; }
export function order() { new Orders().add(); }
export function cart() { new Carts().add(); }
"""
    with asked(root) as project:
        project.write({"api.py": API, "web.ts": web})
        assert names(project.impact("add_order")["callers"]) == ["Orders", "order"]
        assert "add_order" in names(project.call("flow_trace", symbol_name="order")["steps"])
        assert "add_order" not in names(project.call("flow_trace", symbol_name="cart")["steps"])


def test_requests_that_no_route_answers_are_listed(root):
    other = "fetch('https://pay.example.org/v1/charges');\naxios.delete(`${API}/carts/${id}`);\n"
    with asked(root) as project:
        project.write({"api.py": API, "web.ts": WEB + other})
        with project.session.workspace().index.fresh(patience=None) as view:
            found = [client.request.name for client in clients_in(view.graph).unmatched()]
    assert found == ["GET pay.example.org/v1/charges", "DELETE /carts/{id}"]
