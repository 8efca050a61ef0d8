from support.entry_points import files_of, listed
from support.projects import make_repository
from support.questions import Project, names

SHOP = {
    "app.py": """
        from flask import Flask
        from orders import bp
        app = Flask(__name__)
        app.register_blueprint(bp, url_prefix="/orders")
        """,
    "orders.py": """
        from flask import Blueprint
        from stock import reserve
        bp = Blueprint("orders", __name__)

        @bp.post("")
        def create():
            return reserve(1)

        @bp.get("/<int:id>")
        def show(id):
            return id
        """,
    "stock.py": """
        def reserve(count):
            return take(count)

        def take(count):
            return count
        """,
}
INLINE = """
    const app = require('express')();
    function load() {}
    function save() {}
    app.get('/a', (req, res) => {
      load();
    });
    app.post('/a', (req, res) => {
      save();
    });
    """


def test_routes_follow_edits_to_other_files(project: Project) -> None:
    assert "POST /orders -> create" in listed(project.write(SHOP))
    project.type("app.py", (project.root / "app.py").read_text().replace("/orders", "/sales"))
    assert listed(project) == ["GET /sales/<int:id> -> show", "POST /sales -> create"]
    project.write({"orders.py": None, "package.json": '{"bin": {"x": "x.js"}}'})
    assert listed(project) == ["x -> ?"]
    project.write({"package.json": '{"bin": {"y": "x.js"}}'})
    assert listed(project) == ["y -> ?"]


def test_a_route_names_its_handler_in_every_tool(project: Project) -> None:
    project.write(SHOP)
    flow = project.call("flow_trace", symbol_name="POST /orders")
    assert names(flow["steps"]) == ["create", "reserve", "take"]
    assert names(flow["entry_points"]) == ["POST /orders"]
    for name in ("GET /orders/<int:id>", "get /orders/{id}", "/orders/42", "GET /orders/42/"):
        assert project.call("read_symbol", symbol_name=name)["symbol"]["name"] == "show"
    assert names(project.impact("POST /orders", direction="forward")["callees"]) == ["reserve"]
    assert project.search("/orders") == ["POST /orders", "GET /orders/<int:id>"]
    [row] = project.call("code_search", query="POST /orders")["matches"]
    assert (row["kind"], row["file"], row["line"]) == ("route", "orders.py", 5)
    assert "`POST /orders`" in project.error("flow_trace", symbol_name="PUT /orders")


def test_a_handler_written_in_place_is_only_its_own_lines(project: Project) -> None:
    project.write({"app.js": INLINE})
    assert names(project.call("flow_trace", symbol_name="POST /a")["steps"]) == ["POST /a", "save"]
    assert names(project.call("flow_trace", symbol_name="load")["entry_points"]) == ["GET /a"]
    source = project.call("read_symbol", symbol_name="GET /a")["source"]
    assert source == "app.get('/a', (req, res) => {\n  load();\n});"
    impact = project.impact("GET /a", direction="both")
    assert (names(impact["callees"]), impact["callers"]) == (["load"], [])
    assert "`GET /a`, `POST /a`" in project.error("flow_trace", symbol_name="/a")


def test_a_command_is_found_and_traced_by_its_name(project: Project) -> None:
    project.write(files_of("Commands of manifests, Click and Typer"))
    assert project.search("db init-all")[0].endswith(" db init-all")
    assert names(project.call("flow_trace", symbol_name="shop run")["steps"]) == ["serve"]


def test_a_diff_lists_the_routes_that_reach_it(project: Project) -> None:
    make_repository(project.root, SHOP)
    project.write({"stock.py": SHOP["stock.py"].replace("return count", "return -count")})
    [route] = project.call("diff_impact")["routes"]
    assert (route["name"], route["handler"]) == ("POST /orders", "create")
