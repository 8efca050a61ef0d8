"""Facts about endpoints, settings, models and jobs; questions as sentences; links across repos."""

import json

import pytest

from codecairn.knowledge.publish.building import build
from support.knowledge_files import connect, fact, foreign_file, module, sql
from support.projects import make_repository, write_files

FASTAPI = {
    "app/deps.py": """
        from typing import Annotated
        from fastapi import Depends
        from app.models import User
        def get_current_user(): ...
        def require_admin(): ...
        CurrentUser = Annotated[User, Depends(get_current_user)]
        """,
    "app/models.py": """
        from sqlmodel import Field, SQLModel
        class NewUser(SQLModel):
            email: str = Field(max_length=255)
            word: str = "walrus"
        class User(NewUser, table=True):
            team_id: int = Field(foreign_key="team.id")
        """,
    "app/config.py": """
        from pydantic_settings import BaseSettings
        class Settings(BaseSettings):
            # Whether anyone may make an account.
            SIGNUP_OPEN: bool = True

            # SIGNING_KEY = "walrus" is the one for staging
            SIGNING_KEY: str = "walrus"
        settings = Settings()
        """,
    "app/tasks.py": """
        from celery import shared_task
        @shared_task
        def welcome(user): ...
        """,
    "app/routes.py": """
        from fastapi import APIRouter, Depends, HTTPException
        from app.config import settings
        from app.deps import CurrentUser, require_admin
        from app.models import NewUser, User
        from app.tasks import welcome
        router = APIRouter(prefix="/api/v1")

        @router.post("/signup", response_model=User)
        def register(session, new: NewUser):
            "Makes an account."
            if not settings.SIGNUP_OPEN:
                raise HTTPException(status_code=403, detail="Sign-up is closed")
            user = User(email=new.email)
            session.add(user)
            welcome.delay(user)

        @router.post("/signin")
        def token(): ...

        @router.delete("/users/{id}", dependencies=[Depends(require_admin)])
        def remove(id: int, me: CurrentUser, force: bool = False): ...
        """,
}
GIN = {
    "go.mod": "module shop\n",
    "main.go": """
        package main
        import "github.com/gin-gonic/gin"
        const EnvPort = "SHOP_PORT"
        const EnvWord = "WALRUS"
        type Config struct{ Port int }
        type Order struct {
            Name string `json:"name" binding:"required,max=20" default:"walrus"`
            Seen bool   `json:"-"`
            Size int    `json:"size"`
        }
        func load() {
            c := &Config{Port: 8080}
            parseInt(&c.Port, EnvPort)
            use(EnvWord)
        }
        func create(ctx *gin.Context) {
            order := Order{}
            if err := ctx.Bind(&order); err != nil {
                ctx.AbortWithError(400, errors.New("no such order"))
            }
        }
        func main() {
            g := gin.New()
            orders := g.Group("/orders", auth.RequireClient)
            orders.GET("/early", create)
            orders.Use(auth.RequireAdmin)
            orders.POST("", create)
            g.GET("/open", create)
        }
        """,
}
RETROFIT = {
    "Api.java": """
        import retrofit2.http.*;
        interface Api {
            @POST("signup") Call<User> register(@Body User user);
            @DELETE("users/{name}") Call<Void> remove(@Path("name") long name);
            @GET("signup") Call<Void> form();
        }
        """
}


def built(root, files, out):
    """By summary, the detail of each fact."""
    with connect(write_files(root, files)) as ask:
        build(ask.knowledge, out, with_memos=False, prefixes={})
    assert b"walrus" not in out.read_bytes().lower()
    return dict(sql(out, "SELECT summary, detail FROM facts"))


def about(facts, start):
    (found,) = [f"{summary} | {facts[summary]}" for summary in facts if summary.startswith(start)]
    return found


@pytest.fixture
def scan(root, tmp_path):
    return lambda files: built(root, files, tmp_path / "out.db")


