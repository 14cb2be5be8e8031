"""`sentseg fetch`."""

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
    left_out = []
    for asset in assets.select(assets.read_manifest(manifest), names or []):
        if names or folder or asset.has_origin or (output / asset.path).exists():
            fetched = assets.fetch(asset, output, manifest=manifest, source=folder)
            echo(f"{'fetched' if fetched else 'verified'} {asset.path}")
        else:
            left_out.append(asset.path)
    if left_out:
        reason = "these derived samples have no upstream file, and come only from --source FOLDER"
        echo(f"Not fetched: {reason}: {', '.join(left_out)}", err=True)
