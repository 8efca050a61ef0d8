from pathlib import Path

from support.editors import lsp_client
from support.projects import make_repository

API = """\
from fastapi import FastAPI
app = FastAPI()
@app.post("/orders")
def add_order(): ...
"""
WEB = 'export const place = () => fetch("/orders", { method: "POST" });\n'


def test_a_request_leads_to_its_handler_and_is_marked_when_the_route_goes(root: Path) -> None:
    make_repository(root, {"api.py": API, "web.ts": WEB})
    with lsp_client(root) as editor:
        on_url = editor.at("web.ts", "/ord|ers")
        [handler] = editor.places(editor.request("textDocument/definition", **on_url))
        assert handler.startswith("api.py:4")
        assert "add_order" in editor.request("textDocument/hover", **on_url)["contents"]["value"]
        on_handler = editor.at("api.py", "add_|order")
        context = {"includeDeclaration": False}
        [use] = editor.places(
            editor.request("textDocument/references", **on_handler, context=context)
        )
        assert use.startswith("web.ts:1") and "/orders" in use
        editor.open("web.ts")
        editor.open("api.py")
        editor.type("api.py", API.replace("/orders", "/carts"))
        [mark] = editor.diagnostics("web.ts", 1)
        assert mark["message"] == "The route `POST /orders` is gone: it is now `POST /carts`"
        editor.type("api.py", API)
        assert editor.diagnostics("web.ts", 0) == []
