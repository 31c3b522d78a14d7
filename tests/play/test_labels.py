import pytest

from gin_agents.play.labels import named_rivals
from gin_env import GinError


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("runs/mine", "old/Mine", "runs/easy", "runs/lr=3"):
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "policy.safetensors").touch()
    (tmp_path / "best.safetensors").touch()


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (["runs/mine/", "search:runs/mine"], ["mine", "mine with search"]),
        (["runs/mine/policy.safetensors", "best.safetensors"], ["mine", "best"]),
        (["runs/mine", "old/Mine", "runs/mine"], ["mine", "Mine 2"]),
        (["runs/mine", "MINE=hard", "runs/easy"], ["mine 2", "MINE", "easy 2"]),
        (["runs/lr=3", " Aunt \t May =runs/lr=3"], ["lr=3", "Aunt May"]),
        ([" Hard", "Expert=expert", "search:champion"], ["hard", "expert", "grandmaster"]),
        (["exec:bot --key=secret", "<b a=1>=py:bot:move"], ["custom", "<b a=1>"]),
    ],
)
def test_each_rival_gets_a_name_of_its_own_with_no_path_in_it(typed, names):
    assert list(named_rivals(typed)) == names


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (["Champion=runs/mine"], "another player"),
        (["\uff48ard=runs/mine"], "another player"),
        (["YOU=hard"], "another player"),
        (["Zo\u00eb=hard", "zoe\u0308=easy"], "two rivals"),
        (["a\x1b[2J=hard"], "cannot be shown"),
        (["x" * 51 + "=hard"], "longer than 50"),
    ],
)
def test_a_label_that_would_mislead_is_refused(typed, cause):
    with pytest.raises(GinError, match=cause):
        named_rivals(typed)
