"""Ruby on Rails."""

from codecairn.frameworks.kit.framework import Framework
from codecairn.frameworks.rails.models import ActiveRecord
from codecairn.frameworks.rails.routes import read_routes

RAILS = Framework(
    name="rails",
    family="ruby",
    paths=r"(?:^|/)config/routes(?:/.*)?\.rb$",
    read=read_routes,
    conventions=(ActiveRecord,),
    url_suffixes=("_path", "_url"),
)
