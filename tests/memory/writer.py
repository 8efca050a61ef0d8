"""Run by test_durability: stores numbered memos, printing each id once it is acknowledged."""

import os
import sys

from codecairn.tools.calling import call_tool
from codecairn.workspace.host import Host
from codecairn.workspace.session import Session

root, name, first, last = sys.argv[1:]
session = Session(Host(), root)
for number in range(int(first), int(last)):
    result = call_tool(session, "memo", {"items": [{"content": f"{name} {number}"}]})
    os.write(1, f"{result.ids[0]}\n".encode())
