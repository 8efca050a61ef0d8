"""Uses that no link explains, in lenses and warnings."""

from lsprotocol import types

from support.editors import lsp_client
from support.projects import make_repository

FILES = {"tax.py": "def vat_rate():\n    return 2\n", "page.twig": "<p>😀</p>\n😀 {{ vat_rate() }}"}


def test_a_lens_counts_mentions_and_a_leftover_is_marked_until_mended(root):
    with lsp_client(make_repository(root, FILES)) as editor:
        editor.open("tax.py")
        lens, *_ = editor.request(types.TEXT_DOCUMENT_CODE_LENS, **editor.document("tax.py"))
        title = editor.request(types.CODE_LENS_RESOLVE, **lens)["command"]["title"]
        assert title.startswith("0 callers (1 mention)")
        editor.type("tax.py", "tax_rate", replacing="vat_rate")
        (problem,) = editor.diagnostics("page.twig", 1)
        assert problem["code"] == "leftover"
        assert editor.shown(editor.uri("page.twig"), problem["range"]) == "page.twig:2:vat_rate"
        editor.open("page.twig")
        editor.type("page.twig", "tax_rate", replacing="vat_rate")
        editor.diagnostics("page.twig", 0)


def test_a_query_is_marked_when_its_field_is_renamed(root):
    files = {
        "models.py": "from django.db import models\nclass A(models.Model):\n    age = models.F()\n",
        "views.py": "from models import A\nA.objects.order_by('-age')\n",
    }
    with lsp_client(make_repository(root, files)) as editor:
        editor.open("models.py")
        editor.type("models.py", "years", replacing="age")
        (problem,) = editor.diagnostics("views.py", 1)
        assert editor.shown(editor.uri("views.py"), problem["range"]) == "views.py:2:age"
