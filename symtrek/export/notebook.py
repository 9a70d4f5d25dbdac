"""Rich forms for Jupyter."""


def mime_bundle(value: object) -> dict[str, str]:
    return {"text/plain": str(value)}
