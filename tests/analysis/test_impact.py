from support.questions import names, size

CHAIN = {
    "tax.py": "def rate(): ...\n",
    "cart.py": """
        from tax import rate as vat


        def total():
            return vat() + vat()


        def checkout():
            return total()


        def order():
            return checkout()


        def far():
            return order()


        def later():
            return sorted([], key=vat)


        def vague(thing):
            return thing.rate()
        """,
    "tests/test_cart.py": """
        from cart import total
        from tax import rate


        def test_a_total():
            total()


        def test_rate():
            rate()
        """,
}
ANIMALS = {
    "zoo.py": """
        class Animal:
            def __init__(self): ...

            def speak(self): ...


        class Dog(Animal):
            def speak(self):
                super().speak()


        class Fish(Animal):
            def swim(self):
                self.speak()


        def any_one(animal: Animal):
            animal.speak()


        def a_fish():
            Fish().speak()


        def a_dog():
            Dog().speak()
        """
}


def sites(rows):
    return [(row["name"], row["line"], row["confidence"]) for row in rows]


def test_callers_indirect_tests_and_unresolved(project):
    result = project.write(CHAIN).impact("rate")
    assert sites(result["callers"]) == [
        ("total", 5, "exact"),
        ("total", 5, "exact"),
        ("later", 21, "exact"),
        ("test_rate", 10, "exact"),
    ]
    assert result["callers"][0]["text"] == "return vat() + vat()"
    assert result["callers"][2]["use"] == "reference"
    assert (result["total_callers"], result["indirect"], result["unresolved"]) == (4, 3, 1)
    assert names(result["indirect_callers"]) == ["checkout", "order"]
    assert [(t["name"], t["depth"]) for t in result["tests"]] == [
        ("test_rate", 1),
        ("test_a_total", 2),
    ]
    assert sites(result["unresolved_calls"]) == [("vague", 25, "possible")]
    assert (result["risk"], result["callees"]) == ("medium", [])


def test_forward_and_both(project):
    forward = project.write(CHAIN).impact("checkout", direction="forward")
    assert sites(forward["callees"]) == [("total", 9, "exact")]
    assert forward["callees"][0]["defined"] == "cart.py:4"
    assert (forward["callers"], forward["indirect_callees"]) == ([], 1)
    both = project.impact("checkout", direction="both")
    assert (names(both["callers"]), both["callees"]) == (["order"], forward["callees"])
    assert project.impact("vague", direction="forward")["unresolved_callees"] == 1


def test_no_callers_is_never_a_false_comfort(project):
    project.write({"a.py": "class A:\n    def go(self): ...\ndef f(x):\n    x.go()\n"})
    project.write({"B.java": "class B { void f() { unknown().go(); } }"})
    result = project.impact("A.go")
    assert (result["total_callers"], result["unresolved"], result["risk"]) == (0, 1, "low")
    assert "may reach it" in result["notes"][0]
    assert "framework" in project.impact("a.py:f")["notes"][0]


def test_an_override_is_reached_only_by_calls_that_can_dispatch_to_it(project):
    result = project.write(ANIMALS).impact("Dog.speak")
    assert sites(result["callers"]) == [("a_dog", 26, "exact"), ("any_one", 18, "possible")]
    assert (result["callers"][1]["via"], result["total_callers"]) == ("override", 2)
    assert names(result["bases"]) == ["Animal.speak"]
    assert names(project.impact("Animal.speak")["overrides"]) == ["Dog.speak"]


def test_a_mixin_is_reached_from_the_class_that_it_is_mixed_with(project):
    mixed = "\n        class Loud(Animal):\n            def speak(self): ...\n"
    mixed += "        class Whale(Loud, Fish): ...\n"
    project.write({"zoo.py": ANIMALS["zoo.py"] + mixed})
    assert "Fish.swim" in names(project.impact("Loud.speak")["callers"])


def test_a_class_and_its_constructor_count_a_site_once(project):
    project.write(ANIMALS)
    assert sites(project.impact("Dog")["callers"]) == [("a_dog", 26, "exact")]
    assert names(project.impact("a_dog", direction="forward")["callees"]) == ["Dog", "Dog.speak"]
    assert project.impact("Animal.__init__")["total_callers"] == 2
    base = project.impact("Animal")
    assert (names(base["subclasses"]), names(base["references"])) == (["Dog", "Fish"], ["any_one"])


