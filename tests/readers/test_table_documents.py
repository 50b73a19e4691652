import pytest

from rolecall.errors import InputError
from rolecall.readers.formats.documents import parse_json, parse_json_lines, read_document
from rolecall.readers.formats.text import read_bytes, read_text


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def test_files_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_bytes(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="a folder"):
        read_bytes(tmp_path)
    for name, megabytes in (("big.json", 128), ("big.yaml", 16)):
        with (tmp_path / name).open("wb") as file:
            file.truncate(megabytes * 2**20 + 1)
        with pytest.raises(InputError, match=f"limit of {megabytes} MB"):
            read_document(tmp_path / name)


def test_yaml_leaves_lookalikes_as_text(write):
    path = write("c.yaml", "[no, on, '1', 1:30, 007, 2025-01-02, true, False, 12, 0.5, 1e-3, ~]")
    text = ["no", "on", "1", "1:30", "007", "2025-01-02"]
    assert read_document(path) == [*text, True, False, 12, 0.5, 0.001, None]


def test_yaml_takes_tabs_within_a_line_and_urls_in_braces(write):
    path = write("c.yaml", "a:\tx\ty\t\nb: 'z'\t# note\nc: {url: http://h:9/v1?q, id: 000001}\n")
    assert read_document(path) == {
        "a": "x\ty",
        "b": "z",
        "c": {"url": "http://h:9/v1?q", "id": "000001"},
    }


def test_yaml_anchors_and_merge_keys(write):
    path = write("c.yml", "a: &a {x: 1, y: 2}\nb: &b {x: 3, z: 4}\nc: {y: 5, <<: [*a, *b]}\nd: *a")
    document = read_document(path)
    assert document["c"] == {"x": 1, "y": 5, "z": 4}
    assert document["d"] == {"x": 1, "y": 2}
    assert document["d"] is not document["a"]


@pytest.mark.parametrize("name", ["c.json", "c.yaml"])
def test_broken_characters_are_replaced(write, name):
    path = write(name, r'{"é😀\ud800": ["\u0000", "\ud83d\ude00", "\\ud800"]}')
    assert read_document(path) == {"é😀\ufffd": ["\ufffd", "😀", r"\ud800"]}


def test_json_lines(write):
    path = write("l.jsonl", '{"a": "x\u2028y"}\r\n\r\n[2]')
    assert parse_json_lines(read_text(path), path.name) == [(1, {"a": "x\u2028y"}), (3, [2])]
    with pytest.raises(InputError, match=r"l\.jsonl, line 2: not valid JSON"):
        parse_json_lines("1\n{\n", "l.jsonl")


def test_parse_json_names_the_place():
    with pytest.raises(InputError, match=r"^card\.png, line 1: not valid JSON"):
        parse_json("{", "card.png")


LAUGHS = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
REFUSED = {
    "comma.json": ("[\n1,\n]", "line 3: .* extra comma"),
    "comment.json": ("\n// note\n[]", "line 2: .* no comments"),
    "twice.json": ('{"a": {"a": "}"},\n"a": 2}', 'the key "a" appears twice'),
    "digits.json": ("1" * 5000, "thousands of digits"),
    "long.json": ("[" + "1," * 500_000 + "1]", "more than 500,000 entries"),
    "deep.json": ("[" * 65 + "]" * 65, "more than 64 levels"),
    "deeper.json": ("[" * 10**6, "more than 64 levels"),
    "syntax.yaml": ("a: 1\nb: c: d\n", "line 2: not valid YAML"),
    "twice.yaml": ("a: 1\na: 2\n", 'line 2: the key "a" appears twice'),
    "merged.yaml": ("<<: {b: 1}\na: 1\na: 2\n", 'line 3: the key "a" appears twice'),
    "bytes.yaml": ("a: !!binary YQ==", "not supported"),
    "mistagged.yaml": ("a: !!int x", "Check its tags"),
    "indented.yaml": ("a:\n\tb: 1", "line 2: .* Indent with spaces"),
    "ragged.yaml": ("a: |\n \n  b", "line 3: not valid YAML"),
    "pasted.yaml": ("a:\xa01\nb: 2", "line 1 has a no-break space"),
    "two.yaml": ("a: 1\n---\nb: 2\n", "a second YAML document"),
    "code.yaml": ("!!python/object/apply:os.getcwd []", "line 1: .* for the tag"),
    "braces.yaml": ("a: {{char}}", "line 1: a list or mapping is used as a key"),
    "control.yaml": ("a: 1\nb: \x07", r"line 2: .* U\+0007"),
    "loop.yaml": ("&a [*a]", "more than 250,000 values"),
    "deep.yaml": ("[" * 10**6, "more than 64 levels"),
    "laughs.yaml": (LAUGHS, "more than 250,000 values"),
    "merges.yaml": (LAUGHS.replace("[", "{<<: [").replace("]", "]}"), "more than"),
    "echo.yaml": (f"- &a {'x' * 10**6}\n" + "- *a\n" * 300, "over 256 MB"),
    "c.toml": ("", "not a JSON or YAML file"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_are_clear(write, name):
    content, cause = REFUSED[name]
    path = write(name, content)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_document(path)
