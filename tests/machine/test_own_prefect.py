"""What the user's Prefect settings lead to, before any flow starts."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from prefect.settings import PREFECT_API_URL, Settings, temporary_settings

from rolecall.base.failures import explain
from rolecall.errors import RunError
from rolecall.orchestration.prefect_server.users_own import check_configured, is_configured


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, r"wants a login \(HTTP 401\). Set PREFECT_API_AUTH_STRING"),
        (404, "that the address ends in /api"),
        (200, "cannot be used"),
    ],
)
def test_a_server_that_is_up_and_takes_no_runs(status, message):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200 if self.path.endswith("/health") else status)
            self.end_headers()
            self.wfile.write(b"<p>Sign in</p>")

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with (
            temporary_settings({PREFECT_API_URL: f"http://127.0.0.1:{server.server_port}/api"}),
            pytest.raises(RunError, match=message),
        ):
            check_configured()
        server.shutdown()


def test_only_an_exported_address_redirects_a_run(tmp_path, monkeypatch, provider):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_text(f"PREFECT_API_URL={provider.url}\n")
    with temporary_settings({PREFECT_API_URL: Settings().api.url}):
        assert not is_configured()
        monkeypatch.setenv("PREFECT_API_URL", provider.url)
        assert is_configured()


@pytest.mark.parametrize("content", [b"PREFECT_LOGGING_LEVEL=loud", "KEY=1".encode("utf-16")])
def test_a_dotenv_that_prefect_cannot_read(tmp_path, monkeypatch, content):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".env").write_bytes(content)
    with pytest.raises(ValueError, match=r"PREFECT|Settings|decode") as caught:
        Settings()
    assert "Prefect also reads .env" in explain(caught.value)
