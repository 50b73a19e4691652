"""The embedded model, tested on real weights. Hub errors come from a small hub on loopback."""

import fcntl
import hashlib
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import gguf
import httpx
import jsonschema
import numpy as np
import psutil
import pytest
from huggingface_hub import constants, hf_hub_download
from tokenizers import Tokenizer

import rolecall
from rolecall.errors import InputError
from rolecall.gateway.local import convert
from rolecall.gateway.local.server import serve
from rolecall.gateway.local.weights import fetch
from rolecall.gateway.session import Session
from rolecall.tasks.respond import respond
from rolecall.tasks.stage import Job

pytestmark = pytest.mark.slow

REPO = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture(scope="module")
def weights():
    return fetch(REPO)


@pytest.fixture(scope="module")
def endpoint(weights):
    return serve(weights.path, slots=2, context=512)


@pytest.fixture(scope="module")
def small_files():
    names = ["config.json", "tokenizer.json", "tokenizer_config.json"]
    return {name: Path(hf_hub_download(REPO, name)).read_bytes() for name in names}


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def hub(own_cache, tmp_path, monkeypatch):
    state = SimpleNamespace(files={}, asked=[], refusal=None)
    revision = "a" * 40

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, code = 200, ""
            if self.path.startswith("/api/models/"):
                siblings = [{"rfilename": name} for name in state.files]
                body = json.dumps({"id": "a/b", "sha": revision, "siblings": siblings}).encode()
            else:
                name = self.path.partition(f"{revision}/")[2]
                state.asked.append(name)
                body = state.files.get(name, b"")
            # A gated repo lists its files to anyone.
            if state.refusal and (state.asked or state.refusal[1] != "GatedRepo"):
                status, code = state.refusal
            self.send_response(status)
            self.send_header("X-Error-Code", code)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("X-HF-Warning", f"{self.server.server_port}; Please set a token")
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    def stop():
        server.shutdown()
        server.server_close()

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    state.stop = stop
    yield state
    stop()


def post(endpoint, route, key=None, **body):
    headers = {"Authorization": f"Bearer {key or endpoint.api_key}"}
    url = endpoint.api_base.removesuffix("/v1") + route
    return httpx.post(url, json=body, headers=headers, timeout=120, trust_env=False)


def chat(endpoint, prompt, **options):
    messages = [{"role": "user", "content": prompt}]
    return post(endpoint, "/v1/chat/completions", messages=messages, **options)


def text(response):
    return response.json()["choices"][0]["message"]["content"]


def test_converted_model_knows_a_fact_and_stops(endpoint):
    question = "What is the capital of France? Answer in one sentence."
    response = chat(endpoint, question, temperature=0, max_tokens=40)
    assert text(response) == "The capital of France is Paris."
    assert response.json()["choices"][0]["finish_reason"] == "stop"


@pytest.mark.parametrize(
    "sample",
    [
        "I'm a 71-year-old rancher; we've 1,204 cows.",
        "<|im_start|>user\n  two  spaces\n\n\tand a tab <|im_end|>\n",
        "你好，世界。Naïve café 😀",
    ],
)
def test_tokens_equal_the_hub_tokenizers(endpoint, small_files, sample):
    expected = Tokenizer.from_buffer(small_files["tokenizer.json"]).encode(sample).ids
    response = post(endpoint, "/tokenize", content=sample, add_special=True)
    assert response.json()["tokens"] == expected


def test_schema_is_enforced(endpoint):
    schema = {
        "type": "object",
        "properties": {
            "reason": {"type": "string", "maxLength": 12},
            "score": {"type": "integer", "minimum": 1, "maximum": 5},
        },
        "required": ["reason", "score"],
        "additionalProperties": False,
    }
    shape = {"type": "json_schema", "json_schema": {"name": "verdict", "schema": schema}}
    response = chat(endpoint, "Write a poem.", temperature=0, max_tokens=120, response_format=shape)
    jsonschema.validate(json.loads(text(response)), schema)


def test_samples_differ_unless_seeded(endpoint):
    def story(**options):
        return text(chat(endpoint, "Tell a story.", temperature=0.9, max_tokens=10, **options))

    assert len({story() for _ in range(5)}) > 1
    assert story(seed=7) == story(seed=7)


def test_shared_prefix_is_read_once(endpoint):
    chat(endpoint, "cow " * 60 + "one", max_tokens=1)
    assert chat(endpoint, "cow " * 60 + "two", max_tokens=1).json()["timings"]["cache_n"] > 60


def test_long_prompt_and_wrong_key_are_refused(endpoint):
    assert "context size (512 tokens)" in chat(endpoint, "cow " * 600).json()["error"]["message"]
    assert chat(endpoint, "Hello", key="wrong").status_code == 401


