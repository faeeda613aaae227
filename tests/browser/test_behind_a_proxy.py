"""A team's server: accounts, and nginx with TLS in front of it, all on loopback."""

import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
from people import expect, program
from workbench_sample import BEANS, served

NAME, PASSWORD = "lexicon.localhost", "correct horse battery"
"""Browsers take any name under localhost for this machine."""
NGINX = """
daemon off; master_process off; pid pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    server {{
        listen 127.0.0.1:{port} ssl;
        ssl_certificate certificate.pem; ssl_certificate_key key.pem;
        location / {{
            proxy_pass {upstream};
            proxy_set_header Host $http_host;
            proxy_set_header X-Forwarded-For $remote_addr;
            proxy_set_header X-Forwarded-Proto $scheme;
            proxy_http_version 1.1;
            proxy_request_buffering off;
            client_max_body_size 20g;
        }}
    }}
}}
"""


@contextmanager
def proxy(folder, upstream, settings=NGINX):
    folder.mkdir()
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out certificate.pem -subj"
    openssl = [program("openssl"), *request.split(), f"/CN={NAME}"]
    subprocess.run(openssl, cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "nginx.conf").write_text(settings.format(port=port, upstream=upstream), "utf-8")
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            while nginx.poll() is None:
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.05)
            yield f"https://{NAME}:{port}"
        finally:
            nginx.terminate()


def test_a_team_behind_nginx(visitor, lexicon, tmp_path):
    lexicon.add_account("eve", PASSWORD, "editor")
    lexicon.add_account("ann", PASSWORD, "annotator")
    lexicon.prepare()
    large = tmp_path / "more.csv"
    large.write_text("expression,definition\n" + f"buy time,{'To delay. ' * 300}\n" * 1000, "utf-8")
    with (
        served(lexicon.folder, "--allow-host", NAME) as (upstream, _),
        proxy(tmp_path / "nginx", upstream) as address,
    ):
        ann, eve = (visitor(address, ignore_https_errors=True) for _ in range(2))
        ann.work_as("ann", PASSWORD), eve.work_as("eve", PASSWORD)
        assert [cookie["secure"] for cookie in eve.page.context.cookies()] == [True]
        ann.open(BEANS)
        ann.send("a")
        ann.send("e")
        eve.upload(large)
        eve.click("Import")
        eve.sees("It is done.")
        assert lexicon.history()[0].who == "eve" and lexicon.lookup("buy time")

        eve.page.goto(f"/concordance?q={BEANS}&label=any")
        expect(eve.page.locator(".lines")).to_contain_text("embedded")
        eve.go("eve")
        eve.click("Sign out")
        eve.page.evaluate("history.go(-2)")
        eve.page.wait_for_url("**/sign-in?next=%2Fconcordance*")
        assert "embedded" not in eve.page.content()
        ann.page.close(), eve.page.close()


def test_nginx_with_no_settings_does_not_open_a_private_server(lexicon, tmp_path):
    plain = re.sub(r"proxy_set_header.*", "", NGINX).replace("version 1.1", "version 1.0")
    with (
        served(lexicon.folder) as (upstream, _),
        proxy(tmp_path / "nginx", upstream, plain) as address,
    ):
        assert httpx.get(upstream, trust_env=False).status_code == 200
        answer = httpx.get(address.replace(NAME, "127.0.0.1"), verify=False, trust_env=False)
        assert (answer.status_code, "through a proxy" in answer.text) == (403, True)
