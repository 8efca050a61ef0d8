from support.questions import names, size

SHOP = {
    "shop/prices.py": '''
        def round_cents(amount):
            return int(amount * 100) / 100


        def apply_coupon(total, coupon):
            """Take a coupon's discount off a total."""
            if coupon.expired:
                raise ValueError("this coupon is no longer valid")
            return round_cents(total - coupon.discount)
        ''',
    "shop/mail.py": """
        def send_receipt(order):
            return render(order.lines)


        def render(lines):
            return lines[0]
        """,
    "tests/test_prices.py": """
        from shop.prices import apply_coupon


        def test_half_off():
            assert apply_coupon(10, None) == 5
        """,
}


def context(project, task, **arguments):
    return project.call("task_context", task=task, **arguments)


def test_an_issue_leads_to_its_code_lines_and_tests(project):
    issue = 'Checkout fails\n\n**Steps**\nI get "this coupon is no longer valid" a day too early.'
    result = context(project.write(SHOP), issue)
    first = result["matches"][0]
    assert (first["name"], first["signature"]) == (
        "apply_coupon",
        "def apply_coupon(total, coupon)",
    )
    assert first["why"].startswith("quoted in the task")
    assert '8: raise ValueError("this coupon is no longer valid")' in first["key_lines"]
    assert names(result["tests"]) == ["test_half_off"]
    assert (result["memos"], result["known_facts"]) == ([], [])


def test_a_bare_trace_starts_at_its_innermost_frame(project):
    trace = (
        "Traceback (most recent call last):\r\n"
        '  File "/srv/shop/mail.py", line 2, in send_receipt\r\n    return render(order.lines)\r\n'
        '  File "/srv/shop/mail.py", line 6, in render\r\n    return lines[0]\r\n'
        "IndexError: the coupon discount is out of range"
    )
    rows = context(project.write(SHOP), trace)["matches"]
    assert names(rows)[:2] == ["render", "send_receipt"]
    assert rows[0]["why"].startswith("innermost frame")
    assert rows[0]["key_lines"] == ["6: return lines[0]"]


def test_a_failing_test_leads_to_what_it_calls(project):
    result = context(project.write(SHOP), "FAILED tests/test_prices.py::test_half_off - assert 4")
    assert names(result["matches"])[0] == "apply_coupon"
    assert result["tests"][0]["reason"] == "named in the task"


def test_rules_and_memos_come_unasked(project):
    project.write(SHOP)
    for text, status, scope in (
        ("Money is never a float", "active", "project"),
        ("Prices include tax", "active", "path:shop/prices.py"),
        ("Mail is sent at night", "active", "path:shop/mail.py"),
        ("Perhaps cache it", "candidate", "project"),
    ):
        project.call("set_known_fact", text=text, status=status, type="rule", scope=scope)
    items = [
        {"category": "pitfall", "entity": "apply_coupon", "content": "Expiry is in UTC"},
        {"category": "decision", "content": "A discount and a coupon never stack"},
        {"category": "decision", "content": "We deploy on Mondays"},
        {"category": "change", "content": "Tidied imports"},
    ]
    project.call("memo", items=items)

    def told(result):
        return [f["text"] for f in result["known_facts"]], {m["content"] for m in result["memos"]}

    assert told(context(project, "coupon discount is wrong", limit=1)) == (
        ["Prices include tax", "Money is never a float"],
        {item["content"] for item in items[:2]},
    )
    assert told(project.call("initialize_project", skip_rules=True)) == (
        ["Money is never a float"],
        {item["content"] for item in items[:3]},
    )


def test_the_answer_is_small_whatever_is_remembered_and_pages(project):
    project.write({"a.py": "".join(f"def coupon_{n}(): ...\n" for n in range(60))})
    long = "coupon " * 300
    project.call(
        "memo",
        items=[{"category": "rule", "entity": f"coupon_{n}", "content": long} for n in range(20)],
    )
    for n in range(12):
        project.call("set_known_fact", text=f"{n} {long[:450]}", status="active", type="rule")
    result = context(project, "coupon\n" + "a long log line\n" * 20_000)
    assert size(result) <= 8000 and len(result["matches"]) >= 5 and result["known_facts"]
    assert "first and last 20,000 characters" in " ".join(result["notes"])
    first, second = (context(project, "coupon", limit=20, offset=at) for at in (0, 20))
    assert len({*names(first["matches"]), *names(second["matches"])}) == 40


def test_odd_tasks(project):
    project.write(SHOP)
    assert project.error("task_context", task=" \n").startswith("invalid_argument")
    for task in ("zebra", "<!-- -->", "***", "🙂", "at " + "(" * 500, "a." * 50_000, "../x.py:1"):
        result = context(project, task)
        assert result["matches"] == [] and "No definition" in result["notes"][0], task[:20]


def test_an_edit_is_seen_at_once(project):
    assert context(project.write(SHOP), "refund a gift card")["matches"] == []
    project.write({"shop/mail.py": None, "shop/gifts.py": "def refund_card(): ...\n"})
    assert names(context(project, "refund a gift card receipt")["matches"]) == ["refund_card"]
