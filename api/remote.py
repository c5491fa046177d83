"""Asks a lightverb server."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

import pydantic_core
import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from lightverb.analysis.answer import Answer
from lightverb.analysis.tables.given_table import TableFile, as_text
from lightverb.api.operations import Operation
from lightverb.api.rendering import MEDIA_TYPES, from_arrow
from lightverb.warehouse import errors

_PROBLEM_FIELDS = ("type", "title", "status", "detail")
# To connect, and to wait for the next bytes.
_TIMEOUT_SECONDS = 10, 600
# Every operation only reads, so it is safe to send again when the server is busy.
_WHEN_BUSY = Retry(total=5, connect=0, read=0, status_forcelist=[429], allowed_methods=None, raise_on_status=False)


class OverHttp:
    def __init__(self, address: str, token: str | None) -> None:
        self._address, self._token, self._session = address.rstrip("/"), token, requests.Session()
        self._session.mount(self._address, HTTPAdapter(max_retries=_WHEN_BUSY))
        self._session.headers.update({"Content-Type": MEDIA_TYPES["json"], "Accept": MEDIA_TYPES["arrow"]})

    def ask(self, operation: Operation, snapshot: str | None, corpus: str | None, given: Mapping[str, Any]) -> Answer:
        body = _with_files_read(given)
        try:
            response = self._session.post(
                self._address + operation.path.replace("<corpus>", quote(corpus or "", safe="")),
                pydantic_core.to_json(body | {"snapshot": snapshot}, fallback=_as_plain_value),
                auth=self._authorise,
                timeout=_TIMEOUT_SECONDS,
                # A redirect would turn the POST into a GET without its parameters.
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise errors.Unavailable(f"The server at {self._address} did not answer: {error}") from None
        media_type = response.headers.get("Content-Type", "")
        if media_type.startswith(MEDIA_TYPES["arrow"]):
            return from_arrow(response.content)
        if not media_type.startswith("application/problem+json"):
            raise errors.Unavailable(
                f"{self._address} answered {response.status_code} {response.reason}, and not as lightverb does. "
                "Check the address."
            )
        problem = response.json()
        details = {name: value for name, value in problem.items() if name not in _PROBLEM_FIELDS}
        raise errors.error_with(response.status_code)(problem["detail"], details)

    def __str__(self) -> str:
        return self._address

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _with_files_read(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {name: _with_files_read(inner) for name, inner in value.items()}
    return as_text(value) if isinstance(value, TableFile) else value


def _as_plain_value(value: Any) -> Any:
    if hasattr(value, "item"):
        # A NumPy number.
        return value.item()
    raise errors.LightverbError(f"A {type(value).__name__} cannot be sent to a server. Give text, numbers or lists.")