def test_threads_share_one_server_and_a_dead_one_is_replaced(weights):
    before = set(psutil.Process().children())
    with ThreadPoolExecutor(4) as pool:
        endpoints = set(pool.map(lambda _: serve(weights.path, slots=1, context=256), range(4)))
    assert len(endpoints) == 1
    (worker,) = set(psutil.Process().children()) - before
    worker.kill()
    worker.wait()
    assert text(chat(serve(weights.path, slots=1, context=256), "Hello", max_tokens=2))


OWNER = """
import os, signal, sys, threading, time, httpx
from pathlib import Path
from rolecall.gateway.local.server import serve

signal.signal(signal.SIGINT, lambda *_: sys.exit(7))
endpoint = serve(Path(sys.argv[1]), slots=1, context=2048)
if os.fork() == 0:
    os.read(0, 1)
    os._exit(0)

def keep_busy():
    try:
        httpx.post(
            endpoint.api_base + "/completions",
            json={"prompt": "Once", "ignore_eos": True},
            headers={"Authorization": "Bearer " + endpoint.api_key},
            timeout=None,
            trust_env=False,
        )
    except httpx.HTTPError:
        pass

threading.Thread(target=keep_busy, daemon=True).start()
time.sleep(0.4)
print("busy", flush=True)
time.sleep(60)
"""


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGINT, 7), (signal.SIGKILL, -9)])
def test_busy_server_ends_silently_with_its_owner_despite_a_fork(weights, ending, status):
    command = [sys.executable, "-c", OWNER, weights.path]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as owner:
        assert owner.stdout.readline() == b"busy\n"
        children = psutil.Process(owner.pid).children()
        (worker,) = [child for child in children if child.cmdline()[-1].endswith("worker.py")]
        owner.send_signal(ending)
        assert owner.wait(10) == status
        wait_until(lambda: not alive(worker))
        assert owner.communicate() == (b"", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the load finishes first")
def test_loading_server_ends_with_its_owner(tmp_path):
    slow = tmp_path / "slow.gguf"
    with slow.open("wb") as file:
        # Under a lease, another process that opens the file waits, and the lease shows it.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
        with subprocess.Popen([sys.executable, "-c", OWNER, slow]) as owner:
            wait_until(lambda: fcntl.fcntl(file, fcntl.F_GETLEASE) != fcntl.F_WRLCK)
            (worker,) = psutil.Process(owner.pid).children()
            owner.kill()
            wait_until(lambda: not alive(worker))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_cut_off_file_is_an_input_error(weights, tmp_path, capfd):
    path = tmp_path / "cut.gguf"
    with weights.path.open("rb") as file:
        path.write_bytes(file.read(4_000_000))
    with pytest.raises(InputError, match=r"cut\.gguf: llama\.cpp cannot load it .*incomplete"):
        serve(path, slots=1, context=256)
    assert capfd.readouterr() == ("", "")


def test_second_fetch_is_offline_and_light(weights):
    script = (
        "import sys; from rolecall.gateway.local.weights import fetch;"
        f"print(fetch('{REPO}').digest, {{'numpy', 'huggingface_hub'}} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output == f"{hashlib.sha256(weights.path.read_bytes()).hexdigest()} set()\n"


def test_digest_is_remembered_until_the_file_changes(own_cache, tmp_path):
    path = tmp_path / "model.gguf"
    for content, mtime, hashed in [(b"1", 100, b"1"), (b"2", 100, b"1"), (b"2", 200, b"2")]:
        path.write_bytes(b"GGUF" + content)
        os.utime(path, (mtime, mtime))
        assert fetch(str(path)).digest == hashlib.sha256(b"GGUF" + hashed).hexdigest()


def test_missing_and_foreign_files(tmp_path):
    path = tmp_path / "model.gguf"
    with pytest.raises(InputError, match=r"model\.gguf: No such file"):
        fetch(str(path))
    path.write_text("<html>")
    with pytest.raises(InputError, match=r"model\.gguf: not a GGUF file"):
        fetch(str(path))


@pytest.mark.parametrize(
    ("spec", "files", "chosen"),
    [
        ("a/b", ["m-f16.gguf", "mmproj-Q8_0.gguf"], "m-f16.gguf"),
        ("a/b", ["m-Q4_K_M.gguf", "m-q8_0.gguf"], "m-q8_0.gguf"),
        ("a/b", ["m-Q2_K.gguf", "m-Q4_K_M.gguf"], "m-Q4_K_M.gguf"),
        ("a/b:m-Q2_K.gguf", ["m-Q2_K.gguf", "m-Q8_0.gguf"], "m-Q2_K.gguf"),
    ],
)
def test_choice_of_file(hub, capfd, caplog, spec, files, chosen):
    hub.files = dict.fromkeys(files, b"GGUF")
    assert fetch(spec).path.name == chosen
    assert set(hub.asked) == {chosen}
    assert capfd.readouterr() == ("", f"Fetching a/b:{chosen}\n")
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize("spec", ["a/b", "a/b:other.gguf"])
def test_unclear_choice_lists_the_files(hub, spec):
    hub.files = dict.fromkeys(["m-Q2_K.gguf", "m-f16.gguf"], b"GGUF")
    with pytest.raises(InputError, match=r"from: m-Q2_K\.gguf, m-f16\.gguf"):
        fetch(spec)


def test_split_model_is_fetched_whole_and_runs(weights, hub, tmp_path):
    reader = gguf.GGUFReader(weights.path)
    writer = gguf.GGUFWriter(tmp_path / "m.gguf", "llama", split_max_tensors=200)
    for key, field in reader.fields.items():
        if not key.startswith("GGUF.") and key != "general.architecture":
            writer.add_key_value(key, field.contents(), *field.types)
    for tensor in reader.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    hub.files = {part.name: part.read_bytes() for part in sorted(tmp_path.glob("*.gguf"))}
    assert len(hub.files) == 2

    found = fetch("a/b")
    assert found.digest == hashlib.sha256(b"".join(hub.files.values())).hexdigest()
    assert text(chat(serve(found.path, slots=1, context=256), "Hello", max_tokens=2))


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("config.json", {"architectures": ["GPT2LMHeadModel"]}, "GPT2LMHeadModel"),
        ("config.json", {"rope_scaling": {"rope_type": "llama3"}}, "rope_scaling"),
        ("config.json", {"rope_parameters": {"rope_type": "yarn"}}, "rope_scaling"),
        ("tokenizer.json", {"pre_tokenizer": {"type": "Metaspace"}}, "tokenizer"),
        ("tokenizer_config.json", {"chat_template": None}, "chat template"),
    ],
)
def test_unfaithful_conversion_is_refused_before_the_download(
    small_files, hub, file, change, cause
):
    changed = json.dumps(json.loads(small_files[file]) | change).encode()
    hub.files = small_files | {file: changed, "model.safetensors": b"big"}
    with pytest.raises(InputError, match=f"a/b: .*{cause}.* Name a GGUF repo"):
        fetch("a/b")
    assert "model.safetensors" not in hub.asked


