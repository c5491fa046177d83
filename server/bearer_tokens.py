"""Bearer tokens. Each is a file of its own, so that making or revoking one never waits for an ingest."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from lightverb.warehouse.drafts import write_file
from lightverb.warehouse.errors import LightverbError, NotFound, Unavailable
from lightverb.warehouse.manifest import NAME_PATTERN
from lightverb.warehouse.validation import choices

_FOLDER = "access"


class Token(BaseModel):
    name: str
    sha256: str
    # None is every corpus.
    corpora: tuple[str, ...] | None
    created: str


def create_token(root: Path, name: str, corpora: Sequence[str] | None) -> str:
    """Gives the secret, which is kept only as a hash. It is 256 random bits, so a slow hash would add nothing."""
    if wrong := [text for text in (name, *(corpora or ())) if not re.fullmatch(NAME_PATTERN, text)]:
        raise LightverbError(f"{wrong[0]!r} is not a name. Use letters, digits, '_', '.' and '-'.")
    path = root / _FOLDER / f"{name}.json"
    if path.exists():
        raise LightverbError(f"There is a token {name!r} already. Revoke it first, or choose another name.")
    secret = f"lv_{secrets.token_urlsafe(32)}"
    created = datetime.now(UTC).isoformat(timespec="seconds")
    token = Token(name=name, sha256=_hashed(secret), corpora=tuple(corpora) if corpora else None, created=created)
    write_file(path, token.model_dump_json(indent=1).encode(), force=False)
    return secret


def revoke_token(root: Path, name: str) -> None:
    names = [path.stem for path in _files(root)]
    if name not in names:
        raise NotFound(f"There is no token {name!r}. {choices(name, names)}")
    (root / _FOLDER / f"{name}.json").unlink()


def tokens_are_required(root: Path) -> bool:
    """From the first token on. Revoking the last one must not open the server to all."""
    return (root / _FOLDER).exists()


def read_tokens(root: Path) -> list[Token]:
    tokens = []
    for path in _files(root):
        try:
            tokens.append(Token.model_validate_json(path.read_bytes()))
        except FileNotFoundError:
            continue
        except (OSError, ValidationError):
            raise Unavailable(f"The token file {path.name} cannot be read. Revoke that token.") from None
    return tokens


def find_token(root: Path, secret: str) -> Token | None:
    hashed = _hashed(secret)
    return next((token for token in read_tokens(root) if hmac.compare_digest(token.sha256, hashed)), None)


def _files(root: Path) -> list[Path]:
    return sorted((root / _FOLDER).glob("*.json"))


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
