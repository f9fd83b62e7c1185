"""An engine that would play another game is refused before the first move."""

import pytest
from arena_support import match, tilefish, unruly

QUICK = ["--nodes=200", "--max-plies=4"]


@pytest.mark.parametrize("command", ["match", "balance", "verify"])
@pytest.mark.parametrize(("words", "message"), [("proto=uci", "plays only chess"), ("", "does not speak UGI")])
def test_stockfish_does_not_play_iro(system_program, command, words, message):
    result = tilefish(command, "iro", "--engine", f"cmd={system_program('stockfish')} {words}")
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("game", "words", "message"),
    [
        ("chess", "option.UCI_Chess960=true", "Chess960 is not played"),
        ("chess", "option.uci_chess960=TRUE", "Chess960 is not played"),
        ("chess", "option.UCI_Variant=fischerandom", "Chess960 is not played"),
        ("chess", "option.UCI_Variant=atomic", "has UCI_Variant set to 'atomic', but the game is chess"),
        ("chess", "option.UCI_Variant=amazon", "but the game is chess"),
        ("gryphon", "option.UCI_Variant=chess", "but the game is gryphon"),
        ("gryphon", "option.UCI_Variant=3check", "but the game is gryphon"),
        ("gryphon", "option.UCI_Variant=gryphonchess", "does not play gryphon"),
        ("gryphon", "option.VariantPath=missing.ini", "does not play gryphon"),
        ("iro", "", "does not play iro"),
    ],
)
def test_fairy_stockfish_in_another_game(system_program, game, words, message):
    result = match("--engine", f"cmd={system_program('fairy-stockfish')} proto=uci {words}", QUICK, game=game)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (["--engine", "option.Game=iro"], "has Game set to 'iro', but the game is linkit"),
        (["--engine", "option.uci_variant=GryphonChess"], "but the game is linkit"),
        (unruly("a", "option=Chess 960", words="option.'Chess 960'=on"), "Chess960 is not played"),
        (unruly("a", "option=FRC", words="option.FRC=1"), "Chess960 is not played"),
        (unruly("a", "gameless", "option=Variant", words="proto=uci"), "plays only chess"),
    ],
)
def test_other_engines_in_another_game(player, message):
    result = match(player, QUICK)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    "player",
    [
        unruly("a", "gameless"),
        unruly("a", "gameless", "option=Rules", words="proto=uci option.Rules=LinkIt!"),
        unruly("a", "gameless", "option=Variant", words="proto=uci option.Variant=tiles"),
        unruly("a", "option=UCI_Chess960", words="option.UCI_Chess960=false option.Game=linkit"),
    ],
)
def test_engines_that_do_play_the_game(player):
    assert match(player, unruly("b"), QUICK).json["terminations"] == {"adjudication": 2}


@pytest.mark.parametrize(("name", "words"), [("gryphonchess", ""), ("mine", "option.UCI_Variant=mine")])
def test_fairy_stockfish_plays_an_exported_variant(system_program, tmp_path, name, words):
    exported = tilefish("export", "fairy-stockfish", "--setups", "RNBQKBNR", "RNBQKBNR").out
    (tmp_path / "variants.ini").write_text(exported.replace("gryphonchess", name))
    (tmp_path / "book.epd").write_text(exported.partition("startFen = ")[2])
    fairy = f"cmd={system_program('fairy-stockfish')} proto=uci dir={tmp_path} {words} option.VariantPath=variants.ini"
    result = match("--engine", fairy, QUICK, "--book", tmp_path / "book.epd", game="gryphon")
    assert result.json["terminations"] == {"adjudication": 2}
