"""Fetch a pinned file from the model hub. The hub's own client cannot resume after it has ended."""

import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

import requests
from huggingface_hub import try_to_load_from_cache
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from corpus.errors import WenguError
from index.models.plan import Plan, Source

HUB = "https://huggingface.co"
# In seconds, for a connection and for each read.
TIMEOUT = 15, 120
# Tries in a row that bring no more bytes.
MOST_STALLS = 3
RETRY = Retry(
    total=7,
    connect=2,
    read=1,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=300,
    raise_on_status=False,
)

_MIRROR = "set HF_ENDPOINT to a mirror, or WENGU_MODEL and WENGU_RERANK_MODEL to model folders"
_STEPS = {
    401: "check HF_TOKEN, which these public models do not need",
    403: f"check HF_TOKEN and your proxy, or {_MIRROR}",
    404: "it lacks this revision, so check HF_ENDPOINT",
    429: "it limits anonymous downloads, so set HF_TOKEN or try later",
}


def fetch(plan: Plan, source: Source, folder: Path) -> Path:
    """Return the path of a verified copy. What an interrupted run left in `folder` is continued."""
    cached = try_to_load_from_cache(plan.name, source.name, revision=plan.revision)
    path = folder / source.sha256
    for copy in (path, Path(cached) if isinstance(cached, str) else path):
        if source.is_at(copy):
            return copy
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise WenguError("it is not downloaded yet, and HF_HUB_OFFLINE is set; unset that once.")
    hub = (os.environ.get("HF_ENDPOINT", "").strip() or HUB).rstrip("/")
    host = urlsplit(hub).hostname or hub
    folder.mkdir(exist_ok=True)
    try:
        _download(f"{hub}/{plan.name}/resolve/{plan.revision}/{source.name}", source, path)
    except requests.RequestException as error:
        raise WenguError(_cause_and_step(host, error)) from error
    if not source.is_at(path):
        path.unlink()
        raise WenguError(
            f"{source.name} from {host} does not have the pinned hash; try again, or {_MIRROR}."
        )
    return path


def _download(url: str, source: Source, path: Path) -> None:
    stalls, interval = 0, 0.2 if sys.stderr.isatty() else 15
    with requests.Session() as session, path.open("ab") as file:
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        session.headers["Accept-Encoding"] = "identity"
        # requests drops this at a redirect to another host.
        if token := os.environ.get("HF_TOKEN", "").strip():
            session.headers["Authorization"] = f"Bearer {token}"
        bar = tqdm(
            desc=source.name, total=source.size, unit="B", unit_scale=True, mininterval=interval
        )
        with bar:
            while (start := file.tell()) < source.size:
                ranged = {"Range": f"bytes={start}-"} if start else {}
                with session.get(url, headers=ranged, stream=True, timeout=TIMEOUT) as response:
                    response.raise_for_status()
                    if response.status_code != requests.codes.partial_content:
                        file.truncate(file.seek(0))
                    bar.update(file.tell() - bar.n)
                    try:
                        for block in response.iter_content(2**16):
                            bar.update(file.write(block))
                            if file.tell() > source.size:
                                break
                        return
                    except requests.RequestException:
                        stalls = 0 if file.tell() > start else stalls + 1
                        if stalls == MOST_STALLS:
                            raise


def _cause_and_step(host: str, error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return f"{host} answered with status {status}; {_STEPS.get(status, 'try again later')}."
    if isinstance(error, requests.exceptions.SSLError):
        return f"the certificate of {host} is not trusted; set REQUESTS_CA_BUNDLE, or {_MIRROR}."
    if isinstance(error, requests.exceptions.ProxyError):
        return "the proxy refused the connection; check HTTPS_PROXY."
    if isinstance(error, requests.exceptions.InvalidHeader):
        return "HF_TOKEN holds characters that no token has; set it again."
    if isinstance(error, ValueError):
        return f"HF_ENDPOINT is not an address; write it like {HUB}."
    return f"{host} cannot be reached or broke off; run it again to resume, or {_MIRROR}."
