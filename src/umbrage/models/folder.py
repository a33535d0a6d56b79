"""Finding, checking and sealing a model folder."""

import json
from pathlib import Path

from pydantic import ValidationError

from umbrage.errors import DownloadError, ModelError
from umbrage.files import sha256
from umbrage.models.manifest import FORMAT, FORMAT_VERSION, Manifest
from umbrage.models.runtimes import RUNTIMES
from umbrage.text import PROFILES

MANIFEST = "manifest.json"
CARD = "README.md"
FIRST_PASS = "first_pass"
BUNDLED = ("default", "fast")


def locate(model: str | Path) -> Path:
    """The folder of a bundled model, a path, or `hf:owner/name`, which alone may download."""
    if model in BUNDLED:
        return Path(__file__).parent / "bundled" / model
    if isinstance(model, str) and model.startswith("hf:"):
        return _download(model.removeprefix("hf:"))
    folder = Path(model).expanduser()
    if not folder.is_dir():
        raise ModelError(
            f"There is no model folder '{model}'. "
            f"A model is {' or '.join(map(repr, BUNDLED))}, a folder, or 'hf:owner/name'."
        )
    return folder


def read_manifest(folder: Path) -> Manifest:
    """The folder's manifest, once every file that it lists has been checked."""
    if not (folder / MANIFEST).is_file():
        raise ModelError(f"'{folder}' is not an Umbrage model: it has no {MANIFEST}.")
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
    except ValueError as error:
        raise damaged(folder, f"{MANIFEST} is not valid JSON") from error
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise ModelError(
            f"'{folder}' is not an Umbrage model: its {MANIFEST} is another program's."
        )
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise _newer(folder, f"format {version}, and this one reads up to {FORMAT_VERSION}")
    try:
        manifest = Manifest.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"]))
        raise damaged(folder, f"in {MANIFEST}, {place or 'its fields'}: {fault['msg']}") from error
    if manifest.runtime not in RUNTIMES:
        raise _newer(folder, f"the runtime '{manifest.runtime}'")
    if manifest.profile not in PROFILES:
        raise _newer(folder, f"the text profile '{manifest.profile}'")
    for name, checksum in manifest.files.items():
        if Path(name).anchor or ".." in Path(name).parts:
            raise damaged(folder, f"{MANIFEST} names a file outside the folder")
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if sha256(folder / name) != checksum:
            raise damaged(folder, f"{name} does not match its checksum")
    return manifest


def seal(folder: Path, manifest: Manifest) -> Manifest:
    """Write the manifest, with the checksums of what the folder now holds."""
    # A member's own manifest vouches for its files, and the card is the owner's to edit.
    members = [path.parent for path in folder.glob(f"*/{MANIFEST}")]
    files = [member / MANIFEST for member in members] + [
        path
        for path in folder.rglob("*")
        if path.is_file()
        and path not in (folder / MANIFEST, folder / CARD)
        and not any(member in path.parents for member in members)
    ]
    checksums = {path.relative_to(folder).as_posix(): sha256(path) for path in sorted(files)}
    manifest = manifest.model_copy(update={"files": checksums})
    (folder / MANIFEST).write_bytes(f"{manifest.model_dump_json(indent=1)}\n".encode())
    return manifest


def damaged(folder: Path, fault: str) -> ModelError:
    return ModelError(f"The model in '{folder}' is damaged: {fault}. Copy or train it again.")


def _newer(folder: Path, need: str) -> ModelError:
    return ModelError(f"The model in '{folder}' is from a newer Umbrage: it uses {need}. Upgrade.")


def _download(repository: str) -> Path:
    from huggingface_hub import hf_hub_download, snapshot_download
    from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError

    try:
        # The manifest first, so that a foreign model's gigabytes are never fetched.
        hf_hub_download(repository, MANIFEST)
        return Path(snapshot_download(repository))
    except RemoteEntryNotFoundError as error:
        raise ModelError(
            f"'hf:{repository}' is not an Umbrage model: it has no {MANIFEST}."
        ) from error
    except (HfHubHTTPError, OSError, ValueError) as error:
        raise DownloadError(f"Could not fetch the model 'hf:{repository}': {error}") from error
