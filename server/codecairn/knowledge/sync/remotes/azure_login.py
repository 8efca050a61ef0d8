"""The token of one client's `az login`.

The SDK's `AzureCliCredential` always runs `az` in this process's environment, and so as whoever
started the server. Its other credentials probe metadata addresses.
"""

import json
import os
import re
import shutil
import subprocess
from datetime import datetime
from typing import TYPE_CHECKING, Any

from codecairn.base.environment import client_environment, expand_home

if TYPE_CHECKING:
    from azure.core.credentials import AccessToken

# A challenge may name another resource, but a container is given no token for anything else.
_ASKING = "account get-access-token --output json --resource https://storage.azure.com"
_SECONDS = 15


class AzureLogin:
    """A `TokenCredential`. Make it while serving the client: any thread may then use it."""

    def __init__(self) -> None:
        self._environment = dict(client_environment())
        #: Where `az` keeps the sign-in, which tells one client's from another's.
        self.folder = self._environment.get("AZURE_CONFIG_DIR") or expand_home("~/.azure")

    def program(self) -> str | None:
        found = shutil.which("az", path=self._environment.get("PATH"))
        # Windows looks for a program in the working directory first, which may be the project.
        return found if found and os.path.isabs(found) else None

    def get_token(self, *_: str, tenant_id: str | None = None, **__: Any) -> "AccessToken":
        from azure.core.credentials import AccessToken
        from azure.core.exceptions import ClientAuthenticationError

        try:
            answer = json.loads(self._ask(tenant_id))
            return AccessToken(answer["accessToken"], _expiry(answer))
        except (OSError, subprocess.SubprocessError, ValueError, KeyError, TypeError):
            # The cause is dropped, as it can quote the token.
            raise ClientAuthenticationError("`az` gave no token") from None

    def _ask(self, tenant: str | None) -> bytes:
        if (program := self.program()) is None:
            raise FileNotFoundError
        # The tenant comes from the container's answer, and on Windows a shell reads it.
        if tenant and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.-]*", tenant):
            raise ValueError
        return subprocess.run(
            [program, *_ASKING.split(), *(["--tenant", tenant] if tenant else [])],
            # `az` is a Python program, and must import nothing from a project.
            cwd=os.path.dirname(program),
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout


def _expiry(answer: dict[str, Any]) -> int:
    # Before version 2.54, `az` gives only the local time.
    return int(answer.get("expires_on") or datetime.fromisoformat(answer["expiresOn"]).timestamp())
