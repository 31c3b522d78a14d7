import contextlib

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
        ("trace = 0,9", "line 1"),
        ("steps = 5\nminutes = 1", "not both"),
        ("seed = 1\nSEED = 2", "twice"),
        ('rules = "oklahomma"', "did you mean 'oklahoma'"),
        ("rules = []", "rules must list"),
        ('format = "gin-config/2"', "upgrade"),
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
