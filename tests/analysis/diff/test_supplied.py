"""A name that is gone from the project, where a library has one like it."""

import pytest

SCREEN = """\
import far.Binding;
import far.Views;
class Screen {
  Binding binding;
  void show() { %s.loginProgress.hide(); }
}
"""


@pytest.mark.parametrize(("receiver", "breaks"), [("binding", None), ("Views.find(1)", 1)])
def test_a_librarys_declared_type_has_no_member_of_the_projects(diff, receiver, breaks):
    before = {"Login.java": "class Login { int loginProgress; }", "Screen.java": SCREEN % receiver}
    result = diff(before, {"Login.java": "class Login {}"})
    assert (len(result["leftovers"]), result.get("breaking_leftovers")) == (1, breaks)


SOCKET = """\
class Socket {
    lateinit var onBad: Bad
    lateinit var onFailure: Runnable
    fun interface Bad { fun execute() }
    fun fail() { later(1) { onBad.execute() } }
}
"""


def test_another_receiver_in_a_lambda_is_another_use(diff):
    kept = "".join(line for line in SOCKET.splitlines(True) if "Bad" not in line or "fail" in line)
    result = diff({"a.kt": SOCKET}, {"a.kt": kept.replace("onBad.", "onFailure.")})
    assert not result["broken"]
