"""`persona`: list, activate and edit personas."""

from argparse import ArgumentParser, Namespace

from codecairn.cli.asking import Answer, answer
from codecairn.cli.parsing import Commands
from codecairn.cli.terminal import paint, say, say_table

_TEXTS = {
    "display_name": ("--display-name", "the name that is shown"),
    "avatar": ("--avatar", "an emoji"),
    "hard_directive": ("--directive", "how to speak"),
}
_LISTS = {
    "aliases": ("--alias", "another name for it"),
    "style_must": ("--must", "something to do"),
    "style_signature": ("--signature", "something to say now and then"),
    "style_taboo": ("--taboo", "something to avoid"),
    "triggers": ("--trigger", "a phrase that selects it"),
}


def add_commands(commands: Commands) -> None:
    persona = commands.group("persona", "List, activate and edit personas", default=_list)
    persona.add("list", "List the personas", _list, question=True)
    parser = persona.add("activate", "Make a persona the active one", _activate, question=True)
    parser.add_argument("name", help="a name, display name, alias or trigger")
    parser = persona.add("deactivate", "Have no active persona", _activate, question=True)
    parser.set_defaults(name="")
    _add_fields(persona.add("create", "Add a persona", _create, question=True))
    parser = persona.add("update", 'Change a persona; "" clears a field', _update, question=True)
    _add_fields(parser)
    parser.add_argument("--new-name", metavar="NAME")
    persona.add("delete", "Remove a persona", _delete, question=True).add_argument("name")


def _add_fields(parser: ArgumentParser) -> None:
    parser.add_argument("name")
    for field, (flag, meaning) in _TEXTS.items():
        parser.add_argument(flag, dest=field, metavar="TEXT", help=meaning)
    for field, (flag, meaning) in _LISTS.items():
        meaning += "; may be repeated"
        parser.add_argument(flag, dest=field, metavar="TEXT", action="append", help=meaning)


def _fields(args: Namespace) -> Answer:
    return {name: getattr(args, name) for name in ("name", *_TEXTS, *_LISTS)}


def _list(args: Namespace) -> None:
    answer(args, "list_personas", {"limit": 100}, _show_list)


def _activate(args: Namespace) -> None:
    answer(args, "activate_persona", {"name": args.name}, lambda r: say(r["llm_instruction"]))


def _create(args: Namespace) -> None:
    answer(args, "create_persona", _fields(args), lambda result: _show_change("Added", result))


def _update(args: Namespace) -> None:
    arguments = {**_fields(args), "new_name": args.new_name}
    answer(args, "update_persona", arguments, lambda result: _show_change("Changed", result))


def _delete(args: Namespace) -> None:
    answer(args, "delete_persona", {"name": args.name}, lambda r: _show_change("Removed", r))


def _show_list(result: Answer) -> None:
    say_table(
        [
            paint("*", "green") if row.get("active") else " ",
            paint(row["name"], "bold"),
            row["display_name"],
            paint(row["source"], "dim"),
            row.get("gist", ""),
        ]
        for row in result["personas"]
    )


def _show_change(verb: str, result: Answer) -> None:
    say(f"{verb} {result['persona']['name']} in {result['file']}.")
