import contextlib
import tracemalloc
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gin_agents.learn.config import MAX_CONFIG_BYTES, Config
from gin_env import PRESETS, GinError

CLEAN = 'steps = 3000000\nlearning_rate = 0.001\nrules = ["standard", "oklahoma"]\n'
EXPECTED = Config(3_000_000, learning_rate=0.001, rules=(PRESETS["standard"], PRESETS["oklahoma"]))


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("config") / "run.toml"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Config().updated_from_file(path)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.replace(" ", "   ").replace("\n", "  \n\n\t"),
        CLEAN.replace(" ", "\u00a0"),
        'Steps = 3e6\nlearning-rate = 1e-3\nrules = " Standard,  OKLAHOMA"',
        CLEAN.replace("3000000", "3,000,000"),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(read, content):
    assert read(content) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("lerning_rate = 0.1", "'lerning_rate'; did you mean 'learning_rate'"),
        ("games = 2.5", "games must be a whole number"),
        ("games = true", "games must be a whole number"),
        ("trace = nan", "trace must be a number from 0 to 1"),
        ("gae_lambda = 2", "gae_lambda must be a number from 0 to 1"),
        ("trace = 0.9\ngae_lambda = 0.8", "gae_lambda is given twice"),
        ('reward = "point"', "did you mean 'points'"),
        ('observation = "histroy"', "did you mean 'history'"),
        ("network_args = {day = 2024-01-01}", "network_args must be"),
        ("trace = 0,9", "line 1"),
        ("steps = 5\nminutes = 1", "not both"),
        ("seed = 1\nSEED = 2", "twice"),
        ('rules = "oklahomma"', "did you mean 'oklahoma'"),
        ("rules = []", "rules must list"),
        ('format = "gin-config/5"', "upgrade"),
        ("games = 1000000\nhorizon = 4000", "games times horizon"),
        ("rules = " + "[" * 5000, "nested deeper"),
        ("#" * (MAX_CONFIG_BYTES + 1), "limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_config_names_the_file_and_the_cause(read, content, message):
    with pytest.raises(GinError, match=rf"run\.toml.*{message}"):
        read(content)


def test_a_written_config_reads_back_equal(read):
    config = Config().updated(
        {"minutes": 2, "rules": ["eaai", {"knock_limit": 5}], "opponent": 'exec:C:\\bot "♦"'}
    )
    assert read(config.to_toml()) == config


def test_the_first_formats_names_work_in_files(read):
    old = {"lesson_share": 0.5, "trace": 0.6, "clip": 0.7, "entropy": 0.8}
    old |= {"knock_doubt": 0.9, "take_doubt": 1.1}
    new = Config(sample_share=0.5, gae_lambda=0.6, clip_coef=0.7, ent_coef=0.8)
    new = replace(new, knock_barrier=0.9, take_barrier=1.1)
    assert read("".join(f"{key} = {value}\n" for key, value in old.items())) == new


@pytest.mark.parametrize("quotes", ['"', "'", '"""', "'''"])
def test_quoted_text_is_never_changed(read, quotes):
    text = "exec:e.py --opts fast=True,depth=2 #\u00a0[[[ " + "a." * 40
    text += "\nsteps = 1,000" * (len(quotes) == 3)
    config = read(f"# it's\nopponent = {quotes}{text}{quotes}\nrules = {{big_gin = False}}")
    assert (config.opponent, config.rules[0].big_gin) == (text, False)


@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "rules = {{{}a = 1}}"])
@pytest.mark.parametrize("part", ["a.", '"a".', "'#' . "])
def test_a_long_dotted_key_is_refused_before_it_fills_the_memory(read, line, part):
    tracemalloc.start()
    try:
        with pytest.raises(GinError, match="nested deeper"):
            read(line.format(part * 5000))
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def test_a_flag_replaces_the_files_length():
    assert EXPECTED.updated({"minutes": 1}).steps == 0


@settings(max_examples=150)
@given(
    key=st.sampled_from([*EXPECTED.to_json(), "format"]),
    value=st.text(max_size=8) | st.sampled_from(["-1", "inf", "[1]", "{a=1}", '"x"', "1979-05-27"]),
)
def test_any_text_gives_a_config_or_our_own_error(read, key, value):
    with contextlib.suppress(GinError):
        config = read(f"{key} = {value}")
        assert read(config.to_toml()) == config
