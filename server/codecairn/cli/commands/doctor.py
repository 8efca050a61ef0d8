"""`doctor`."""

from argparse import Namespace

from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, say, say_json

_STYLES = {"ok": "green", "absent": "dim", "warning": "yellow", "failed": "red"}


def add_commands(commands: Commands) -> None:
    commands.add("doctor", "Check the installation and the agent clients", _doctor, question=True)


def _doctor(args: Namespace) -> int:
    from codecairn.cli.setup.checks import findings

    found = []
    for finding in findings(args.root):
        found.append(finding)
        if not args.json:
            status = paint(finding.status.ljust(7), _STYLES[finding.status])
            say(f"{status}  {finding.check:<14}  {finding.detail}")
    failures = sum(finding.status == "failed" for finding in found)
    if args.json:
        say_json({"ok": not failures, "checks": [finding._asdict() for finding in found]})
    else:
        say(f"\n{failures} of {len(found)} checks failed." if failures else "\nNo check failed.")
    return 1 if failures else 0
