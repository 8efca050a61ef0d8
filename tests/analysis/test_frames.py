import pytest

FILES = {
    "shop/cart.py": """
        class Cart:
            def total(self):
                self.sum = 1
                return 1 / 0
        """,
    "shop/json/decoder.py": "def decode():\n    pass\n",
    "web/src/cart.js": "class Cart {\n  add(item) {\n    return item.id\n  }\n}\n",
    "src/main/java/com/shop/Cart.java": """
        package com.shop;
        class Cart {
            Cart() {}
            int pay() { return 1; }
            int pay(int cents) {
                return cents;
            }
        }
        """,
    "go.mod": "module example.com/shop\n",
    "store/store.go": """
        package store

        type DB struct{}

        func (d *DB) Save(n int) {
            panic(n)
        }
        """,
    "src/ledger.rs": """
        pub struct Ledger;
        impl Ledger {
            pub fn post(&self) {
                panic!()
            }
        }
        """,
    "app/models/order.rb": "class Order\n  def paid?\n    raise 'x'\n  end\nend\n",
    "src/Tax.php": """
        <?php
        namespace Shop;
        class Tax {
          function rate() {
            other();
          }
        }
        """,
    "Billing/Invoice.cs": """
        namespace Shop.Billing;
        class Invoice {
            async Task SendAsync(string to) {
                await Mail(to);
            }
        }
        """,
}
FRAMES = {
    "shop/cart.py:2": [
        '  File "/srv/app/shop/cart.py", line 3, in total',
        '  File "/v/lib/python3.9/site-packages/shop/cart.py", line 90, in total\n    x = 1',
        '  File "C:\\Users\\A B\\shop\\cart.py", line 4, in <listcomp>',
        '  File "/app/cart.py", line 4, in total',
        "shop/cart.py:4: in total",
        "shop/cart.py:4: ZeroDivisionError",
        "/ci/build/shop/cart.py:4",
        'Traceback (most recent call last):\n  File "/a/shop/json/decoder.py", line 2, in decode\n'
        '  File "/a/shop/cart.py", line 4, in total\n  File "/a/other.py", line 4, in f\nKeyError',
    ],
    "web/src/cart.js:2": [
        "    at Cart.add (/home/u/shop/web/src/cart.js:3:17)",
        "at async Cart.add [as put] (file:///C:/Program%20Files%20(x86)/web/src/cart.js:3:17)",
        "at /home/u/shop/web/src/cart.js:3:17",
        "at Object.<anonymous> (webpack:///./src/cart.js?ab12:3:17)",
    ],
    "src/main/java/com/shop/Cart.java:5": [
        "\tat com.shop.Cart.pay(Cart.java:6)",
        "at app//com.shop.Cart.lambda$pay$0(Cart.java:6) ~[shop.jar:1.0]",
    ],
    "src/main/java/com/shop/Cart.java:3": ["at com.shop.Cart.<init>(Cart.java:3)"],
    "store/store.go:5": [
        "example.com/shop/store.(*DB).Save(0xc000010000, {0x1, 0x2})",
        "\t/home/u/go/src/shop/store/store.go:6 +0x1d",
        "example.com/shop/store.(*DB).Save.func1()\n\t/build/store/store.go:66 +0x1d",
    ],
    "src/ledger.rs:3": [
        "   4: shop::ledger::Ledger::post::{{closure}}\n             at ./src/ledger.rs:4:9",
        "  12:     0x55d0c - shop::ledger::Ledger::post::h0123456789abcdef",
        "thread 'main' panicked at src/ledger.rs:4:9:",
        "at /home/u/.cargo/registry/src/index/shop-1.2.0/src/ledger.rs:4:9",
    ],
    "app/models/order.rb:2": [
        "/var/www/app/models/order.rb:3:in `paid?'",
        "\tfrom app/models/order.rb:30:in 'block (2 levels) in Order#paid?'",
    ],
    "src/Tax.php:4": [
        "#0 /var/www/src/Tax.php(5): other()",
        "#1 /var/www/vendor/a/b/Run.php(9): Shop\\Tax->rate(1)",
        "PHP Warning:  Undefined variable $a in /var/www/src/Tax.php on line 5",
    ],
    "Billing/Invoice.cs:3": [
        "   at Shop.Billing.Invoice.SendAsync(String to) in C:\\src\\Billing\\Invoice.cs:line 4",
        "   at Shop.Billing.Invoice.<SendAsync>d__3.MoveNext()",
    ],
}


def test_a_frame_names_its_function(project):
    project.write(FILES)
    for place, frames in FRAMES.items():
        for frame in frames:
            symbol = project.call("read_symbol", symbol_name=frame)["symbol"]
            assert f"{symbol['file']}:{symbol['line']}" == place, frame


def test_search_and_impact_take_frames_too(project):
    frame = FRAMES["src/Tax.php:4"][0]
    assert project.write(FILES).search(frame) == [project.impact(frame)["symbol"]["name"]]


@pytest.mark.parametrize(
    "frame",
    [
        'File "/usr/lib/python3.11/json/decoder.py", line 2, in decode',
        'File "/v/site-packages/other/cart.py", line 3, in total',
        "at Cart.add (/app/node_modules/other/src/cart.js:3:17)",
        "at org.other.Cart.pay(Cart.java:6)",
    ],
)
def test_a_librarys_frame_is_not_taken_for_the_projects(project, frame):
    error = project.write(FILES).error("read_symbol", symbol_name=frame)
    assert error.startswith("symbol_not_found") and "is in no indexed file" in error


def test_a_frame_that_fits_two_files_is_ambiguous(project):
    project.write({f"{name}/lib/util.py": "def run():\n    pass\n" for name in "ab"})
    error = project.error("read_symbol", symbol_name='File "/x/lib/util.py", line 2, in run')
    assert "a/lib/util.py:run" in error and "b/lib/util.py:run" in error
