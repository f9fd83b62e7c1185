import bz2
import gzip
import io
import lzma
import zipfile
from itertools import islice

import pytest
from arena_support import journal, match, tilefish, unruly, zipped
from xopen import xopen

from tilefish.arena.books import book
from tilefish.arena.books.book import Book, Opening
from tilefish.arena.books.generator import FOR_MATCHES, OpeningGenerator
from tilefish.engine import GAMES, Board, InputError, search
from tilefish.engine.files import lines, packed

START = Board("chess").fen()
FENS = [
    "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1",
    "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w kq f6 0 1",
    "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1",
]
CLEAN_EPD = "".join(f"{fen}\n" for fen in FENS)
CLEAN_PGN = '[Event "Réti"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O-O *\n\n[Event "b"]\n\n1. d4 d5 1/2-1/2\n'
PGN_OPENINGS = [
    Opening(START, ("d2d4", "d7d5")),
    Opening(START, ("e2e4", "e7e5", "g1f3", "b8c6", "f1c4", "g8f6", "e1g1")),
]


def zstd(text):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as file:
        file.write(text.encode())
    return buffer.getvalue()


SAVINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: f"# Réti\n{text}".encode("latin-1"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "blanks": lambda text: ("\n\n" + text.replace("\n", " \t\n\n  ")).encode(),
    "no final newline": lambda text: text.strip().encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "zstd": zstd,
    "utf-32": lambda text: text.encode("utf-32"),
    "C strings": lambda text: text.replace("\n", "\0\r\n").encode(),
    "zip": lambda text: zipped(text, "__MACOSX/books/._book.epd", "README.txt"),
}


@pytest.fixture
def read(tmp_path):
    def read(data, game="chess", plies=16, warn=pytest.fail):
        (tmp_path / "book").write_bytes(data if isinstance(data, bytes) else data.encode())
        found = Book(str(tmp_path / "book"), Board(game).game, plies, warn)
        return sorted(set(islice(found.openings(0, None), len(found))))

    return read


@pytest.mark.parametrize("chunk", [64, packed.BLOCK_BYTES])
@pytest.mark.parametrize("saving", SAVINGS)
def test_books_read_the_same_however_they_are_saved(read, monkeypatch, saving, chunk):
    monkeypatch.setattr(packed, "BLOCK_BYTES", chunk)
    assert read(SAVINGS[saving](CLEAN_EPD)) == sorted(map(Opening, FENS))
    assert read(SAVINGS[saving](CLEAN_PGN)) == PGN_OPENINGS
    with pytest.raises(InputError, match=f"line {({'blanks': 9, 'latin-1': 5}).get(saving, 4)}:"):
        read(SAVINGS[saving](CLEAN_EPD + "8/8 w - -\n"))


@pytest.mark.parametrize(
    "ending",
    [
        "",
        ";",
        ' bm e4; id "a; b";',
        " c0 hello world;",
        " ;D1 20 ;D2 400",
        " 0 1 ce 3;",
        " # a",
        " 0 1 // b",
        " my_op 2;",
        ' Own_1 "a # b"',
    ],
)
def test_epd_operations_and_comments(read, ending):
    text = "# openings\n" + "".join(f"{fen.removesuffix(' 0 1')}{ending}\n; next\n" for fen in FENS)
    assert read(text) == sorted(map(Opening, FENS))


def test_epd_counters_are_kept(read):
    assert read("4k3/8/8/8/8/8/4P3/4K3 w - - hmvc 7; fmvn 30;") == [Opening("4k3/8/8/8/8/8/4P3/4K3 w - - 7 30")]


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_books_of_both_kinds(read, game):
    board = Board(game)
    for _ in range(3):
        board.push(max(board.legal_moves))
    assert read(f'{board.fen()} id "x";', game) == [Opening(board.fen())]
    text = f'[FEN "{board.root_fen}"]\n' + " ".join(f"{ply}. {move}" for ply, move in enumerate(board.moves, 1))
    assert read(text, game) == [Opening(board.root_fen, tuple(board.moves))]


@pytest.mark.parametrize(
    "text",
    [
        "1.e4 $1 e5!? (1...c5 {a ) b} (1...e6 *) 2.Nf3) 2.Nf3 {x\n[y]\n1. 1-0} Nc6 ; (z\n3.Bc4 +- Nf6 4.0-0 * 1.d4 d5",
        "1. e2e4 e7e5 2. g1f3 b8c6 3. f1c4 g8f6 4. e1g1\n1. d2d4 d7d5",
        CLEAN_PGN.replace("*\n\n", "*\n"),
        CLEAN_PGN.replace("*\n\n", "*"),
        CLEAN_PGN.replace("*\n\n", "\n"),
        CLEAN_PGN.replace("]\n", "]\n\n\n\n"),
        CLEAN_PGN.replace('"b"]', '"a \\"b\\" [c] {1-0"] [Site "C:\\"]\n% escaped\n[White "A "B" C"]'),
        CLEAN_PGN.replace("O-O", "O-O -- 5. Qq9").replace("d5", "d5 2. Z0 e5"),
        "Club openings (2024/25), 1-0 or not\n=====\n\n" + CLEAN_PGN.replace("*\n", "*\nRound two\n"),
        "My lines\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Nf6 4. O\u2013O +\u2013 1\u20130 1. d4 d5 ½\u2013½",
        CLEAN_PGN.replace('"b"]', '"b"] [FEN "startpos"] [Variant "From Position"]'),
        "{ My book }\n" + CLEAN_PGN.replace(" e5", " 1... e5").replace(" d5", " 1. ... d5"),
    ],
)
def test_pgn_as_people_write_it(read, text):
    assert read(text) == PGN_OPENINGS


