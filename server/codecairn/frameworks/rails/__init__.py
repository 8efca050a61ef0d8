"""Ruby on Rails."""

from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.rails.models import ActiveRecord
from codecairn.frameworks.rails.routes import read_routes
from codecairn.frameworks.rails.views import ActionView

RAILS = Framework(
    name="rails",
    family="ruby",
    paths=r"(?:^|/)config/routes(?:/.*)?\.rb$",
    read=read_routes,
    conventions=(ActiveRecord, ActionView),
    url_suffixes=("_path", "_url"),
)
