"""The persona tools, and each persona as a prompt."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from codecairn.base.errors import (
    InvalidArgument,
    InvalidFile,
    NoProject,
    NotFound,
    OutsideProject,
    StorageFailed,
)
from codecairn.base.paging import Limit, Offset, page
from codecairn.base.results import Result, Row
from codecairn.personas.files import folded
from codecairn.personas.persona import LIST_FIELDS, TEXT_FIELDS, Persona, Source
from codecairn.personas.roster import PROJECT_FILE, Roster
from codecairn.tools.spec import Arguments, Prompt, Tool
from codecairn.workspace.session import Session

_LONGEST_QUOTED_NAME = 40

Name = Annotated[str, Meta(max_length=100)]
Directive = Annotated[str, Meta(max_length=4000, description="How to speak")]
Lines = Annotated[list[Annotated[str, Meta(max_length=500)]], Meta(max_length=50)]


class ListArguments(Arguments, frozen=True, kw_only=True):
    limit: Limit = 50
    offset: Offset = 0


class ActivateArguments(Arguments, frozen=True, kw_only=True):
    name: Name


class Fields(Arguments, frozen=True, kw_only=True):
    display_name: Name | None = None
    avatar: Name | None = None
    hard_directive: Directive | None = None
    aliases: Lines | None = None
    style_must: Lines | None = None
    style_signature: Lines | None = None
    style_taboo: Lines | None = None
    triggers: Lines | None = None

    def given(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in (*TEXT_FIELDS[1:], *LIST_FIELDS)}
        return {name: value for name, value in values.items() if value is not None}


class CreateArguments(Fields, frozen=True, kw_only=True):
    name: Name


class UpdateArguments(Fields, frozen=True, kw_only=True):
    name: Name
    new_name: Name = ""


class ModeArguments(Fields, frozen=True, kw_only=True):
    mode: Literal["list", "activate", "create", "update", "delete"] | None = None
    name: Name = ""
    new_name: Name = ""


class PersonaRow(Row, frozen=True, kw_only=True):
    name: str
    display_name: str
    source: Source
    avatar: str = ""
    aliases: tuple[str, ...] = ()
    active: bool = False
    gist: str = ""
    hard_directive: str = ""
    style_must: tuple[str, ...] = ()
    style_signature: tuple[str, ...] = ()
    style_taboo: tuple[str, ...] = ()
    triggers: tuple[str, ...] = ()


class Listed(Result, frozen=True, kw_only=True):
    personas: tuple[PersonaRow, ...]
    total: int
    active: str = ""


class Activated(Result, frozen=True, kw_only=True):
    type: Literal["persona_activation", "persona_deactivation"]
    persona_name: str
    persona_display: str
    llm_instruction: str
    source: Source | None = None


class Changed(Result, frozen=True, kw_only=True):
    persona: PersonaRow
    file: str


class ModeResult(Result, frozen=True, kw_only=True):
    """The fields of whichever tool the mode stands for."""

    personas: tuple[PersonaRow, ...] = ()
    total: int = 0
    active: str = ""
    type: str = ""
    persona_name: str | None = None
    persona_display: str | None = None
    llm_instruction: str = ""
    source: Source | None = None
    persona: PersonaRow | None = None
    file: str = ""


def prompts(session: Session) -> list[Prompt]:
    try:
        roster = session.workspace().personas.roster
    except NoProject:
        roster = Roster(None)
    return [_prompt(persona) for persona in roster.personas]


def instructions(session: Session) -> str:
    if (active := session.workspace().personas.active) is None:
        return ""
    if len(active.name) > _LONGEST_QUOTED_NAME:
        return "The user chose a persona: activate the one that list_personas shows as active."
    return f"The user chose a persona: call activate_persona({active.name!r}) for its tone."


def _prompt(persona: Persona) -> Prompt:
    return Prompt(
        name=persona.name,
        title=persona.title,
        description=f"Persona ({persona.source}): {persona.gist}",
        render=lambda given: persona.instruction,
    )


def _list(session: Session, arguments: ListArguments) -> Listed:
    try:
        personas = session.workspace().personas
        found, active, notes = personas.roster.personas, personas.active, personas.notes
    except NoProject:
        found, active, notes = Roster(None).personas, None, ("No project is open.",)
    shown, next_offset = page(found, arguments.limit, arguments.offset)
    return Listed(
        personas=tuple(_row(p, ("avatar", "aliases", "gist"), p == active) for p in shown),
        total=len(found),
        active=active.name if active else "",
        notes=notes,
        next_offset=next_offset,
    )


def _activate(session: Session, arguments: ActivateArguments) -> Activated:
    personas = session.workspace().personas
    persona = personas.activate(arguments.name)
    if persona is None:
        return Activated(
            type="persona_deactivation",
            persona_name="",
            persona_display="",
            llm_instruction="No persona is active. Go back to your usual tone.",
        )
    asked = folded(arguments.name)
    others = [
        p for p in personas.roster.personas if p != persona and asked in map(folded, p.aliases)
    ]
    return Activated(
        type="persona_activation",
        persona_name=persona.name,
        persona_display=persona.title,
        llm_instruction=persona.instruction,
        source=persona.source,
        notes=(*personas.notes, *(f"That is also an alias of {p.name}." for p in others)),
    )


def _create(session: Session, arguments: CreateArguments) -> Changed:
    return _changed(session.workspace().personas.roster.create(arguments.name, arguments.given()))


def _update(session: Session, arguments: UpdateArguments) -> Changed:
    if not (arguments.given() or arguments.new_name.strip()):
        raise InvalidArgument("There is nothing to change", "Give a new name or another field.")
    personas = session.workspace().personas
    return _changed(personas.update(arguments.name, arguments.new_name, arguments.given()))


def _delete(session: Session, arguments: ActivateArguments) -> Changed:
    return _changed(session.workspace().personas.delete(arguments.name))


def _by_mode(session: Session, arguments: ModeArguments) -> ModeResult:
    name = arguments.name
    # In this older call an empty field means "leave it", and clears nothing.
    fields = {field: value for field, value in arguments.given().items() if value}
    mode = arguments.mode or ("activate" if name.strip() else "list")
    result: Result
    if mode == "list":
        result = _list(session, ListArguments(limit=100))
    elif not name.strip():
        raise InvalidArgument("The argument `name` is missing", f"Pass the persona to {mode}.")
    elif mode == "create":
        result = _create(session, CreateArguments(name=name, **fields))
    elif mode == "update":
        result = _update(session, UpdateArguments(name=name, new_name=arguments.new_name, **fields))
    else:
        result = (_activate if mode == "activate" else _delete)(
            session, ActivateArguments(name=name)
        )
    return ModeResult(**{field: getattr(result, field) for field in result.__struct_fields__})


def _changed(persona: Persona) -> Changed:
    return Changed(
        persona=_row(persona, ("avatar", "hard_directive", *LIST_FIELDS)), file=PROJECT_FILE
    )


def _row(persona: Persona, fields: tuple[str, ...], active: bool = False) -> PersonaRow:
    return PersonaRow(
        name=persona.name,
        display_name=persona.title,
        source=persona.source,
        active=active,
        **{field: getattr(persona, field) for field in fields},
    )


_ERRORS = (NoProject, NotFound, InvalidFile, OutsideProject, StorageFailed)

TOOLS: tuple[Tool[Any, Any], ...] = (
    Tool(
        name="list_personas",
        toolset="persona",
        description="List the personas (tones of voice) with their aliases and sources, and which "
        "is active. Use when the user asks for a style. Writes nothing.",
        arguments=ListArguments,
        result=Listed,
        run=_list,
        sections=("personas",),
    ),
    Tool(
        name="activate_persona",
        toolset="persona",
        description='Adopt a persona\'s tone when the user asks, by name, alias or trigger; "off" '
        "deactivates. Never changes code or facts. Saves the choice.",
        arguments=ActivateArguments,
        result=Activated,
        run=_activate,
        errors=_ERRORS,
        read_only=False,
    ),
    Tool(
        name="create_persona",
        toolset="persona",
        description="Add a persona when the user describes a new tone of voice. It is not "
        f"activated. Writes {PROJECT_FILE}.",
        arguments=CreateArguments,
        result=Changed,
        run=_create,
        errors=(NoProject, InvalidFile, OutsideProject, StorageFailed),
        read_only=False,
    ),
    Tool(
        name="update_persona",
        toolset="persona",
        description='Change or rename a persona when asked. Fields left out stay; "" or [] clears '
        f"one. Writes {PROJECT_FILE}.",
        arguments=UpdateArguments,
        result=Changed,
        run=_update,
        errors=_ERRORS,
        read_only=False,
        destructive=True,
    ),
    Tool(
        name="delete_persona",
        toolset="persona",
        description="Remove a persona when the user asks; a built-in one is hidden in this "
        f"project. Writes {PROJECT_FILE}.",
        arguments=ActivateArguments,
        result=Changed,
        run=_delete,
        errors=_ERRORS,
        read_only=False,
        destructive=True,
    ),
    Tool(
        name="persona",
        toolset="persona",
        description="MPM-Coding's single call for the five persona tools, chosen by `mode`. A name "
        f"with no mode activates. May write {PROJECT_FILE}.",
        arguments=ModeArguments,
        result=ModeResult,
        run=_by_mode,
        errors=_ERRORS,
        sections=("personas",),
        read_only=False,
        destructive=True,
        idempotent=False,
        listed=False,
    ),
)
