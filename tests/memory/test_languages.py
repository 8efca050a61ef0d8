"""Anchors in languages other than Python, and as the code tools show them."""

import pytest

from support.clients import mcp_client, stop_any_server
from support.projects import make_repository, write_files

# The extension, then a file with NAME for the function's name and ~ where a line may break.
SOURCES = {
    "ts": "export function NAME(net: number,~rate: number) {~return Math.round(net * rate) + 7;~}",
    "js": "export const NAME = (net,~rate) => {~return Math.round(net * rate) + 7;~};",
    "go": "package a\nfunc NAME(net int,~rate int) int {~return round(net * rate) + 7~}",
    "rs": "pub fn NAME(net: i32,~rate: i32) -> i32 {~round(net * rate) + 7~}",
    "java": "class Tax {\nint NAME(int net,~int rate) {~return round(net * rate) + 7;~}\n}",
}


@pytest.mark.parametrize("ending", SOURCES)
def test_reformat_then_edit_rename_and_move(project, ending):
    def source(name, gap):
        return SOURCES[ending].replace("NAME", name).replace("~", gap) + "\n"

    project.write({f"a.{ending}": source("levy", " ")})
    memo = project.memo(entity="levy")
    project.write({f"a.{ending}": source("levy", " // why\n    ")})
    assert project.standing(memo)[0] == "current"
    project.stop()
    project.write({f"a.{ending}": None, f"b.{ending}": source("duty", " ").replace("7", "8")})
    assert [(m.id, m.state) for m in project.relevant("duty").memos] == [(memo, "changed")]


def test_a_memo_stays_with_its_overload(project):
    short, long = "int pay(int a) { return a + fee; }", "int pay(int a, int b) { return a * b; }"

    def write(*methods):
        project.write({"Till.java": "\n".join(["class Till {", *methods, "}\n"])})

    write(short, long)
    memo = project.memo(entity="Till.java:3")
    write(long, short)
    assert [(row["state"], row["line"]) for row in project.recall()] == [("current", 2)]
    write(short)
    assert project.standing(memo)[0] == "gone"


def test_code_impact_shows_a_memo_after_a_rename_and_move(root):
    body = "(cart):\n    return round(sum(line.price for line in cart.lines))\n"
    make_repository(root, {"cart.py": f"def total{body}"})

    def shown(agent, name):
        memos = agent.call("code_impact", symbol_name=name)["memos"]
        return [(memo["content"], memo["state"]) for memo in memos]

    with mcp_client("--mcp", cwd=root) as agent:
        agent.call("memo", items=[{"entity": "total", "content": "Round last"}])
        write_files(root, {"cart.py": None, "bill.py": f"def amount{body}"})
        assert shown(agent, "amount") == [("Round last", "current")]
    stop_any_server()
    write_files(root, {"bill.py": None, "pay/due.py": f"def due{body.replace('price', 'cost')}"})
    with mcp_client("--mcp-only", cwd=root) as agent:
        assert shown(agent, "due") == [("Round last", "changed")]


def test_code_tools_carry_the_memos_and_facts_on_their_code(project):
    tax = "def rate(net):\n    return net * 0.2\n"
    make_repository(project.root, {"tax.py": tax})
    memo = project.memo(entity="rate")
    project.call("set_known_fact", text="Rates are law", scope="symbol:rate")
    project.write({"tax.py": tax.replace("0.2", "0.3")})
    tools = ("read_symbol", "code_impact", "flow_trace")
    answers = [project.call(tool, symbol_name="rate") for tool in tools]
    for answer in (*answers, project.call("diff_impact")):
        assert [(row["id"], row["state"]) for row in answer["memos"]] == [(memo, "changed")]
        assert [row["text"] for row in answer["known_facts"]] == ["Rates are law"]


def test_a_deleted_definition_still_brings_its_memos(project):
    project.write({"tax.py": "def rate(net):\n    return net * 0.2\n"})
    memo = project.memo(entity="rate")
    with project.workspace.index.fresh() as view:
        old = list(view.graph.named("rate"))
    project.write({"tax.py": None})
    with project.workspace.index.fresh() as view:
        (found,) = project.memory.relevant_to(view, old).memos
    assert (found.id, found.state) == (memo, "gone")
