import re

import pytest

SHOP = {
    "src/shop/__init__.py": "from shop.cart import Cart\n",
    "src/shop/cart.py": """
        class Base:
            def clear(self): ...


        class Cart(Base):
            def total(self):
                subtotal = 1
                return subtotal


        def total(): ...
        """,
    "src/shop/tax.py": "def total(): ...\n\n\ndef rate(): ...\n",
    "tests/tax.py": "def rate(): ...\n",
}


def place(project, name):
    symbol = project.call("read_symbol", symbol_name=name)["symbol"]
    return f"{symbol['file']}:{symbol['line']} {symbol['name']}"


def offered(message):
    return re.findall("`([^`]+)`", message)


def test_every_form_of_a_name(project):
    project.write(SHOP)
    for name in (
        "Cart.total",
        " `Cart.total()` ",
        "Cart::total",
        "Cart#total",
        "(*Cart).total",
        "shop.cart.Cart.total",
        "cart.Cart.total",
        "shop.Cart.total",
        "src/shop/cart.py:Cart.total",
        "src/shop/cart.py::Cart::total",
        "./src/shop/cart.py:6",
        "src\\shop\\cart.py:8",
        "cart.py:7:9",
        f"{project.root}/src/shop/cart.py:Cart.total",
    ):
        assert place(project, name) == "src/shop/cart.py:6 Cart.total", name


def test_a_whole_name_beats_the_end_of_a_longer_one(project):
    project.write(SHOP)
    assert place(project, "src/shop/cart.py:total") == "src/shop/cart.py:11 total"
    assert place(project, "shop.cart.total") == "src/shop/cart.py:11 total"


def test_a_file_by_path_module_or_a_line_outside_any_definition(project):
    project.write(SHOP)
    for name in ("src/shop/cart.py", "cart.py", "shop.cart", "cart.py:3"):
        assert place(project, name) == "src/shop/cart.py:1 cart.py"


@pytest.mark.parametrize(
    ("files", "name", "count"),
    [
        (SHOP, "total", 3),
        (SHOP, "tax.py", 2),
        (SHOP, "tax.py:rate", 2),
        ({"a b.py": "if x:\n    def f(): ...\nelse:\n    def f(): ...\n"}, "f", 2),
        ({"A.java": "class A { void f() {} void f(int a) {} }"}, "A.f", 2),
    ],
)
def test_each_offered_name_means_a_different_definition(project, files, name, count):
    message = project.write(files).error("read_symbol", symbol_name=name)
    assert message.startswith("ambiguous_symbol: ")
    assert len(set(offered(message))) == count
    for choice in offered(message):
        assert project.impact(choice)["symbol"]["file"] in choice


def test_a_class_is_not_ambiguous_with_its_constructor(project):
    project.write({"A.java": "class A {\n  A() {}\n}\n"})
    assert place(project, "A") == "A.java:1 A"
    assert place(project, "A.java:2").startswith("A.java:2 ")


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("Cart.totl", "src/shop/cart.py:Cart.total"),
        ("cart.Total", "src/shop/cart.py:Cart.total"),
        ("CART", "src/shop/cart.py:Cart"),
        ("Cart.clear", "src/shop/cart.py:Base.clear"),
        ("src/shop/tax.py:totl", "src/shop/tax.py:total"),
        ("missing.py:clear", "src/shop/cart.py:Base.clear"),
        ("clea", "src/shop/cart.py:Base.clear"),
    ],
)
def test_a_near_name_is_suggested_and_never_taken(project, name, first):
    message = project.write(SHOP).error("code_impact", symbol_name=name)
    assert message.startswith("symbol_not_found: ")
    assert first in offered(message)[:2]


def test_bad_names(project):
    project.write(SHOP)
    for name, start in {
        " ": "invalid_argument",
        "cart.py:99": "symbol_not_found: src/shop/cart.py has no line 99",
        "cart.py:0": "symbol_not_found",
        "../secret.py:1": "outside_project",
        ":::": "symbol_not_found",
        "x" * 2000: "symbol_not_found",
    }.items():
        assert project.error("read_symbol", symbol_name=name).startswith(start)


def test_a_name_that_a_package_passes_on_by_a_wildcard(project):
    project.write({"web/__init__.py": "from ._api import *\n", "web/_api.py": "def get(): ...\n"})
    assert place(project, "web.get") == "web/_api.py:1 get"


def test_a_function_that_is_wrapped_under_its_own_name(project):
    project.write({"m.py": "def view(): ...\n\n\nview = wrap(view)\n"})
    assert place(project, "view") == "m.py:1 view"


def test_a_command_comes_before_a_heading(project):
    script = '[project]\nname = "shop"\n[project.scripts]\nshop = "cli:run"\n'
    project.write({"pyproject.toml": script, "cli.py": "def run(): ...\n", "README.md": "# shop\n"})
    assert place(project, "shop") == "cli.py:1 run"


def test_overloads_are_offered_with_their_signatures(project):
    project.write({"A.java": "class A {\n  void f(int n) {}\n  void f(String s) {}\n}\n"})
    message = project.error("read_symbol", symbol_name="A.f")
    assert "`A.java:2` for void f(int n), `A.java:3` for void f(String s)" in message
