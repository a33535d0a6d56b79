import json

import pytest

SWEARING = ["this is fucking great", "holy shit what a game", "fuck yeah we won"]
INSULTS = ["you are an idiot", "shut up you stupid moron"]


@pytest.mark.parametrize("goal", ["precision", "recall"])
@pytest.mark.parametrize("offensive", [INSULTS, [*INSULTS, SWEARING[0]]])
def test_a_threshold_gives_what_was_promised_under_the_policy(umbrage, tmp_path, goal, offensive):
    data, policy = tmp_path / "data.csv", tmp_path / "rules.toml"
    texts = [*SWEARING, *INSULTS, "thanks a lot", "see you tomorrow"]
    lines = "".join(f"{text},{int(text in offensive)}\n" for text in texts)
    data.write_text(f"text,label\n{lines}", encoding="utf-8")
    policy.write_text('[thresholds]\nprofanity = "off"\ninsult = 0.4\n', encoding="utf-8")

    def evaluate(*options):
        run = umbrage("evaluate", data, "--model", "fast", "--policy", policy, "--json", *options)
        return json.loads(run.out)

    cut = evaluate(f"--{goal}", 0.9)["threshold_for"][goal]
    if goal == "recall" and offensive != INSULTS:
        assert cut is None  # The policy excuses one of the three, whatever the threshold.
        return
    (_, wrong), (missed, caught) = evaluate("--threshold", cut["threshold"])["levels"]["a"][
        "confusion"
    ]
    assert cut["precision"] == pytest.approx(caught / (caught + wrong))
    assert cut["recall"] == pytest.approx(caught / (caught + missed))
