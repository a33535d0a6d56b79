import json
import shutil

import pytest

from umbrage import Detector, ModelError
from umbrage.models import load_model
from umbrage.models.folder import BUNDLED, locate


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(locate("default"), tmp_path / "model")


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes), encoding="utf-8")


def test_a_copied_folder_scores_like_the_original(folder):
    assert Detector(folder).check("you clown") == Detector().check("you clown")


def test_the_card_may_be_edited(folder):
    (folder / "README.md").write_text("Our notes", encoding="utf-8")
    assert load_model(folder).checksum == load_model("default").checksum


def test_a_mistyped_name_is_not_a_download():
    with pytest.raises(ModelError, match="no model folder 'owner/name'"):
        Detector("owner/name")


def test_a_hub_model_is_fetched_by_its_prefix(folder, monkeypatch):
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_: None)
    monkeypatch.setattr("huggingface_hub.snapshot_download", {"owner/name": str(folder)}.get)
    assert load_model("hf:owner/name").folder == folder


@pytest.mark.parametrize("manifest", [None, "[]", '{"name": "a web app"}'])
def test_a_foreign_folder_is_named_so(tmp_path, manifest):
    if manifest:
        (tmp_path / "manifest.json").write_text(manifest, encoding="utf-8")
    with pytest.raises(ModelError, match="not an Umbrage model"):
        Detector(tmp_path)


@pytest.mark.parametrize(
    "changes", [{"format_version": 2, "outputs": 7}, {"runtime": "os"}, {"profile": "future"}]
)
def test_a_newer_folder_is_named_so(folder, changes):
    edit_manifest(folder, **changes)
    with pytest.raises(ModelError, match="from a newer Umbrage"):
        Detector(folder)


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda folder: (folder / "model.onnx").unlink(), "model.onnx is missing"),
        (lambda folder: (folder / "model.onnx").write_bytes(b"x"), "does not match its checksum"),
        (lambda folder: (folder / "manifest.json").write_bytes(b'{"for'), "not valid JSON"),
        (lambda folder: edit_manifest(folder, thresholds={"offensive": 7}), "thresholds.offensive"),
        (lambda folder: edit_manifest(folder, outputs=["mood"]), "outputs must be among"),
        (lambda folder: edit_manifest(folder, files={"../x": ""}), "outside the folder"),
        (lambda folder: edit_manifest(folder, config={}), "cannot be read"),
    ],
)
def test_a_damaged_folder_is_named_so(folder, harm, message):
    harm(folder)
    with pytest.raises(ModelError, match=f"is damaged: .*{message}"):
        Detector(folder)


def test_the_bundled_models_are_small():
    sizes = {
        name: sum(path.stat().st_size for path in locate(name).rglob("*") if path.is_file())
        for name in BUNDLED
    }
    assert sizes["default"] <= 30e6
    assert sum(sizes.values()) <= 45e6