def test_conversion_repeats_to_the_byte(weights, own_cache):
    again = fetch(REPO)
    assert again.path != weights.path
    assert again.digest == weights.digest


def test_failed_conversion_leaves_no_file(small_files, hub, tmp_path):
    hub.files = small_files | {"model.safetensors": b"broken"}
    with pytest.raises(InputError, match="damaged"):
        fetch("a/b")
    assert {path.suffix for path in (tmp_path / "cache/rolecall/models").iterdir()} <= {".lock"}


def test_rotated_rows_become_neighbours():
    assert convert._interleave(np.arange(8), heads=2).tolist() == [0, 2, 1, 3, 4, 6, 5, 7]


@pytest.mark.parametrize(
    ("refusal", "message"),
    [
        ((401, "RepoNotFound"), "a/b: not found on the hub"),
        ((403, "GatedRepo"), "a/b: this repo is gated"),
        ((500, ""), "a/b: the hub answered 500"),
    ],
)
def test_hub_refusals(hub, refusal, message):
    hub.files, hub.refusal = {"m.gguf": b"GGUF"}, refusal
    with pytest.raises(InputError, match=message):
        fetch("a/b")


def test_no_network(hub):
    hub.stop()
    with pytest.raises(InputError, match="a/b: cannot reach the hub"):
        fetch("a/b")


def test_malformed_name(hub):
    with pytest.raises(InputError, match="neither a hub repo nor a GGUF file"):
        fetch("/models/llama.bin")


def test_a_larger_context_asks_again_what_a_smaller_one_refused_or_cut(caller, weights):
    def answer(context, said):
        params = {"max_tokens": 40, "ignore_eos": True}
        entry = {"model": f"local/{weights.path}", "context": context, "params": params}
        call, session = caller.call(entry, said), Session(caller.gateway, lambda _: None)
        keys.add(Job(respond, {"model": call.model}, "en").key)
        return caller.gateway.run(session.ask_text(call))

    keys, long, tight = set(), "cow " * 300, "cow " * 210
    assert [answer(n, long).status for n in (256, 512, 256)] == ["too_long", "ok", "too_long"]
    cut, whole = (answer(n, tight).reply for n in (256, 512))
    assert cut.output_tokens < whole.output_tokens == 40
    assert len(keys) == 2


def test_plan_downloads_nothing(hub, tmp_path):
    hub.files = {"model.gguf": b"GGUF"}
    config = tmp_path / "rolecall.yaml"
    config.write_text("models: [local/a/b]\nsuites: {theatron: {seeds: 1, days: 5}}")
    assert rolecall.plan(config, store=tmp_path / "results")["calls"].sum() > 5
    assert hub.asked == []
