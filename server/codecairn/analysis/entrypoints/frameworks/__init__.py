"""One module for each family of web frameworks, which reads its routes into a `Routing`."""

from codecairn.analysis.entrypoints.frameworks import (
    aspnet,
    axum,
    django,
    express,
    flask,
    go,
    laravel,
    nest,
    nextjs,
    rails,
    spring,
)

FRAMEWORKS = tuple(
    module.FRAMEWORK
    for module in (aspnet, axum, django, express, flask, go, laravel, nest, nextjs, rails, spring)
)
