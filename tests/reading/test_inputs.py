import gzip
import io
import os
import zipfile
from pathlib import Path

import pytest

from thingraph import InputError
from thingraph.reading.inputs import read

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["Ibáñez", "£5", "½°", "Zoë €5 ™", "“José” wrote.\r\nA\rand\x0cB\xa0\n"])
def test_plain_text_comes_back_unchanged(text, encoding, texts):
    assert texts("a.txt", text.encode(encoding)) == [text]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_lines_are_read_in_every_encoding(encoding, texts):
    assert texts("a.csv", "id;text\r\n1;Ibáñez\r\n".encode(encoding)) == ["Ibáñez"]
    assert texts("a.jsonl", '{"text": "Ibáñez"}\r\n'.encode(encoding)) == ["Ibáñez"]


def test_utf_16_needs_its_mark(texts):
    assert texts("a.txt", "\ufeffMálaga".encode("utf-16-be")) == ["Málaga"]
    assert "UTF-16 without its byte-order mark" in texts("a.txt", "Málaga".encode("utf-16-be"))[0]


def test_the_lines_before_a_cut_in_utf_16_are_kept(texts):
    first, fault = texts("a.csv", "id,text\n1,Málaga\n2,Cádiz".encode("utf-16")[:-1])
    assert first == "Málaga" and "cut short" in fault
    assert "is empty" in texts("a.csv", "".encode("utf-16"))[0]


def test_a_folder_is_read_in_order_once_and_without_clutter(tmp_path):
    for name in ["b.txt", "a/z.md", "README", ".git/HEAD", "~$lock.docx", "Thumbs.db"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert [each.text for each in read([tmp_path, tmp_path / "b.txt"])] == ["README", "a/z.md", "b.txt"]


def test_what_is_no_file_in_a_folder_is_named(tmp_path):
    (tmp_path / "circle").symlink_to(tmp_path / "circle")
    (tmp_path / "link").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    faults = []
    assert list(read(tmp_path, on_fault=faults.append)) == []
    assert [Path(str(fault)).name for fault in faults] == [
        "circle: a link that leads nowhere",
        "link: a link that leads nowhere",
        "pipe: not a regular file",
    ]


def test_a_fault_is_raised_unless_a_function_takes_it(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: No such file"):
        list(read(tmp_path / "gone.txt"))
    with pytest.raises(InputError, match="the folder is empty"):
        list(read(tmp_path))


def zipped_spaces():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b" " * 101_000_000)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"a" * 20_000_001, "limit of 20,000,000 characters"),
        ("a.jsonl.gz", lambda: gzip.compress(b"\n" * 1_000_000) * 200, "unpacks to over 100 MB"),
        ("a.docx", zipped_spaces, "unpacks to over 100 MB"),
        ("a.json", lambda: b"[" * 100_000, "limit of 500 levels"),
        ("a.jsonl", lambda: b'{"a":' * 100_000, "limit of 500 levels"),
        ("a.html", lambda: b"<div>" * 100_000, "limit of 2,000 levels"),
        ("a.html", lambda: b"<div/><!--</div>-->" * 100_000, "limit of 2,000 levels"),
        ("a.md", lambda: b">" * 100_000 + b" a", "limit of 100 levels"),
    ],
)
def test_input_past_a_limit_is_refused(name, make, cause, texts):
    [fault] = texts(name, make())
    assert fault.startswith(f"! {name}") and cause in fault


def test_a_huge_file_is_refused_before_it_is_read(tmp_path):
    with (tmp_path / "a.txt").open("wb") as file:
        file.write(b"word " * 2000)
        file.truncate(10**11)
    with pytest.raises(InputError, match="larger than the limit of 100 MB"):
        list(read(tmp_path))
