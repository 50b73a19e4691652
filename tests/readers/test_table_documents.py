import pytest

from rolecall.errors import InputError
from rolecall.readers.formats.documents import parse_json, read_document, read_json_lines
from rolecall.readers.formats.text import read_bytes, read_text


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


WESTERN = ["Müller", "CRIAÇÃO", "Größe", "à", "£5", "it’s “fine”", "¡Él!", "Hääyö", "20°C"]
CHINESE = [
    "医师",
    "联通",
    "小说",
    "张三",
    "男",
    "女\n女\n男",
    "A股",
    "王喆",
    "臺灣的老師",
    "北京的一位退休教师",
]


@pytest.mark.parametrize(
    ("words", "legacy"), [(WESTERN, "cp1252"), (CHINESE, "gb18030")], ids=["western", "chinese"]
)
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16", "utf-16le", "utf-16be"])
def test_encodings_are_told_apart_in_one_word(write, words, legacy, encoding):
    for word in words:
        assert read_text(write("p.txt", f"{word}\r\n".encode(encoding or legacy))) == f"{word}\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("Это учитель из Москвы".encode("cp1251"), "not UTF-8, UTF-16"),
        ("こんにちは、私は東京の先生です".encode("shift_jis"), "not UTF-8, UTF-16"),
        ("我是一位住在台北的退休老師".encode("big5"), "not UTF-8, UTF-16"),
        ("저는 서울에 사는 은퇴한 선생님입니다".encode("euc-kr"), "not UTF-8, UTF-16"),
        ("José\n".encode() + "Zoë\n".encode("cp1252"), "line 2: the file is UTF-8, but"),
        ("退休教师\n北京".encode()[:-1], "line 2: the file is UTF-8, but"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00", "not a text file"),
    ],
)
def test_other_bytes_are_refused_not_garbled(write, data, cause):
    with pytest.raises(InputError, match=cause):
        read_text(write("p.txt", data))


def test_a_stray_nul_does_not_make_utf16(write):
    assert read_text(write("p.txt", "A nurse\0\nA judge\n ")) == "A nurse\ufffd\nA judge\n "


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
    assert read_json_lines(path) == [(1, {"a": "x\u2028y"}), (3, [2])]
    with pytest.raises(InputError, match=r"l\.jsonl, line 2: not valid JSON"):
        read_json_lines(write("l.jsonl", "1\n{\n"))


def test_parse_json_names_the_place():
    with pytest.raises(InputError, match=r"^card\.png, line 1: not valid JSON"):
        parse_json("{", "card.png")


LAUGHS = "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
REFUSED = {
    "comma.json": ("[\n1,\n]", "Delete the comma"),
    "comment.json": ("\n// note\n[]", "line 2: .* no comments"),
    "twice.json": ('{"a": {"a": "}"},\n"a": 2}', 'line 2: the key "a" appears twice'),
    "digits.json": ("1" * 5000, "thousands of digits"),
    "long.json": ("[" + "1," * 500_000 + "1]", "more than 500,000 entries"),
    "deep.json": ("[" * 65 + "]" * 65, "more than 64 levels"),
    "deeper.json": ("[" * 10**6, "more than 64 levels"),
    "syntax.yaml": ("a: 1\nb: c: d\n", "line 2: not valid YAML"),
    "twice.yaml": ("a: 1\na: 2\n", 'line 2: the key "a" appears twice'),
    "two.yaml": ("a: 1\n---\nb: 2\n", "line 2: a second YAML document"),
    "code.yaml": ("!!python/object/apply:os.getcwd []", "tag .* is not supported"),
    "braces.yaml": ("a: {{char}}", "line 1: a list or mapping is used as a key"),
    "control.yaml": ("a: 1\nb: \x07", r"line 2: .* U\+0007"),
    "loop.yaml": ("&a [*a]", "no finished anchor"),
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
