"""Documentation that a script draws: docsify, Swagger UI and Redoc."""

from extractor.profiles.profile import Profile

DOCSIFY = Profile(
    name="docsify",
    marks=(r"^script .*\bdocsify(@[^/]*/?|(\.min)?\.js)$",),
    content=("article.markdown-section",),
    navigation=("div.sidebar-nav",),
    hash_routes=True,
    wait_for="body.ready article.markdown-section",
)
SWAGGER_UI = Profile(name="swagger-ui")
REDOC = Profile(name="redoc")
