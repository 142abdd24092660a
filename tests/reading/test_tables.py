import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

A, B = "Marie Curie was born in Warsaw, Poland.", "Alan Turing was born in London."
with_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    "content",
    [
        f'ID,TEXT\r\n1,"{A}"\r\n2,{B}\r\n',
        f"id;text\r1;{A}\r2;{B}",
        f"id|text\n1|{A}\n2|{B}\n",
        f"sep=;\nid;text\n1;{A}\n2;{B}\n",
        f'id, text\n1, "{A}"\n2, {B}\n',
        f'Births of scientists, as exported today\n\n,\nid,text\n\n1,"{A}"\n,\n2,{B}\n\n',
        f"Births;\nNotes;2020\nid;body\n1;{A}\n2;{B}\n",
        f"Births\nkind\tstory so far\nreview\t{A}\nreview\t{B}\n",
        f'id,text,,\n1,"{A}",,\nid,text,,\n2,{B},,\n',
        f'title,body\nA life in the sciences,"{A}"\nThe man and his machine,{B}\n',
        f"text\n{A}\n{B}\n",
        f'text,\n"{A}",\n{B},\n',
        f"{A}\n{B}\n",
        f'1,"{A}"\n2,{B}\n',
    ],
)
def test_a_table_is_read_however_it_is_laid_out(content, texts):
    assert texts("a.csv", content) == [A, B]


def test_two_columns_of_prose_are_named_and_the_option_decides(texts):
    content = f'id,Summary,Report\n1,"{A}",{B}\n'
    assert texts("a.csv", content) == [
        "! a.csv: the text could be in any of 'Summary', 'Report'; choose with --text-column"
    ]
    assert texts("a.csv", content, text_column="report") == [B]
    assert (
        "no column 'body' among 'id', 'Summary', 'Report'" in texts("a.csv", content, text_column="body")[0]
    )


def test_a_table_of_numbers_has_no_text(texts):
    assert "found no column of text among 'x', 'y'" in texts("a.csv", "x,y\n1,2\n")[0]


def test_ids_come_back_as_given(results):
    content = f"Doc ID,ref,text\n007,x,{B}\n,y,\n"
    assert [(each.id, each.text) for each in results("a.csv", content)] == [("007", B), ("a.csv:3", "")]
    assert [each.id for each in results("a.csv", content, id_column="REF")] == ["x", "y"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b'2,"never closed', "a quote is not closed"),
        (b"2,one, two", "is a text missing its quotes?"),
        (b"2", "the header has 2 cells and this row 1"),
        (b"2,\x81\x8d", "not text in UTF-8"),
    ],
)
def test_a_bad_row_costs_no_other(row, cause, texts):
    first, fault, *rest = texts("a.csv", b'id,text\n1,Zo\xc3\xab\n%s\n3,plain\n4,"two\nlines"\n' % row)
    assert [first, *rest] == ["Zoë", "plain", "two\nlines"]
    assert fault.startswith("! a.csv, row 3: ") and cause in fault


def test_tsv_may_start_a_text_with_a_quotation(texts):
    assert texts("a.tsv", f'id\ttext\n1\t"Yes," she said.\n2\t{B}\n') == ['"Yes," she said.', B]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b'{"id": 2}', "has no field 'text'"),
        (b'{"text": 5}', "'text' is a number, not a string"),
        (b"[1]", "a list, not an object"),
        (b'{"text": "\x81"}', "not text in UTF-8"),
    ],
)
@pytest.mark.parametrize("position", [0, 1])
def test_a_bad_line_costs_no_other(line, cause, position, texts):
    lines = [b'{"text": "Zo\xc3\xab"}', b'{"Text": "b"}']
    lines.insert(position, line)
    found = texts("a.jsonl", b"\n".join(lines))
    assert cause in found.pop(position).removeprefix(f"! a.jsonl, row {position + 1}: ")
    assert found == ["Zoë", "b"]


def test_a_blank_text_keeps_its_place_and_half_an_emoji_is_replaced(texts):
    assert texts("a.jsonl", '{"text": ""}\n\n{"text": null}\n{"text": "a\\ud83d"}') == ["", "", "a\ufffd"]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([A, B]),
        json.dumps({"count": 2, "data": [{"body": A}, {"body": B}]}),
        json.dumps({"texts": [A, B]}),
        json.dumps({"text": A}) + "\n" + json.dumps({"text": B}),
    ],
)
def test_json_in_its_usual_shapes(content, texts):
    assert texts("a.json", content) == [A, B]


def test_a_list_is_read_under_the_extension_of_lines(texts):
    assert texts("a.jsonl", json.dumps([{"text": A}, {"text": B}], indent=1)) == [A, B]


def test_the_records_before_a_cut_in_gzip_are_kept(texts):
    lines = "".join(json.dumps({"text": f"Text {number}"}) + "\n" for number in range(5000))
    *found, fault = texts("a.jsonl.gz", gzip.compress(lines.encode())[:-100])
    assert found[:4000] == [f"Text {number}" for number in range(4000)]
    assert "cut short" in fault


cells = st.text(st.sampled_from('ab ,;|\t"\r\né\u2028😀') | st.characters(exclude_categories=["Cs", "Cc"]))
encodings = st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])


@with_files
@given(st.lists(cells, min_size=1), st.sampled_from(",;\t|"), encodings)
def test_any_texts_come_back_from_csv(texts, written, separator, encoding):
    content = io.StringIO()
    quoted = csv.writer(content, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
    quoted.writerows([("id", "text"), *enumerate(written)])
    assert texts("a.csv", content.getvalue().encode(encoding)) == written


@with_files
@given(st.lists(st.text(), min_size=1), encodings)
def test_any_texts_come_back_from_json_lines(texts, written, encoding):
    lines = (json.dumps({"text": text}, ensure_ascii=False) for text in written)
    assert texts("a.jsonl", "\n".join(lines).encode(encoding)) == written
