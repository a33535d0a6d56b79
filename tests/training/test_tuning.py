import pytest

from umbrage.models import load_model
from umbrage.training.recipes.thesis import SEARCHES
from umbrage.training.tuning.run import tune
from umbrage.training.tuning.search import Steps, Trial, tpe


def run_search(search, score, count):
    done = []
    while len(done) < count and (settings := search.propose(done, 0)):
        done.append(Trial(settings, score(settings), 0))
    return [trial.settings for trial in done]


def test_tpe_closes_in_on_the_peak():
    search = tpe({"x": Steps(0, 1, 0.001), "kind": ["bad", "good"]})
    tried = run_search(search, lambda s: (s["kind"] == "good") / 2 - abs(s["x"] - 0.8), 60)
    misses = [abs(settings["x"] - 0.8) for settings in tried]
    assert sum(misses[-20:]) < 0.8 * sum(misses[:20])
    assert sum(settings["kind"] == "good" for settings in tried[20:]) > 25


def test_proposals_keep_to_table_4():
    tried = run_search(SEARCHES["lstm"], lambda settings: settings["dropout"], 30)
    assert SEARCHES["lstm"].trials == len(tried) == 30
    assert {settings["hidden_layers"] for settings in tried} == {2, 4, 6, 8, 10}
    assert {settings["hidden_dim"] for settings in tried} <= set(range(50, 201, 10))
    assert all(1e-5 <= s["learning_rate"] <= 0.01 and 0.01 <= s["dropout"] <= 0.5 for s in tried)


def test_a_small_space_is_tried_once_through():
    tried = run_search(SEARCHES["bert"], lambda _: 0.5, 30)
    assert sorted(settings["learning_rate"] for settings in tried) == [2e-5, 3e-5, 5e-5]


def test_an_interrupted_search_resumes_and_keeps_the_best(tiny_examples, tiny_encoder, tmp_path):
    settings = {"embeddings": tiny_encoder, "epochs": 2, "trials": 4, "quiet": True}
    seen = {}

    def note(number, trial):
        assert number not in seen
        seen[number] = trial
        if number == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tune(tiny_examples, tmp_path / "best", "mlp", on_trial=note, **settings)
    assert not (tmp_path / "best").exists()
    model = tune(tiny_examples, tmp_path / "best", "mlp", on_trial=note, **settings)
    unbroken = tune(tiny_examples, tmp_path / "unbroken", "mlp", **settings)

    best = max(seen.values(), key=lambda trial: trial.macro_f1)
    assert list(seen) == [1, 2, 3, 4]
    assert model.manifest.metrics["validation"]["a"]["macro_f1"] == best.macro_f1
    assert best.settings.items() <= model.manifest.training["settings"].items()
    assert model.manifest.training == unbroken.manifest.training
    assert sorted(path.name for path in tmp_path.iterdir()) == ["best", "unbroken"]


def test_the_command_prints_its_trials_and_holds_a_given_setting(umbrage, tiny_examples, tmp_path):
    tiny_examples.select("text", "offensive").write_csv(data := tmp_path / "data.csv")
    arguments = ["--recipe", "svm", "--trials", 3, "--set", "kernel=linear"]
    run = umbrage("tune", data, "-o", tmp_path / "best", *arguments)
    assert run.status == 0
    assert "| Trial | Validation macro-F1 | c |" in run.out
    assert "kernel" not in run.out
    assert run.out.count("\n| ") == 5
    assert load_model(tmp_path / "best").manifest.training["settings"]["kernel"] == "linear"


def test_trials_that_differ_only_in_given_settings_are_trained_once(tiny_examples, tmp_path):
    seconds = []
    tune(
        tiny_examples["text"],
        tmp_path / "best",
        "hhu-baseline-a",
        labels=tiny_examples["offensive"],
        on_trial=lambda _, trial: seconds.append(trial.seconds),
        c=1,
    )
    assert seconds[1:] == [0] * 7


def test_an_option_given_as_a_setting_is_refused(umbrage, tmp_path):
    run = umbrage("tune", "olid", "-o", tmp_path / "best", "--recipe", "svm", "--set", "trials=9")
    assert run.status == 1
    assert "no setting 'trials'" in run.err


def test_a_recipe_without_a_search_is_refused(umbrage, tiny_examples, tmp_path):
    tiny_examples.select("text", "offensive").write_csv(data := tmp_path / "data.csv")
    run = umbrage("tune", data, "-o", tmp_path / "best", "--recipe", "multitask")
    assert run.status == 1
    assert "has no search" in run.err
