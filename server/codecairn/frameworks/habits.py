"""What frameworks find by its place, its name or its base, so that no code has to name it."""

from codecairn.languages.usage import Habits

_ALL = ".*"
_SCRIPT = r"\.[cm]?[jt]sx?$"

_DJANGO = Habits(
    loaded={
        r"settings[^/]*(?:/[^/]+)?\.py$|(?:^|/)(?:conf/locale/.*|formats)\.py$": "[A-Z][A-Z0-9_]*",
        r"(?:^|/)urls(?:/|\.py$)": r"urlpatterns|app_name|handler\d+",
        r"(?:^|/)management/commands/": "Command",
        r"(?:^|/)templatetags/": "register",
        "": "Meta|Media|default_app_config|urlpatterns|natural_key|get_absolute_url"
        "|process_(?:view|exception|template_response|request|response)|deconstruct"
        "|db_for_(?:read|write)|allow_(?:relation|migrate)|resolve_expression|as_sql",
    },
    inert_decorators="login_required|permission_required|csrf_exempt|require_(?:GET|POST|safe)"
    "|require_http_methods|never_cache|atomic|staff_member_required",
    registering_bases={
        r"django\.db\.models\.(?:base\.)?Model": r"a?(?:save|delete|refresh_from_db)\w*|from_db"
        r"|(?:full_)?clean\w*|validate_\w+|check|get_\w+_display|get_(?:deferred_fields|constraints)"
        r"|\w+_error_message|serializable_value|prepare_database_save|pk|_\w+"
    },
    inert_bases={
        r"django\.forms\.(?:\w+\.)?(?:Model)?Form": r"(?:full_)?clean\w*|is_\w+|save\w*|add_\w+"
        r"|as_\w+|get_(?:initial_for_field|context)|\w+_fields|has_\w+|\w*errors|changed_data"
        r"|validate_\w+|media|render|template_name|_\w+"
    },
    rendered=r"/(?:admin|registration|django|rest_framework|account|socialaccount|flatpages)/"
    r"|/[45]\d\d\w*\.\w+$|_(?:list|detail|form|confirm_delete|archive\w*)\.html$",
)
_PYDANTIC = Habits(
    loaded={"": "Config"},
    inert_bases={r"pydantic\.(?:main\.)?BaseModel": r"model_\w+|dict|json|copy|schema\w*|_\w+"},
)
_ALEMBIC = Habits(loaded={r"(?:^|/)(?:alembic|migrations)/": _ALL})
_RAILS = Habits(
    loaded={
        r"(?:^|/)(?:config|db|lib/(?:tasks|generators))/": _ALL,
        r"(?:^|/)app/": r"[A-Z]\w*(?:Helper|Controller|Policy|Serializer|Decorator|Validator)"
        "|Connection|ClassMethods",
        r"(?:^|/)app/(?:policies|serializers|channels|mailboxes)/": _ALL,
        "": r"table_name_prefix|model_name|persisted\?|to_(?:key|model)|\w+_attributes=",
    },
    registering_bases={
        r"ActiveRecord\W+Base": r"(?:save|destroy|delete|update|create|touch|reload|valid|find"
        r"|cache|attribute|serializable|readonly|table|sti|polymorphic|inheritance|default|human"
        r"|read|write|assign|to|_)[\w?!=]*|\w+="
    },
    rendered=r"/views/(?:layouts|devise|kaminari|doorkeeper|active_storage|pwa)/|(?:^|/)public/",
)
_LARAVEL = Habits(
    loaded={
        r"(?:^|/)(?:config|database|bootstrap)/": _ALL,
        r"(?:^|/)(?:Policies|Observers|Listeners|Livewire|View/Components)/": _ALL,
        "": r"handle|failed|terminate|(?:boot|initialize|scope)[A-Z]\w*|[gs]et\w+Attribute",
    },
    rendered=r"/views/(?:errors|vendor|components|livewire)/",
)
_ASPNET = Habits(
    loaded={"": r"Startup|Program|Configure\w*|Invoke(?:Async)?|\w+(?:Controller|ViewComponent)"},
    rendered=r"/Pages/|/_View\w+\.cshtml$|/(?:Display|Editor)Templates/|/Components/",
)
_SPRING = Habits(rendered=r"/templates/error(?:/|\.)")
_NEXT = Habits(
    required='"(?:next|expo-router)"',
    loaded={
        rf"(?:^|/)(?:app|pages)/.*{_SCRIPT}": r"generate[A-Z]\w*|get(?:Static|ServerSide)\w+"
        "|metadata|viewport|config|dynamic(?:Params)?|revalidate|fetchCache|runtime|maxDuration"
        r"|preferredRegion|alt|size|contentType|reportWebVitals|ErrorBoundary|unstable_\w+"
        r"|experimental_\w+|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS",
        rf"(?:^|/)(?:middleware|proxy|instrumentation[\w-]*|mdx-components){_SCRIPT}": _ALL,
    },
)
_REMIX = Habits(
    required='"@(?:remix-run|react-router|tanstack)/',
    loaded={r"(?:^|/)(?:routes/|root\.|entry\.)": _ALL},
)
_SVELTEKIT = Habits(
    required='"@sveltejs/kit"', loaded={r"(?:^|/)(?:\+[^/]+|hooks\.[^/]+|params/[^/]+)$": _ALL}
)
_ASTRO = Habits(
    required='"astro"',
    loaded={
        r"(?:^|/)src/(?:pages/|middleware)": "[A-Z]+|getStaticPaths|prerender|partial|onRequest",
        r"\.astro$": "Props",
        r"(?:^|/)src/actions/": "server",
    },
)

#: By family of languages.
HABITS = {
    "python": (_DJANGO, _PYDANTIC, _ALEMBIC),
    "ruby": (_RAILS,),
    "php": (_LARAVEL,),
    "csharp": (_ASPNET,),
    "java": (_SPRING,),
    "typescript": (_NEXT, _REMIX, _SVELTEKIT, _ASTRO),
}