def test_a_variable_a_file_and_top_level_code(project):
    project.write({"a.py": "N = 1\ndef f():\n    return N\n", "b.py": "from a import N, f\nf()\n"})
    assert names(project.impact("N")["callers"]) == ["f"]
    assert [(r["kind"], r["line"]) for r in project.impact("f")["callers"]] == [("file", 2)]
    assert [(r["file"], r["use"]) for r in project.impact("a.py")["callers"]] == [
        ("b.py", "import")
    ]


def test_recursion_ends_and_tests_add_no_risk(project):
    tests = "from a import f\n" + "".join(f"def test_{n}(): f()\n" for n in range(20))
    project.write({"a.py": "def f(): g()\ndef g(): f()\n", "tests/test_a.py": tests})
    result = project.impact("f")
    assert (result["total_callers"], result["indirect"], result["risk"]) == (21, 0, "low")


def test_a_hot_symbol_is_short_and_pages_through_every_site(project):
    def users(prefix):
        return "from a import f\n" + "".join(f"def {prefix}{n}(): f()\n" for n in range(40))

    folder = "a_rather_long_folder_name/" * 3
    files = {f"{folder}m{n}.py": users("use") for n in range(2)}
    files |= {f"tests/test_{n}.py": users("test_") for n in range(3)}
    first = project.write({"a.py": "def f(): ...\n", **files}).impact("f")
    assert size(first) < 4000 and (first["risk"], first["total_callers"]) == ("high", 200)
    rows, offset = first["callers"], first["next_offset"]
    while offset:
        result = project.impact("f", offset=offset, limit=70)
        rows += result["callers"]
        offset = result.get("next_offset")
    places = [(row["file"], row["line"]) for row in rows]
    assert places == sorted(set(places)) and len(places) == 200
    tests = project.impact("f", section="tests", limit=7, offset=1)
    assert (len(tests["tests"]), tests["next_offset"], tests["callers"]) == (7, 8, [])


def test_a_new_base_changes_who_can_reach_a_method(project):
    project.write({"a.py": "class A:\n    def go(self): ...\ndef f(a: A):\n    a.go()\n"})
    project.write({"b.py": "class B:\n    def go(self): ...\n"})
    assert project.impact("B.go")["callers"] == []
    project.type("b.py", "from a import A\nclass B(A):\n    def go(self): ...\n")
    assert names(project.impact("B.go")["callers"]) == ["f"]


def test_a_source_files_own_test_module_counts_as_tests(project):
    source = (
        "pub fn f() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn works() { super::f(); }\n}\n"
    )
    result = project.write({"src/lib.rs": source}).impact("f")
    assert names(result["tests"]) == ["tests.works"]
    assert result["risk_reasons"] == ["no call sites outside tests"]


def test_a_page_of_callees_that_is_cut_goes_on_where_it_ended(project):
    calls = [f"a_function_with_a_very_long_name_indeed_{n}" for n in range(120)]
    source = "".join(f"def {name}(): ...\n" for name in calls)
    project.write({"a.py": source + "def main():\n" + "".join(f"    {c}()\n" for c in calls)})
    first = project.impact("main", direction="forward", limit=100)
    rest = project.impact("main", direction="forward", limit=100, offset=first["next_offset"])
    assert len(first["callees"]) < 100 and names(first["callees"] + rest["callees"]) == calls


def test_a_large_project_lists_near_tests_and_finds_far_ones_on_request(project):
    far = "from cart import far\ndef helper(): far()\ndef test_far(): helper()\n"
    padding = {f"pad/m{n}.py": "" for n in range(300)}
    project.write({**CHAIN, **padding, "tests/test_far.py": far})
    near = [(t["name"], t["reason"]) for t in project.impact("rate")["tests"]]
    assert near == [("test_rate", "uses rate"), ("test_a_total", "reaches rate")]
    assert "test_far" in names(project.impact("rate", section="tests")["tests"])
    assert "No test is near" in project.impact("later")["notes"][-1]