def test_fastapi(scan):
    facts = scan(FASTAPI)
    assert about(facts, "Route POST /api/v1/signup") == (
        "Route POST /api/v1/signup is handled by register: Makes an account | It takes NewUser "
        '{email, word}. It returns User. It can fail with 403 "Sign-up is closed". '
        "It reaches code that writes "
        "User. It can queue or trigger welcome. It reads the settings SIGNUP_OPEN. app/routes.py:8."
    )
    assert about(facts, "Route DELETE").endswith(
        "| Access goes through `require_admin`, `get_current_user`. It takes force. "
        "app/routes.py:20."
    )
    assert about(facts, "Setting SIGNUP_OPEN") == (
        "Setting SIGNUP_OPEN is an environment variable, default `True`: Whether anyone may make "
        "an account | Declared as `SIGNUP_OPEN: bool = True`. Used by register. app/config.py:4."
    )
    assert "with a default" in about(facts, "Setting SIGNING_KEY")
    model = about(facts, "Model User has the fields email, word, team_id")
    assert "Field(max_length=255)" in model
    assert 'foreign_key="team.id"' in model
    assert "Job welcome is queued by register" in facts


def test_gin(scan):
    facts = scan(GIN)
    assert about(facts, "Route POST /orders").endswith(
        "| Access goes through `auth.RequireClient`, `auth.RequireAdmin`. It takes Order "
        '{name (required, max=20), size}. It can fail with 400 "no such order". main.go:27.'
    )
    assert "Access goes through `auth.RequireClient`. " in about(facts, "Route GET /orders/early")
    assert "Access" not in about(facts, "Route GET /open")
    assert "default `8080`" in about(facts, "Setting SHOP_PORT")


def test_rails(scan):
    facts = scan(
        {
            "config/routes.rb": "Rails.application.routes.draw do\n  resources :posts\nend\n",
            "app/controllers/posts_controller.rb": """
            class Site::Base < ApplicationController
              before_action :require_login, except: [:index]
              def agent = request.env["HTTP_USER_AGENT"]
            end
            class PostsController < Site::Base
              def index = Post.saved
              def create
                head :forbidden unless params[:title]
              end
            end
            """,
            "app/models/post.rb": """
            class Post < ActiveRecord::Base
              belongs_to :author, class_name: "User"
              validates :title, length: {maximum: 150}, exclusion: {in: ["walrus"]}
            end
            """,
        }
    )
    created = about(facts, "Route POST /posts")
    assert "Access goes through `require_login`. It takes title. It can fail with 403." in created
    assert "Access" not in about(facts, "Route GET /posts is")
    assert '`belongs_to :author` ("User")' in about(facts, "Model Post has the relations")
    assert "writes" not in about(facts, "Route GET /posts is")
    assert not any("HTTP_USER_AGENT" in summary for summary in facts)
    assert "maximum: 150" in about(facts, "Model Post has constraints")


def test_laravel(scan):
    facts = scan(
        {
            "routes/web.php": """<?php
            Route::middleware('auth')->group(function () {
                Route::post('/books', [Books::class, 'store'])->middleware('throttle:public');
            });
            """,
            "app/Books.php": """<?php
            class Books {
                protected $rules = ['new' => ['name' => ['required', 'max:255', 'not_in:walrus']]];
                public function store($request) {
                    $this->checkPermission('book-create');
                    $this->validate($request, $this->rules['new']);
                    if ($request->big) { $this->checkPermission('big-books'); }
                }
            }
            """,
            "app/Tidy.php": """<?php
            class Tidy extends \\Illuminate\\Console\\Command {
                protected $signature = 'books:tidy {--word=walrus}';
                protected $description = 'Remove the empty books';
                public function handle() {}
            }
            """,
            "config/api.php": "<?php\nreturn ['per_minute' => env('API_RATE_LIMIT', 180)];\n",
        }
    )
    assert (
        "Access goes through `'auth'`, `'throttle:public'`, `checkPermission('book-create')`. "
        "It takes name (required, max:255). "
    ) in about(facts, "Route POST /books")
    assert "default `180` | It sets `api.per_minute`." in about(facts, "Setting")
    assert "Command `artisan books:tidy` runs Tidy.handle: Remove the empty books" in facts


