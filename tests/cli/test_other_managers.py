"""What people who come from fastchess or cutechess-cli are told."""

import shlex

import pytest
from arena_support import tilefish
from systems import WINDOWS


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("-engine cmd=./a -engine cmd=./b", "a command comes first"),
        ("match chess -engine cmd=./a name=a", '--engine "name=new cmd=./new"'),
        ("match chess --engine cmd=./a name=a tc=10+0.1", "--engine 'cmd=./a name=a tc=10+0.1'"),
        ("tournament chess --each tc=1+0.1 option.Hash=16", "--each 'tc=1+0.1 option.Hash=16'"),
        ("match chess -rounds 100", "use --games"),
        ("match chess --rounds 100", "use --games"),
        ("match chess -repeat", "both colours"),
        ("match chess --sprt elo0=0 elo1=5", "--sprt ELO0,ELO1"),
        ("tournament chess -openings file=book.epd", "--book FILE"),
        ("tune chess options --pgnout games.pgn", "--out DIR"),
    ],
)
def test_the_error_points_to_our_flag(line, hint):
    refused = tilefish(*shlex.split(line))
    hint = hint.replace("'", '"') if WINDOWS and hint.startswith(("--engine '", "--each '")) else hint
    assert (refused.status, hint in refused.err) == (2, True), refused.err


def test_a_mere_slip_still_gets_the_nearest_flag():
    refused = tilefish("match", "chess", "--gmes=2")
    assert "--games" in refused.err
    assert "fastchess" not in refused.err
