"""Tell which model a name means today."""

import os
from pathlib import Path


def is_offline() -> bool:
    return os.environ.get("VSMEVAL_OFFLINE", "").lower() not in ("", "0", "false", "no")


def located(model: str) -> tuple[str, str | None]:
    """A folder and no revision, or a name on Hugging Face and its branch, tag or commit."""
    if os.path.isdir(folder := os.path.expanduser(model)):  # noqa: PTH111, PTH112 - it may be no valid path
        return folder, None
    name, _, revision = model.partition("@")
    return name, revision or "main"


def pin(model: str) -> str | None:
    """The folder, or `name@commit`. Without a network, the commit is the one that was last downloaded."""
    name, revision = located(model)
    if revision is None:
        return name
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download(name, "config.json", revision=revision, local_files_only=is_offline())
    except (OSError, ValueError):  # loading the model will say why
        return None
    return f"{name}@{Path(config).parent.name}"
