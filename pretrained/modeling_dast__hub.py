"""Uploads a folder to the Hugging Face Hub, and says plainly why when it cannot."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from huggingface_hub import HfApi, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id

from .processing__errors import InputError

_ADVICE = {
    401: "The token is not valid. Run `hf auth login`, or set HF_TOKEN.",
    403: "The token needs write access, and the owner has to be you or an organisation of yours.",
}


def check_repo_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError(f"{repo_id}: not a repository's id, such as OWNER/NAME. {error}") from None


def upload(
    write: Callable[[Path], None],
    repo_id: str,
    repo_type: Literal["model", "space"],
    *,
    private: bool | None = None,
    token: str | bool | None = None,
    **commit: Any,
) -> str:
    """Has `write` fill an empty folder, uploads that in one commit, and returns the commit's address."""
    check_repo_id(repo_id)
    secret = token if isinstance(token, str) else None if token is False else get_token()
    if not secret:
        raise InputError(f"{repo_id}: uploading needs a Hugging Face token. Run `hf auth login`, or set HF_TOKEN.")
    if not (secret.isascii() and secret.isprintable()):
        raise InputError(f"{repo_id}: the token holds a character that no token has. Copy it again.")
    hub = HfApi(token=secret)
    with TemporaryDirectory() as folder:
        write(Path(folder))
        try:
            sdk = "gradio" if repo_type == "space" else None
            created = hub.create_repo(repo_id, repo_type=repo_type, private=private, exist_ok=True, space_sdk=sdk)
            if private and not hub.repo_info(created.repo_id, repo_type=repo_type).private:
                raise InputError(f"{repo_id}: the repository exists and is public, so nothing was uploaded to it.")
            done = hub.upload_folder(repo_id=created.repo_id, repo_type=repo_type, folder_path=folder, **commit)
            return done.commit_url
        except (InputError, TypeError):
            raise
        except HfHubHTTPError as error:
            status, reason = error.response.status_code, error.server_message or error.response.reason_phrase
            cause = f"the Hub refused the upload ({status}: {reason}). {_ADVICE.get(status, '')}"
        except Exception as error:  # The HTTP client, the transfer library and the card's check share no class.
            cause = f"the upload to {hub.endpoint} failed: {error}"
    # Raised out here, so that no traceback holds the request, whose headers carry the token.
    raise InputError(f"{repo_id}: {' '.join(cause.replace(secret, '[token]').split())}")