def test_pgn_openings_end_after_so_many_plies(read):
    assert [opening.moves for opening in read(CLEAN_PGN, plies=1)] == [("d2d4",), ("e2e4",)]


def test_finished_positions_are_skipped_with_a_warning(read):
    warnings, mate = [], "1. f3 e5 2. g4 Qh4# 0-1\n"
    assert read(CLEAN_PGN + mate, warn=warnings.append) == PGN_OPENINGS
    assert [warning.partition(", ")[2] for warning in warnings] == ["line 8: the game is finished, so it is skipped"]
    with pytest.raises(InputError, match="every opening"):
        read(mate, warn=warnings.append)


def test_games_that_are_drawn_on_the_way_or_of_another_variant_are_skipped(read):
    repetition = "1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8 5. e4 *\n"
    variants = '[Variant "Atomic"]\n1. e4 *\n[Variant "Chess960"]\n[FEN "nonsense"]\n*\n'
    warnings = []
    assert read(CLEAN_PGN + repetition + variants, warn=warnings.append) == PGN_OPENINGS
    assert [warning.partition(", ")[2].removesuffix(", so it is skipped") for warning in warnings] == [
        "line 8: the game is drawn at ply 8",
        "line 9: this is another variant, 'Atomic'",
        "line 11: this is another variant, 'Chess960'",
    ]
    assert len(read(repetition, plies=7)[0].moves) == 7


def test_a_title_above_positions_is_named_and_passed_over(read):
    warnings = []
    assert read("Openings of 01/02/2024\n" + CLEAN_EPD, warn=warnings.append) == sorted(map(Opening, FENS))
    assert [text.partition(", ")[2] for text in warnings] == ["line 1: 'Openings of 01/02/2024' is taken for a title"]


def test_moves_after_a_fen_are_played(read):
    assert read(f"{START} moves e2e4\nstartpos moves d2d4") == [Opening(START, ("d2d4",)), Opening(START, ("e2e4",))]


