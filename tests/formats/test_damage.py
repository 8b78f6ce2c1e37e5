"""Every reader of vectors, on files that were damaged at random."""

import io
import math
import struct
import zipfile

import numpy as np
import pytest
from fuzzing import fuzz

from vsmeval.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:.*(listed again|no subwords)")

WORDS = ["cat", "café", "7", "Cat"]
VECTORS = np.array([[1, 0.5], [-4e-3, 3], [3, 4], [0, 1]], "<f4")
ROWS = "cat 1 0.5\ncafé -4e-3 3\nnew york 3 4\nCat 0 1\n".encode()


@pytest.fixture
def check(read):
    """A file gives finite vectors or one refusal, and the same whichever rows are needed."""

    def outcome(path, first):
        try:
            space = read(path, words=["cat", "cats"], first=first, subwords=True)
        except InputError as error:
            return error
        assert np.isfinite(space.vectors).all()
        assert len(set(space.words)) == len(space.words) == len(space.vectors)
        return space["cat"].tolist() if "cat" in space else None

    def check(path):
        some, whole = outcome(path, 0), outcome(path, math.inf)
        assert str(some) == str(whole)
        if isinstance(whole, InputError):
            raise whole

    return check


def saved(save, *arrays, **named):
    stream = io.BytesIO()
    save(stream, *arrays, **named)
    return stream.getvalue()


def test_fuzz_text(check, tmp_path):
    table = b"\t0\t1\t2\t3\r\ncat\t0.5\t0\t0\t1\r\napollo 11\t1\t0\t0\t0\r\n"
    fuzz(tmp_path / "v", [ROWS, b"4 2\n" + ROWS, table], check)


def test_fuzz_binary(check, tmp_path):
    records = [word.encode() + b" " + vector.tobytes() for word, vector in zip(WORDS, VECTORS, strict=True)]
    fuzz(tmp_path / "v", [b"4 2\n" + end.join(records) + end for end in (b"", b"\n")], check)


def test_fuzz_fasttext(check, tmp_path):
    settings = struct.pack("<12id3iq", 2, 5, 5, 1, 5, 1, 2, 2, 3, 2, 4, 100, 1e-4, 4, 4, 0, 9)
    dictionary = b"".join(word.encode() + struct.pack("<xqb", 2, 0) for word in WORDS)
    matrix = struct.pack("<2q", 7, 2) + VECTORS.tobytes() + VECTORS[:3].tobytes()
    recent = b"\xba\x16O/\x0c\0\0\0" + settings + struct.pack("<q", -1) + dictionary + b"\0" + matrix
    fuzz(tmp_path / "v", [recent, settings + dictionary + matrix], check)


def test_fuzz_npy(check, tmp_path):
    (tmp_path / "v.vocab").write_text("\n".join(WORDS), "utf-8")
    fuzz(tmp_path / "v.npy", [saved(np.save, m) for m in (VECTORS, np.asfortranarray(VECTORS, ">f8"))], check)


def test_fuzz_word_list(check, tmp_path):
    np.save(tmp_path / "v.npy", VECTORS)
    samples = ["\n".join(WORDS).encode(), b"cat 9\r\nnew york 5\r\nsky\t2\r\ndog 2\r\n"]
    fuzz(tmp_path / "v.vocab", samples, lambda _: check(tmp_path / "v.npy"))


def test_fuzz_npz(check, tmp_path):
    samples = [saved(save, words=WORDS, vectors=VECTORS) for save in (np.savez, np.savez_compressed)]
    fuzz(tmp_path / "v.npz", samples, check)


def test_fuzz_words_in_a_sound_npz(check, tmp_path):
    def packed(path):
        with zipfile.ZipFile(tmp_path / "v.npz", "w") as archive:
            archive.write(path, "words.npy")
            archive.writestr("vectors.npy", saved(np.save, VECTORS))
        check(tmp_path / "v.npz")

    fuzz(tmp_path / "words", [saved(np.save, w) for w in (WORDS, [word.encode() for word in WORDS])], packed)
