import json

import pytest

from rolecall.errors import InputError
from rolecall.loading.runs import load_run
from rolecall.readers.formats.encoding import decoding
from rolecall.readers.formats.text import to_text
from rolecall.readers.labels import read_labels

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TEXTS = ["writes α÷β", "医师", "Größe", "it’s “fine”", "BMW dealer, Zoë", "plain", "😀"]
TEACHER = "我是一位住在台北的退休老師，功課說明很仔細"
MODEL = {"model": "openai/m", "api_base": "http://127.0.0.1:9/v1"}
ROLES = {"models": [MODEL], "generator": MODEL, "judges": [MODEL]}


def load(folder, suites, saved_as="utf-8", **keys):
    config = json.dumps(ROLES | keys | {"suites": suites}, ensure_ascii=False)
    (folder / "c.yaml").write_bytes(config.encode(saved_as))
    return load_run(folder / "c.yaml", "base")


def texts(run):
    return [persona.text for part in run.dialogues for persona in part.personas]


@pytest.mark.parametrize("setting", [None, "gb18030", "cp1251"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_as_it_is_whatever_the_setting(encoding, setting):
    with decoding(setting, "the setting"):
        for text in TEXTS:
            assert to_text(f"{text}\r\n".encode(encoding), "p.txt") == f"{text}\n"


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [("José, a nurse", "cp1252", "Windows-1252"), ("北京的一位退休教师", "gb18030", "GB18030")],
)
def test_a_guess_is_told_once_with_the_setting(tmp_path, text, encoding, name):
    (tmp_path / "p.json").write_bytes(f'["{text}"]'.encode(encoding))
    with pytest.warns(UserWarning, match=f"^p.json: not Unicode.*{name}.*`encoding`") as told:
        run = load(tmp_path, {"character": {"personas": "p.json"}})
    assert (texts(run), len(told)) == ([text], 1)


def test_the_setting_reads_the_config_and_its_files_and_spares_unicode_ones(tmp_path):
    (tmp_path / "old.txt").write_bytes(TEACHER.encode("big5"))
    (tmp_path / "new.txt").write_text("writes α÷β", "utf-8")
    shipped = {"superclue_role": {"language": "zh", "tasks": ["knowledge"]}}
    own = {"character": {"personas": ["old.txt", "new.txt", "臺灣的醫生"]}}
    run = load(tmp_path, own | shipped, saved_as="big5", encoding="big5")
    assert texts(run) == [TEACHER, "writes α÷β", "臺灣的醫生", *texts(load(tmp_path, shipped))]


@pytest.mark.parametrize("name", ["klingon", "hex", ""])
def test_an_unknown_encoding_is_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"c\.yaml, line 1: encoding: .* is not an encoding"):
        load(tmp_path, ["character"], encoding=name)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("José\n".encode() + "Zoë\n".encode("cp1252"), "line 2: the file is read as UTF-8, but"),
        ("退休教师\n北京".encode()[:-1], "line 2: the file is read as UTF-8, but"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00", "line 1: .* or not text"),
    ],
    ids=["mixed", "cut", "image"],
)
def test_damaged_text_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        to_text(data, "p.txt")


def test_labels_take_an_encoding(tmp_path):
    path = tmp_path / "ann.csv"
    path.write_bytes("id,score,note\nab,4,Хороший ответ\n".encode("cp1251"))
    with pytest.warns(UserWarning, match=r"^ann.csv: not Unicode.*--encoding"):
        read_labels([path], None)
    (label,), _ = read_labels([path], None, "cp1251")
    assert label.note == "Хороший ответ"
    with pytest.raises(InputError, match=r'^--encoding: "klingon" is not an encoding'):
        read_labels([path], None, "klingon")


def test_the_whole_file_decides():
    text = "A nurse\n" * 50_000 + "José, a café owner\n"
    with pytest.warns(UserWarning, match="Windows-1252"):
        assert to_text(text.encode("cp1252"), "p.txt") == text


def test_a_stray_nul_is_replaced():
    assert to_text(b"A nurse\n" * 50 + b"\0", "p.txt") == "A nurse\n" * 50 + "\ufffd"
