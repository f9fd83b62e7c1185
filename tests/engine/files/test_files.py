import gzip
import subprocess
import sys
import threading

import pytest

from tilefish.engine import GAMES
from tilefish.engine.files import packed
from tilefish.engine.files.lines import numbered_lines
from tilefish.engine.files.reading import read_text
from tilefish.engine.files.toml import parse_toml
from tilefish.engine.files.writing import locked_folder, replace_file

PLAIN = '[White "Smith"]\n'


def lines_of(path):
    return [line for _, line in numbered_lines(str(path), 1 << 30, 1 << 30)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_an_accent_at_the_very_end_of_a_long_file(tmp_path, encoding):
    text = PLAIN * (packed.BLOCK_BYTES // len(PLAIN)) + '[White "Réti"]\n'
    (tmp_path / "games").write_text(text, encoding)
    assert lines_of(tmp_path / "games") == text.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("shift", range(4))
def test_no_letter_is_cut_where_a_block_ends(tmp_path, encoding, shift):
    text = "x" * shift + '[White "Тигран Петросян \N{CHEQUERED FLAG} 侯逸凡"]\n' * 12_000
    (tmp_path / "games").write_text(text, encoding)
    assert lines_of(tmp_path / "games") == text.splitlines()


def test_packing_is_known_by_the_contents_not_the_name(tmp_path):
    (tmp_path / "a.pgn.gz").write_text(PLAIN)
    (tmp_path / "b.pgn.xz").write_bytes(gzip.compress(PLAIN.encode()))
    assert lines_of(tmp_path / "a.pgn.gz") == lines_of(tmp_path / "b.pgn.xz") == [PLAIN.strip()]


@pytest.mark.parametrize("encodings", [("cp1252", "utf-8"), ("utf-8", "cp1252")])
@pytest.mark.parametrize("between", [0, 2 * packed.BLOCK_BYTES // len(PLAIN)])
def test_joined_files_keep_their_own_encodings(tmp_path, encodings, between):
    text = '[White "Réti"]\n[Black "ÉÖÜ Žužek"]\n1. e4 ± ½-½\n'
    (tmp_path / "games").write_bytes((PLAIN * between).encode().join(map(text.encode, encodings)))
    assert lines_of(tmp_path / "games") == (text + PLAIN * between + text).splitlines()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
@pytest.mark.parametrize("line", ["", 'tc="1+0.1"', "1.e4 e5 ½-½", "1. e4 ± *", '[White "ÉÖÜ"]', "- 50,50 w - -"])
def test_a_tiny_file_that_is_mostly_symbols(tmp_path, line, end, encoding):
    (tmp_path / "a").write_bytes((line + end).encode(encoding))
    assert read_text(tmp_path / "a", 100) == line + end[-1:]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line", ['tc="1+0.1"', "1.e4 e5 ½-½", "1. e4!? e5?! *", "- 50,50 w - -"])
def test_a_tiny_file_in_utf_16_without_a_mark(tmp_path, line, encoding):
    (tmp_path / "a").write_bytes(f"{line}\n".encode(encoding))
    assert lines_of(tmp_path / "a") == [line]


def test_a_stray_byte_does_not_cost_the_file(tmp_path):
    (tmp_path / "dos").write_bytes('[White "Hübner"]\n'.encode("cp437") + PLAIN.encode())
    (tmp_path / "copied").write_bytes(PLAIN.encode("utf-16") + b"\x1a")
    assert lines_of(tmp_path / "dos") == ['[White "H\ufffdbner"]', PLAIN.strip()]
    assert lines_of(tmp_path / "copied") == [PLAIN.strip()]


@pytest.mark.parametrize("quote", ['"', "'", '"""', "'''"])
def test_a_no_break_space_is_a_blank_except_in_a_string(quote):
    text = f'# it\'s\xa0so\na\xa0=\xa0[{quote}x\xa0#y{quote},\xa0\'\\\',\xa0"\\"\xa0"]\xa0#\xa0"\nb\xa0=\xa01'
    assert parse_toml(text) == {"a": ["x\xa0#y", "\\", '"\xa0'], "b": 1}


def test_writers_that_wait_take_turns_and_leave_nothing_behind(tmp_path):
    def count():
        for _ in range(10):
            with locked_folder(tmp_path, wait=True):
                (tmp_path / "count").write_text((tmp_path / "count").read_text() + "x")

    (tmp_path / "count").touch()
    threads = [threading.Thread(target=count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"count": "x" * 40}


def test_a_file_is_replaced_although_it_is_being_read(tmp_path):
    """Windows must wait for the reader."""
    (tmp_path / "run.json").write_text("old")
    with open(tmp_path / "run.json") as reader:
        threading.Timer(0.05, reader.close).start()
        replace_file(tmp_path / "run.json", ["new\n"])
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"run.json": b"new\n"}


def test_the_engine_plays_every_game_with_the_standard_library_alone():
    program = """
import sys
before = set(sys.modules)
from tilefish.engine import GAMES, Board, search
import tilefish.protocol.main
for game in GAMES:
    search(Board(game), nodes=10)
    Board(game).game.repertoire()
    print(game)
print(*{name.partition(".")[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)
"""
    *games, packages = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert games == list(GAMES)
    assert {name for name in packages.split() if "cython" not in name} == {"tilefish"}
