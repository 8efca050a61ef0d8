"""Azurite, Microsoft's emulator of Azure Storage, over HTTPS on loopback, and a stand-in `az`."""

import base64
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from azure.storage.blob import BlobServiceClient, ContainerClient, generate_container_sas

PROGRAM = Path(__file__).parents[2] / ".clients/azurite/node_modules/.bin/azurite-blob"
_ACCOUNT = "team"
_KEY = base64.b64encode(b"a key that only this emulator knows").decode()


class Azurite:
    def __init__(self, url: str, certificate: Path) -> None:
        self.url = f"{url}/{_ACCOUNT}"
        self.certificate = certificate
        credential = {"account_name": _ACCOUNT, "account_key": _KEY}
        self._service = BlobServiceClient(self.url, credential, connection_verify=str(certificate))

    def container(self, *, public: bool = False) -> ContainerClient:
        access = "container" if public else None
        return self._service.create_container(f"kb{os.urandom(6).hex()}", public_access=access)

    def sas(self, container: ContainerClient, rights: str, hours: int = 1) -> str:
        expiry = datetime.now(UTC) + timedelta(hours=hours)
        name = container.container_name
        return generate_container_sas(_ACCOUNT, name, _KEY, permission=rights, expiry=expiry)

    def settings(self, container: ContainerClient, sas: str = "") -> dict[str, str]:
        return {
            "TESTIGO_RECALL_AZURE_URL": f"{container.url}/",
            "TESTIGO_RECALL_AZURE_SAS": sas and f"?{sas}",
            "CODECAIRN_CA_BUNDLE": str(self.certificate),
        }


@contextmanager
def running_azurite(folder: Path) -> Iterator[Azurite]:
    assert PROGRAM.exists(), "Azurite is not installed: run scripts/check-clients"
    certificate, key, log = folder / "certificate.pem", folder / "key.pem", folder / "log"
    request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext"
    address = "subjectAltName=IP:127.0.0.1"
    made = ["openssl", *request.split(), address, "-keyout", key, "-out", certificate]
    subprocess.run(made, check=True, capture_output=True)
    options = (
        "--blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --disableTelemetry --silent "
        "--skipApiVersionCheck --oauth basic"
    )
    with log.open("w") as output:
        process = subprocess.Popen(
            [PROGRAM, *options.split(), "--cert", certificate, "--key", key],
            cwd=folder,
            env={**os.environ, "AZURITE_ACCOUNTS": f"{_ACCOUNT}:{_KEY}"},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        while not (found := re.search(r"listens on (https://\S+)\n", log.read_text())):
            assert process.poll() is None, log.read_text()
            time.sleep(0.05)
        yield Azurite(found[1], certificate)
    finally:
        process.kill()
        process.wait()


def write_az(folder: Path, lifetime: int | None) -> None:
    """An `az` whose token lasts `lifetime` seconds, or with None one that is not signed in."""
    script = "echo 'Please run az login' >&2; exit 1"
    if lifetime is not None:
        now = int(time.time())
        claims = {"aud": "https://storage.azure.com", "iss": "https://sts.windows.net/test/"}
        claims |= {"iat": now - 7200, "nbf": now - 7200, "exp": now + lifetime}
        parts = (json.dumps(part).encode() for part in ({"alg": "HS256"}, claims, "unsigned"))
        token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
        asked = "account get-access-token --output json --resource https://storage.azure.com"
        answer = json.dumps({"accessToken": token, "expires_on": now + lifetime})
        script = f"""[ "$*" = "{asked}" ] && echo '{answer}'"""
    (folder / "az").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "az").chmod(0o755)
