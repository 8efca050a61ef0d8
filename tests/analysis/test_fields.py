"""The impact of a field."""

from support.questions import names

FILES = {
    "api.py": """
        from pydantic import BaseModel, Field

        class AppInfo(BaseModel):
            allow_signup: bool
            title: str
            joined: int = Field(alias="memberCount")

        def about(old: AppInfo):
            old.title = "a"
            return AppInfo(allow_signup=old.allow_signup)
        """,
    "web/types.ts": """
        export interface AppInfoResponse { allowSignup: boolean; title: string }
        export interface Team { title: string; memberCount: number }
        """,
    "main.go": 'package main\ntype Config struct {\n\tOpen bool `json:"allow_signup"`\n}\n',
}


def test_uses_say_whether_they_read_or_write(project):
    callers = project.write(FILES).impact("AppInfo.allow_signup")["callers"]
    assert [row["use"] for row in callers] == ["write", "read"]
    assert [row["use"] for row in project.impact("AppInfo.title")["callers"]] == ["write"]


def test_the_same_field_across_a_boundary_is_related(project):
    project.write(FILES)
    related = {
        "AppInfo.allow_signup": ["AppInfoResponse.allowSignup", "Config.Open"],
        "Config.Open": ["AppInfo.allow_signup", "AppInfoResponse.allowSignup"],
        "AppInfo.title": ["AppInfoResponse.title"],
        "AppInfo.joined": ["Team.memberCount"],
        "Team.memberCount": ["AppInfo.joined"],
        "Team.title": [],
    }
    assert {name: names(project.impact(name).get("related", [])) for name in related} == related


def test_a_column_is_related_to_the_field_that_maps_it(project):
    schema = "CREATE TABLE visits (id INT, note TEXT);\nCREATE TABLE pets (note TEXT);\n"
    project.write({"schema.sql": schema, "Visit.java": "class Visit { String note; }"})
    assert names(project.impact("Visit.note")["related"]) == ["visits.note"]
