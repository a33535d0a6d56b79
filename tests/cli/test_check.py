import io
import json
import sys

import pytest

from umbrage.cli import COMMANDS
from umbrage.results import VERDICT_COLUMNS


def test_each_text_gets_its_verdict_in_words(umbrage):
    lines = umbrage("check", "you are a stupid idiot", "good morning").out.splitlines()
    assert lines[0] == "you are a stupid idiot"
    assert lines[1].startswith("  offensive (")
    assert "aimed at an individual" in lines[1]
    assert lines[3].startswith("  not offensive (")


def test_a_terminal_gets_the_offending_words_highlighted(umbrage, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "well done, \x1b[7mmoron\x1b[0m" in umbrage("check", "well done, moron").out


def test_a_dash_stands_for_standard_input(umbrage, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"hello\nyou stupid idiot\n")))
    found = json.loads(umbrage("check", "--json", "-").out)
    assert (found["text"], found["offensive"]) == ("hello\nyou stupid idiot", True)


def test_piped_line_breaks_show_as_spaces_and_hide_nothing(umbrage, monkeypatch):
    def piped(data):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        return umbrage("check", "--model", "fast", "-")

    assert piped(b"good\r\nmorning\r\n").out.startswith("good  morning\n")
    assert "too long" in piped(b"hi" + b"\n" * 5_000_000 + b"you idiot").err


@pytest.mark.parametrize("command", ["check", "scan"])
def test_a_closed_standard_input_is_an_error(umbrage, monkeypatch, command):
    monkeypatch.setattr(sys, "stdin", None)
    assert "Standard input is closed" in umbrage(command, "-").err


def test_json_is_one_object_a_line(umbrage):
    objects = list(map(json.loads, umbrage("check", "--json", "a\nb", "c").out.splitlines()))
    assert [found["text"] for found in objects] == ["a\nb", "c"]
    assert set(VERDICT_COLUMNS) <= set(objects[0])


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_text_cannot_act_on_the_terminal(umbrage, options):
    printed = umbrage("check", *options, "hi \x1b]0;title\x07 \x9b2J \u202e").out
    assert not set("\x1b\x07\x9b\u202e") & set(printed)


def test_an_error_is_one_line_and_a_failing_status(umbrage):
    run = umbrage("check", "--model", "nowhere", "hello")
    assert (run.status, run.out, len(run.err.splitlines())) == (1, "", 1)


def test_a_missing_extra_gets_the_install_command(umbrage, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("umbrage.training")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "torch", None)
    run = umbrage("train", "olid", "-o", "unused")
    assert run.status == 1
    assert 'pip install ".[train]"' in run.err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(umbrage, command):
    assert command in umbrage("--help").out
    assert umbrage(command, "--help").status == 0
