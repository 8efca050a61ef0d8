from pathlib import Path

from support.editors import lsp_client
from support.projects import make_repository

VIEWS = """\
class Basket:
    def total(self): ...
def show():
    return render_template("cart.html", cart=Basket())
"""
PAGE = "templates/cart.html"


def test_a_template_leads_to_members_and_is_marked_when_one_goes(root: Path) -> None:
    make_repository(root, {"app.py": VIEWS, PAGE: "<p>é {{ cart.total }}</p>\n"})
    with lsp_client(root) as editor:

        def places(request, path, text, **more):
            where = editor.at(path, text)
            return editor.places(editor.request(f"textDocument/{request}", **where, **more))

        [member] = places("definition", PAGE, "to|tal")
        assert member.startswith("app.py:2")
        [page] = places("definition", "app.py", '"ca|rt.html')
        assert page.startswith(f"{PAGE}:1")
        [use] = places("references", "app.py", "to|tal", context={"includeDeclaration": False})
        assert use.startswith(f"{PAGE}:1") and use.endswith("total")
        hover = editor.request("textDocument/hover", **editor.at(PAGE, "to|tal"))
        assert "def total(self)" in hover["contents"]["value"]
        editor.open(PAGE)
        editor.open("app.py")
        editor.type("app.py", VIEWS.replace("total", "amount"))
        [mark] = editor.diagnostics(PAGE, 1)
        assert mark["message"] == "`Basket.total` is gone"
        editor.type("app.py", VIEWS)
        assert editor.diagnostics(PAGE, 0) == []