def test_spring(scan):
    facts = scan(
        {
            "src/main/java/Pet.java": """
            @Entity class Pet {
                @Size(max = 300) private String name;
                @ManyToOne private Owner owner;
            }
            """,
            "src/main/java/Pets.java": """
            class Pets {
                @PreAuthorize("hasRole('VET')")
                @PostMapping("/pets")
                Pet add(@RequestBody Pet pet, @RequestParam int count) {
                    throw new ResponseStatusException(HttpStatus.CONFLICT, "It is there");
                }
            }
            """,
            "src/main/resources/application.properties": "pets.max-age=12h\npets.word=walrus\n",
        }
    )
    assert (
        """Access goes through `@PreAuthorize("hasRole('VET')")`. It takes Pet """
        """{name, owner}, count. """
        'It returns Pet. It can fail with 409 "It is there".'
    ) in about(facts, "Route POST /pets")
    assert "`@Size(max = 300) String name`; `@ManyToOne Owner owner`" in about(facts, "Model Pet")
    assert "Setting pets.max-age is `12h`" in facts


def test_an_openapi_file_is_a_source(scan):
    operation = {
        "summary": "Ship an order.",
        "security": [{"clientToken": []}],
        "parameters": [{"name": "speed", "in": "query", "example": "walrus"}],
        "responses": {"200": {"schema": {"$ref": "#/definitions/Parcel"}}, "404": {}},
    }
    spec = {"swagger": "2.0", "basePath": "/v1", "paths": {"/ship": {"post": operation}}}
    assert about(scan({"api.json": json.dumps(spec, indent=1)}), "Operation") == (
        "Operation POST /v1/ship is described in OpenAPI: Ship an order | Access "
        "goes through clientToken. "
        "It takes speed. It returns Parcel. It can fail with 404. api.json:5."
    )


def test_a_constant_enters_a_requested_path_only_as_a_path(scan):
    client = """
        import requests
        ROOT, BOT, ALERT_HOOK = "/orders", "walrus", "/walrus/x"
        def send():
            requests.post(f"{ROOT}/{BOT}/send")
            requests.post(ALERT_HOOK)
        """
    assert "client.py requests POST /orders/{BOT}/send" in scan({"client.py": client})


def test_a_service_keeps_only_the_rules_of_its_insides(scan):
    routes = "".join(f"@app.get('/page{n}')\ndef page{n}(): ...\n" for n in range(10))
    inside = """
        MAX_PAGES = 500
        def tidy(page):
            "Walks through every stored paragraph and joins its broken lines."
            assert page.size > 3
            if page.locked:
                raise Locked("A locked page cannot change")
        """
    facts = scan(
        {
            "app.py": f"from flask import Flask\napp = Flask(__name__)\n{routes}",
            "inside.py": inside,
            "static/page.js": "const MAX_WIDTH = 300;\n",
            "CHANGELOG.md": "Everything that has changed in each of the releases.\n",
        }
    )
    assert [summary for summary in facts if not summary.startswith("Route ")] == [
        "MAX_PAGES is `500`",
        "tidy raises Locked when `page.locked`",
    ]


def test_facts_follow_an_edit_of_any_file_that_they_draw_on(root):
    with connect(write_files(root, FASTAPI)) as ask:

        def signup():
            return ask("search_codebase", query="POST /api/v1/signup")["facts"][0]["detail"]

        assert "{email, word}" in signup()
        write_files(root, {"app/models.py": FASTAPI["app/models.py"].replace("word", "nick")})
        assert "{email, nick}" in signup()


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("Which endpoint signs a user in?", "Route POST /api/v1/signin"),
        ("Which option turns sign-up off?", "Setting SIGNUP_OPEN"),
        ("How do I register?", "Route POST /api/v1/signup"),
        ("What fields does a user have?", "Model User"),
    ],
)
def test_a_sentence_finds_its_answer_first(root, question, start):
    with connect(write_files(root, FASTAPI)) as ask:
        assert ask.found(question)[0].startswith(start)


