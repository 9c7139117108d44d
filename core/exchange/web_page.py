"""The web pages that evaluators get. Each is one file, and may fetch nothing."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files

from markupsafe import Markup

from core.records.codebook import Codebook
from core.records.labels import Level
from core.records.palette import DARK, LIGHT, label_style

_FOLDER = "packet"


def render_page(
    name: str, codebook: Codebook, scripts: Sequence[str] = (), **values: object
) -> str:
    """Fill in `name.html`, with `name.css` and the scripts inside it."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("resources", _FOLDER),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    labels = [*codebook.classes(Level.FINE), *codebook.groups]
    environment.filters |= {
        "colour_class": lambda label: f"label-{labels.index(label)}",
        "markdown": markdown_html,
    }
    light, dark = zip(*(label_style(codebook, label).hues for label in labels), strict=True)
    colours = environment.get_template("colours.css").render(
        schemes=[
            ("all", asdict(LIGHT), light),
            ("screen and (prefers-color-scheme: dark)", asdict(DARK), dark),
        ]
    )
    style = "\n".join([colours, _resource("common.css"), _resource(f"{name}.css")])
    script = "\n".join(map(_resource, scripts))
    policy = (
        f"default-src 'none'; style-src {_allowed(style)}; script-src {_allowed(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    return environment.get_template(f"{name}.html").render(
        values, policy=Markup(policy), style=Markup(style), script=Markup(script)
    )


def markdown_html(text: str) -> Markup:
    """Markup in the guidelines stays text, and no picture is fetched from elsewhere."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return Markup(parser.render(text))


def _resource(name: str) -> str:
    return files("resources").joinpath(_FOLDER, name).read_text(encoding="utf-8")


def _allowed(source: str) -> str:
    """What a Content-Security-Policy says to allow just this style or script."""
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return f"'sha256-{digest}'" if source else "'none'"
