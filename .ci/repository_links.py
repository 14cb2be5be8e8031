"""An MkDocs hook. The site holds only docs/, so a link to another file becomes that file's path."""

import logging
import re
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).parents[1]
_LINK = re.compile(r"\[([^\[\]]+)\]\(\.\./([^)#]+)[^)]*\)")


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    def as_text(link: re.Match[str]) -> str:
        text, path = link.groups()
        if not (_ROOT / path).exists():
            log = logging.getLogger("mkdocs.hooks")
            log.warning("%s links to %s, which does not exist", page.file.src_uri, path)
        return text if path in text else f"{text} (`{path}`)"

    return _LINK.sub(as_text, markdown)