def test_sentences_also_find_another_tools_facts(tmp_path):
    facts = [fact("A user is stored in one table"), fact("POST /signin starts a session")]
    foreign_file(tmp_path / "a.db", "shop", module("SCAN:app", *facts))
    with connect(CODECAIRN_DB_PATH=tmp_path / "a.db") as ask:
        assert ask.found("which API logs a user in?")[0] == facts[1]["summary"]


def test_a_client_in_another_repo_is_named_and_warned_about(root, tmp_path):
    shelf = tmp_path / "shelf"
    built(tmp_path.resolve() / "phone", RETROFIT, shelf / "phone.db")
    # This one asks its own route of the same path.
    own = "from flask import Flask\napp = Flask('a')\n@app.post('/signup')\ndef a(): ...\n"
    built(
        tmp_path.resolve() / "other", {"a.py": own, "a.js": "axios.post('/signup')"}, shelf / "o.db"
    )
    make_repository(root, FASTAPI)
    with connect(root, CODECAIRN_DB_PATH=shelf) as ask:
        linked = ask("get_component_impact", component_name="app/routes.py")["linked"]
        assert [(r["repo"], r["method"], r["file"], r["line"]) for r in linked] == [
            ("phone", "POST", "Api.java", 3),
            ("phone", "DELETE", "Api.java", 4),
        ]
        rows = ask("get_component_impact", component_name="DELETE /users/7")["dependencies"]
        assert {(r["repo"], r["relation"]) for r in rows} == {
            ("phone", "calls"),
            (root.name, "serves"),
        }
        assert "elsewhere" not in ask("diff_impact")
        edited = FASTAPI["app/routes.py"].replace('"/signup"', '"/join"').replace("{id}", "{key}")
        write_files(root, {"app/routes.py": edited})
        diff = ask("diff_impact")
    gone = diff["elsewhere"][0]
    assert (diff["risk"], gone["repo"], gone["file"], gone["line"]) == (
        "high",
        "phone",
        "Api.java",
        3,
    )
    assert gone["problem"].endswith("is gone: it is now `POST /api/v1/join`")
    assert not any("gone" in row["problem"] for row in diff["elsewhere"][1:])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "A.java",
            '@FeignClient(name = "shop", path = "/v2") interface A {\n'
            '@GetMapping("/orders/{id}") Order one(long id); }',
        ),
        ("A.java", 'interface A { @RequestLine("GET /v2/orders/{id}") Order one(long id); }'),
        ("a.kt", 'import retrofit2.http.GET\ninterface A {\n@GET("v2/orders/{id}") fun one()\n}'),
        ("A.cs", 'using Refit;\ninterface A { [Get("/v2/orders/{id}")] Task One(long id); }'),
    ],
)
def test_an_annotated_interface_makes_requests(scan, name, text):
    assert f"{name} requests GET /v2/orders/{{id}}" in scan({name: text})


def test_a_guard_is_found_where_the_router_is_mounted(root):
    main = "from fastapi import Depends, FastAPI\nfrom app import routes\napp = FastAPI()\n"
    express = {
        "orders.js": """
            import express from "express";
            export const orders = express.Router();
            orders.get("/:id", (req, res) => res.status(404).json({error: "No such order"}));
            """,
        "server.js": """
            import express from "express";
            import { orders } from "./orders.js";
            const app = express();
            app.use("/orders", requireLogin, orders);
            app.use(requireAdmin);
            """,
    }
    with connect(write_files(root, FASTAPI | express | {"main.py": main})) as ask:

        def detail(route):
            return ask("search_codebase", query=route)["facts"][0]["detail"]

        assert detail("/orders/:id").startswith(
            'Access goes through `requireLogin`. It can fail with 404 "No such order".'
        )
        assert "Access" not in detail("/api/v1/signin")
        mount = "app.include_router(routes.router, dependencies=[Depends(check_api_key)])\n"
        write_files(root, {"main.py": main + mount})
        assert detail("/api/v1/signin").startswith("Access goes through `check_api_key`.")