@pytest.mark.parametrize("letters", ["x", "\\\\"])
def test_a_tag_s_value_is_limited(read, letters):
    assert read(CLEAN_PGN.replace("Réti", letters * 4096)) == PGN_OPENINGS
    for value in (letters * 4097, '\\"' + letters * 5000):
        with pytest.raises(InputError, match="line 1: a tag's value is longer than the limit of 4,096"):
            read(CLEAN_PGN.replace("Réti", value))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN_PGN.replace(" d5", "\n{a\nb}\nd4"), "line 10: .*'d4'"),
        (CLEAN_PGN + '[Event "c"]\n[FEN "8/8 w - -"]\n*', "line 9: .*ranks"),
        (CLEAN_PGN + "1. e4 {open\n\n1. d4", "line 8: a comment"),
        (CLEAN_PGN + "1. e4 (1. d4", "line 8: a variation"),
        (CLEAN_PGN + "[Event x]", "line 8: a tag"),
        ('[Variant "iro"]\n*', "line 1: this is a game of iro"),
        (CLEAN_EPD + "4k3/8/8/8/8/8/4X3/4K3 w kq - bm e4;", "line 4: .*'X'"),
        ("\n# nothing\n", "holds no openings"),
        (gzip.compress(CLEAN_EPD.encode())[:-9], "cannot read"),
        (zipped(CLEAN_EPD, "other.pgn"), "one file of games or positions, not 2"),
        (bz2.compress(CLEAN_EPD.encode())[:-9], "cannot read"),
        (lzma.compress(CLEAN_EPD.encode())[:40] + bytes(40), "cannot read"),
        (zstd(CLEAN_EPD)[:12] + bytes(range(200)), "cannot read"),
        (b"7z\xbc\xaf\x27\x1c", "packed with 7-Zip"),
        (zipped(CLEAN_EPD, method=zipfile.ZIP_BZIP2), "not zipped in the usual way"),
        (bytes.fromhex("463b96181691fc9c031c000100000000"), "is not text"),
        (b"\x01\x00\x00\x00Scid" * 99, "is not text"),
        (CLEAN_PGN + '[Variant "LinkIt!"]\n*', "line 8: this is a game of linkit"),
        (CLEAN_EPD + "#" * (lines.LONGEST_LINE + 1) + "\n", "line 4 is longer"),
        (gzip.compress(b"x" * (3 << 20)), "line 1 is longer"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_book_is_refused_with_its_line(read, data, message):
    with pytest.raises(InputError, match=f"book.*{message}|{message}.*book"):
        read(data)


def test_a_game_that_names_its_roster_serves_only_under_that(read):
    text = '[Variant "gryphon"]\n[Roster "even"]\n\n1. c2c3 c7c6 2. b1c2 *\n'
    [opening] = read(text, Board("gryphon", roster="even").game)
    assert opening.moves == ("c2c3", "c7c6", "b1c2")
    with pytest.raises(InputError, match="line 1: this game needs --roster even"):
        read(text, "gryphon")


def test_limits_hold_for_the_unpacked_text(read, monkeypatch):
    monkeypatch.setattr(book, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="limit of 1,048,576 bytes"):
        read(zipped(CLEAN_EPD * 10_000))
    monkeypatch.setattr(book, "MAX_LINES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 lines"):
        read(gzip.compress(b"\n" * 2000))


def test_in_a_huge_book_a_misshapen_line_is_still_found_first(read, monkeypatch):
    monkeypatch.setattr(book, "CHECKED_POSITIONS", 2)
    with pytest.raises(InputError, match="line 3001:"):
        read(CLEAN_EPD * 1000 + FENS[0][:30] + "\n" + CLEAN_EPD)


@pytest.fixture
def large_book(tmp_path, monkeypatch):
    """Too large to be checked whole, with an illegal move in the game that seed 0 plays third."""
    monkeypatch.setattr(book, "CHECKED_GAMES", 1)
    path = tmp_path / "book.pgn"
    path.write_text("1. e4 *\n" * 8)
    bad = list(Book(str(path), Board("chess").game, 16, pytest.fail)._order(0))[2]
    path.write_text("1. e4 *\n" * bad + "1. e5 *\n" + "1. e4 *\n" * (7 - bad))
    return path, f"book.pgn, line {bad + 1}: illegal move 'e5'"


def test_a_bad_opening_stops_a_new_run_that_would_reach_it_but_not_one_that_has_begun(large_book, tmp_path):
    path, cause = large_book
    players = [unruly(name, words="proto=ugi") for name in "ab"]
    flags = [*players, "--book", path, "--max-plies=1", "--nodes=1", "--out", tmp_path / "run"]
    refused = match(*flags, game="chess", games=6)
    assert (refused.status, cause in refused.err) == (2, True)
    assert match(*flags, game="chess", games=4).status == 0
    extended = match(*flags, game="chess", games=6)
    assert (extended.json["games"], cause in extended.err, "it is skipped" in extended.err) == (6, True, True)


def test_a_whole_book_is_checked_on_request(large_book):
    path, cause = large_book
    refused = tilefish("book", "chess", "--check", path)
    assert (refused.status, cause in refused.err) == (2, True)
    path.write_text(CLEAN_PGN + "1. f3 e5 2. g4 Qh4# 0-1\n")
    assert tilefish("book", "chess", "--check", path, "--json").json == {"checked": 3, "playable": 2}
    assert "--count does not go with --check" in tilefish("book", "chess", "--check", path, "--count=1").err


def test_a_bad_book_stops_a_match_before_any_game(tmp_path):
    (tmp_path / "book.epd").write_text(CLEAN_EPD + "nonsense")
    result = match("--book", tmp_path / "book.epd", "--out", tmp_path / "run", game="chess")
    assert (result.status, journal(tmp_path / "run")) == (2, [])
    assert "book.epd, line 4" in result.err


def test_a_match_plays_each_opening_of_a_generated_book_once(tmp_path):
    fens = tilefish("book", "sitrang", "--count", 5, "--setup-mode", "random", "--nodes", 500).out.splitlines()
    assert len({fen.split()[0] for fen in fens}) == 5
    (tmp_path / "book").write_text("\n".join(fens))
    flags = ["--book", tmp_path / "book", "--max-plies", "1", "--nodes", "1", "--out", tmp_path / "run"]
    match(unruly("a"), unruly("b"), flags, game="sitrang", games=10)
    assert sorted(game["fen"] for game in journal(tmp_path / "run")) == sorted(fens * 2)


@pytest.mark.parametrize("game", GAMES)
def test_generated_openings_are_distinct_and_level(game):
    fens = tilefish("book", game, "--count", 8, "--nodes", 1000, "--max-score", 50).out.splitlines()
    assert len(set(fens)) == 8
    assert max(abs(search(Board(game, fen), nodes=1000, hash_mb=1).score.cp) for fen in fens) <= 50


def test_generation_ends_where_few_positions_are_new_or_level(monkeypatch):
    game, impossible = Board("linkit").game, FOR_MATCHES._replace(nodes=10, max_score=-1, attempts=3)
    assert len({board.fen() for board in islice(OpeningGenerator(game, 0, plies=1, standard=impossible), 30)}) == 30
    monkeypatch.setattr("tilefish.cli.commands.book.ATTEMPTS", 2)
    result = tilefish("book", "sitrang", "--setup-mode", "random", "--max-score", 0, "--nodes", 50)
    assert result.status == 1
    assert "raise --max-score" in result.err
