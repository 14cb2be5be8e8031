"""`sentseg fetch`."""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def fetch(
    names: Annotated[
        list[str] | None, Argument(help="Folders or files of the manifest. Default: all.")
    ] = None,
    output: Annotated[
        Path, Option("--output", "-o", file_okay=False, help="The data folder to fill.")
    ] = Path("work/data"),
    source: Annotated[
        str, Option(metavar="FOLDER", help="Copy from this data folder; download nothing.")
    ] = "",
    manifest: Annotated[Path, Option(help="The list of assets.")] = Path("assets/manifest.json"),
) -> None:
    """Download the corpora, or copy them from a folder, and verify their checksums."""
    from ..research.datasets import assets

    if source and not Path(source).is_dir():
        raise ValueError(f"--source: {source} is not a folder")
    folder = Path(source) if source else None
    selected = assets.select(assets.read_manifest(manifest), names or [])
    had, left_out = [], defaultdict(list)
    for asset in selected:
        try:
            fetched = assets.fetch(asset, output, manifest=manifest, source=folder)
        except assets.UnavailableError as reason:
            left_out[str(reason)].append(asset.path)
        else:
            had.append(asset)
            echo(f"{'fetched' if fetched else 'verified'} {asset.path}")
    for why, paths in left_out.items():
        echo(f"Left out ({why}): {', '.join(paths)}", err=True)
    for name in names or ():
        if not any(asset.is_under(name) for asset in had):
            raise ValueError(f"nothing of {name} could be fetched")
