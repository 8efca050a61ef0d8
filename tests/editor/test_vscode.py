"""The built extension, in real VS Code."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from support.clients import mcp_client, run_cli, wait_for
from support.projects import make_repository, write_files
from support.vscode import CLIENTS, PROGRAM, Window, vscode

pytestmark = [pytest.mark.clients, pytest.mark.timeout(600)]

SHOP = {
    "shop/__init__.py": "",
    "shop/pricing.py": """
        from decimal import ROUND_HALF_EVEN, Decimal

        CENT = Decimal("0.01")


        def tax_rate(country):
            return Decimal("0.19") if country == "DE" else Decimal("0.20")


        def gross_price(net, country):
            price = net * (1 + tax_rate(country))
            return price.quantize(CENT, ROUND_HALF_EVEN)
        """,
    "shop/orders.py": """
        from shop.pricing import gross_price


        def order_total(order):
            return sum(gross_price(n, order.country) for n in order.prices)


        def checkout(order):
            return order.card.charge(order_total(order))
        """,
    "tests/test_orders.py": """
        from shop.orders import order_total


        def test_total_includes_tax(order):
            assert order_total(order) == 119
        """,
}
ROUNDING = "The tax office rejected invoices whose total was a cent off the sum of their lines."


@pytest.fixture
def shop(home: Path) -> Path:
    return make_repository(home / "shop", SHOP)


@pytest.fixture
def installed(home: Path) -> None:
    """Where uv and pipx put it, which is not on PATH."""
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/codecairn").symlink_to(PROGRAM)


def test_a_person_and_an_agent_share_one_index(shop, home, installed):
    with vscode(shop, probe=Path(__file__).with_name("probe")) as window:
        expect(window.status).to_contain_text("codecairn: 4 files")
        with mcp_client("--mcp", cwd=shop) as agent:
            unsaved_text_reaches(agent, window, shop)
            a_memo_arrives_from(agent, window)
            a_new_parameter_marks_its_caller(window)
            the_impact_tree_answers(window)
            memos_are_written_and_found(agent, window)
            the_editors_own_agent_calls_a_tool(window, home)
            the_other_commands_work(agent, window, home)


def unsaved_text_reaches(agent, window: Window, shop: Path) -> None:
    window.open("orders.py", 10, 1)
    window.page.keyboard.type("\n\ndef refund(order): return -order_total(order)\n")
    wanted = {"symbol_name": "order_total"}
    callers = wait_for(
        lambda: [r for r in agent.call("code_impact", **wanted)["callers"] if r["name"] == "refund"]
    )
    assert callers[0]["unsaved"]
    assert agent.call("code_search", query="refund")["matches"][0]["file"] == "shop/orders.py"
    assert "refund" not in (shop / "shop/orders.py").read_text()
    expect(window.status).to_contain_text("1 agent")
    window.command("File: Revert File")


def a_memo_arrives_from(agent, window: Window) -> None:
    window.open("pricing.py", 10, 8)
    expect(window.lens("1 caller")).to_be_visible()
    memo = {"category": "decision", "entity": "gross_price", "path": "shop/pricing.py"}
    agent.call("memo", items=[{**memo, "act": "Rounded per line", "content": ROUNDING}])
    expect(window.lens("1 memo")).to_be_visible()
    expect(hover(window)).to_contain_text(ROUNDING)
    window.page.keyboard.press("Escape")
    window.lens("1 memo").click()
    expect(window.picker).to_contain_text(ROUNDING)
    window.page.keyboard.press("Escape")
    window.lens("1 caller").click()
    expect(window.page.locator(".peekview-widget")).to_contain_text("tax_rate")
    window.page.locator(".peekview-widget .codicon-close").click()


def a_new_parameter_marks_its_caller(window: Window) -> None:
    window.command("View: Close All Editors")
    window.open("pricing.py", 10, 29)
    window.page.keyboard.type(", currency")
    window.command("Problems: Focus on Problems View")
    problems = window.page.locator(".markers-panel")
    expect(problems).to_contain_text("orders.py")
    expect(problems).to_contain_text("currency")


def the_impact_tree_answers(window: Window) -> None:
    window.open("pricing.py", 10, 8)
    window.command("codecairn: Show Impact")
    window.row("order_total").locator(".monaco-tl-twistie").click()
    expect(window.row("checkout")).to_be_visible()
    expect(window.row(ROUNDING)).to_be_visible()
    window.open("pricing.py", 10, 8)
    expect(window.lens("1 to review")).to_be_visible()
    expect(hover(window)).to_contain_text("the code has changed since")
    expect(window.page.locator(".monaco-hover").get_by_text("Quick Fix...")).to_be_visible()
    window.screenshot("editor")
    window.page.keyboard.press("Escape")

    window.command("codecairn: Trace Flow")
    expect(window.row("tax_rate")).to_be_visible()
    window.screenshot("flow")
    window.command("codecairn: Impact of My Changes")
    expect(window.row("Broken calls")).to_be_visible()
    window.screenshot("changes")
    window.row("order_total").click()
    expect(window.page.locator(".tab.active")).to_contain_text("orders.py")


def memos_are_written_and_found(agent, window: Window) -> None:
    window.open("pricing.py", 7, 5)
    window.command("codecairn: Add Memo Here")
    window.answer("Memo on tax_rate", "Books have a lower rate")
    window.pick("pitfall")
    expect(window.row("Books have a lower rate")).to_be_visible()

    window.command("codecairn: Search Memos and Knowledge")
    window.answer("Keywords", "books")
    window.pick("Books have a lower rate")
    window.page.get_by_role("button", name="Revise", exact=True).click()
    revise(window, "Books have a lower rate", "\nSo does food")
    expect(window.row("lower rate So does food")).to_be_visible()
    (memo,) = agent.call("system_recall", keywords="food")["memos"]
    assert (memo["symbol"], memo["category"]) == ("tax_rate", "pitfall")
    assert memo["content"] == "Books have a lower rate\nSo does food"


def revise(window: Window, present: str, more: str) -> None:
    expect(window.page.locator(".tab.active")).to_contain_text("Memo")
    text = window.page.locator(".editor-instance .view-lines").first
    expect(text).to_contain_text(present)
    text.click()
    window.page.keyboard.press("Control+End")
    window.page.keyboard.type(more)
    window.screenshot("revise")
    expect(window.page.locator(".tab.active.dirty")).to_be_visible()
    window.page.keyboard.press("Control+s")
    expect(window.page.locator(".tab.active.dirty")).to_be_hidden()
    window.page.locator(".tab", has_text="pricing.py").click()


def the_editors_own_agent_calls_a_tool(window: Window, home: Path) -> None:
    window.command("MCP: List Servers")
    window.pick("codecairn")
    window.pick("Start Server")
    expect(window.page.locator(".output-view")).to_contain_text(re.compile(r"Discovered\s\d+"))
    window.command("Probe: Call a Tool")
    wait_for((home / "probe.json").exists, "VS Code's call")
    assert json.loads((home / "probe.json").read_text())["matches"][0]["name"] == "tax_rate"
    expect(window.status).to_contain_text("2 agents")


def the_other_commands_work(agent, window: Window, home: Path) -> None:
    persona = agent.call("list_personas")["personas"][0]
    window.command("codecairn: Switch Persona")
    window.pick(persona["display_name"])
    wait_for(lambda: agent.call("list_personas").get("active") == persona["name"], "the persona")

    window.status.click()
    window.pick("Set Up an Agent")
    window.pick("Cursor")
    expect(window.notice("Added codecairn to")).to_be_visible()
    entry = json.loads((home / ".cursor/mcp.json").read_text())["mcpServers"]["codecairn"]
    assert entry["command"] == str(home / ".local/bin/codecairn")

    window.command("codecairn: Reindex")
    expect(window.notice("indexed 4 files")).to_be_visible()
    window.command("codecairn: Show Log")
    expect(window.page.locator(".output-view")).to_contain_text("--version")
    window.command("View: Toggle Panel Visibility")

    window.configure({"codecairn.codeLens": False})
    expect(window.lens("caller")).to_be_hidden()


CART = (
    """\
class Cart:
    @property
    def total(self):
        return self._total

    @total.setter
    def total(self, value):
        self._total = value


def rate():
    return 1


def price():
    return rate()


def bill():
    return price()


def everything():
"""
    + "".join(f"    step_{n}()\n" for n in range(60))
    + "".join(f"def step_{n}(): ...\n" for n in range(60))
)
SHELL_MEMO = "Use $(check) here\n- never $(shell)"


def test_the_views_do_what_they_show(home, installed):
    root = make_repository(home / "till", {"cart.py": CART, "jobs.yaml": "run: cart.rate\n"})
    with vscode(root) as window, mcp_client("--mcp", cwd=root) as agent:
        expect(window.status).to_contain_text("codecairn: 1 file")
        a_memo_lands_on_a_setter(agent, window)
        a_memo_is_retracted_and_brought_back(agent, window)
        the_timeline_is_part_of_the_editor(window, root)
        the_impact_tree_follows_edits(window, root)


def a_memo_lands_on_a_setter(agent, window: Window) -> None:
    window.open("cart.py", 8, 9)
    window.command("codecairn: Add Memo Here")
    window.answer("Memo on Cart.total", "Only the till sets this")
    window.pick("decision")
    (memo,) = wait_for(lambda: agent.call("system_recall", keywords="till")["memos"])
    assert memo["line"] == 7


def a_memo_is_retracted_and_brought_back(agent, window: Window) -> None:
    def found() -> list[str]:
        return [m["content"] for m in agent.call("system_recall", keywords="never")["memos"]]

    agent.call("memo", items=[{"entity": "rate", "content": SHELL_MEMO}])
    window.command("codecairn: Search Memos and Knowledge")
    window.answer("Keywords", "never")
    window.pick("Use $(check) here - never $(shell)")
    window.page.get_by_role("button", name="Retract", exact=True).click()
    expect(window.notice("Retracted the memo")).to_contain_text("$(check)")
    assert found() == []
    window.screenshot("retracted")
    window.notice("Retracted the memo").get_by_role("button", name="Undo").click()
    assert wait_for(found) == [SHELL_MEMO]


def the_timeline_is_part_of_the_editor(window: Window, root: Path) -> None:
    window.command("codecairn: Open Timeline")
    timeline = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    timeline.locator("#search").fill("till")
    expect(timeline.locator(".memo")).to_have_count(1)
    window.screenshot("timeline")
    timeline.get_by_role("button", name="Open", exact=True).click()
    expect(window.page.locator('[id="status.editor.selection"]')).to_contain_text("Ln 7, Col 1")

    window.command("Preferences: Toggle between Light/Dark Themes")
    window.page.locator(".tab", has_text="Timeline").click()
    expect(timeline.locator("html")).to_have_attribute("data-theme", "light")
    expect(timeline.locator("#search")).to_have_value("till")
    window.screenshot("timeline-light")
    assert sorted(path.name for path in root.iterdir()) == [".git", "cart.py", "jobs.yaml"]
    window.page.locator(".tab", has_text="cart.py").click()


def the_impact_tree_follows_edits(window: Window, root: Path) -> None:
    window.open("cart.py", 11, 6)
    window.command("codecairn: Show Impact")
    expect(window.row("run: cart.rate")).to_contain_text("jobs.yaml:1")
    expect(window.row("$(check)")).to_be_visible()
    window.row("price").locator(".monaco-tl-twistie").click()
    expect(window.row("bill")).to_contain_text("cart.py:20")
    window.open("cart.py", 1, 1)
    window.page.keyboard.type("def typed(): rate()\n")
    expect(window.row("typed")).to_be_visible()
    expect(window.row("bill")).to_contain_text("cart.py:21")
    window.open("cart.py", 17, 16)
    window.page.keyboard.type("d")
    expect(window.row("price")).to_be_hidden()
    window.page.keyboard.press("Backspace")
    expect(window.row("bill")).to_contain_text("cart.py:21")  # its parent comes back open
    write_files(root, {"other.py": "from cart import rate\ndef written(): rate()\n"})
    expect(window.row("written")).to_be_visible()
    window.screenshot("impact")

    window.open("cart.py", 24, 6)
    window.command("codecairn: Trace Flow")
    window.row("step_0").click()
    window.page.keyboard.press("End")
    window.row(re.compile(r"^\d+ more")).click()

    def is_last_step_shown() -> bool:
        window.page.keyboard.press("End")  # the tree draws only the rows in view
        return window.row("step_59").is_visible()

    wait_for(is_last_step_shown, "the rest of the steps")

    window.open("cart.py", 1, 1)
    window.page.keyboard.type("def = = ")
    window.command("codecairn: Impact of My Changes")
    expect(window.row("Could not be checked")).to_be_visible()


def hover(window: Window):
    window.command("Show or Focus Hover")
    return window.page.locator(".monaco-editor .monaco-hover:visible")


def test_an_untrusted_workspace_of_two_folders(shop, home, installed):
    other = make_repository(home / "depot", {"stock.py": CART})
    planted = write_files(shop, {"run.sh": f"#!/bin/sh\ntouch {home}/ran\n"}) / "run.sh"
    planted.chmod(0o755)
    workspace = home / "both.code-workspace"
    folders = [{"path": str(shop)}, {"path": str(other)}]
    settings = {"codecairn.path": str(planted)}
    workspace.write_text(json.dumps({"folders": folders, "settings": settings}))
    with vscode(workspace, trusted=False) as window:
        expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
        expect(window.status).to_contain_text("codecairn: 6 files")
        window.open("stock.py", 8, 9)
        window.command("codecairn: Add Memo Here")
        window.answer("Memo on Cart.total", "Holds stock for an hour")
        write_files(other, {"stock.py": "# The getter moves to the setter's lines.\n" * 4 + CART})
        window.pick("decision")
        expect(window.lens("1 memo")).to_be_visible()
        (memo,) = json.loads(run_cli("recall", "stock", "--json", cwd=other).stdout)["memos"]
        assert memo["line"] == 11
        assert "Holds stock" not in run_cli("recall", "stock", cwd=shop).stdout

        window.command("codecairn: Restart")
        window.open("pricing.py", 10, 8)
        window.command("codecairn: Show Impact")
        expect(window.row("order_total")).to_be_visible()
    assert not (home / "ran").exists()


def test_a_failed_start_then_the_offer_to_install(shop, home):
    script = "#!/bin/sh\necho 'No module named tree_sitter' >&2\nexit 1\n"
    broken = write_files(home, {"broken": script}) / "broken"
    broken.chmod(0o755)
    cache = (CLIENTS / "vsix/uv-cache.txt").read_text().strip()
    uv = {"UV_OFFLINE": "1", "UV_CACHE_DIR": cache, "UV_TOOL_BIN_DIR": uv_alone(home)}
    with vscode(shop, settings={"codecairn.path": "~/broken"}, env=uv) as window:
        expect(window.status).to_contain_text("not running")
        expect(window.notice("No module named tree_sitter")).to_contain_text("codecairn.path")
        window.screenshot("failed-start")

        version = f'[ "$1" = --version ] && exec "{PROGRAM}" --version'
        complaint = "echo 'codecairn: The server could not be started' >&2"
        broken.write_text(f"#!/bin/sh\n{version}\n{complaint}\nread line\nexit 1\n")
        window.status.click()
        expect(window.notice("codecairn doctor")).to_contain_text("could not be started")
        window.screenshot("failed-handshake")

        window.configure({})
        window.notice("is not installed").get_by_role("button", name="Install").click()
        expect(window.status).to_contain_text("codecairn: 4 files")
        (log,) = home.glob("VS Code/logs/*/exthost*/codecairn.codecairn/*.log")
        own_copy = re.compile(r"globalStorage/codecairn.codecairn/server/bin/codecairn --version")
        wait_for(lambda: own_copy.search(log.read_text()), "the log")


def uv_alone(home: Path) -> str:
    """A folder with uv in it, as uv's own may hold codecairn and be left off PATH."""
    (home / "tools").mkdir()
    (home / "tools/uv").symlink_to(shutil.which("uv"))
    return str(home / "tools")
