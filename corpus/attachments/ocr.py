"""Read the text in a picture, with the models that come in RapidOCR's wheel."""

import threading
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from corpus.attachments.layout import Box, lines_of
from corpus.errors import WenguError
from corpus.text.secrets import redact
from corpus.thread import Attachment, Thread, new_thread

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp")
MOST_PIXELS = 25_000_000
# A larger picture is shrunk to this, which bounds the time and the memory.
LONGEST_SIDE = 2000
# Lines are looked for in a still smaller copy, as that step takes most of the memory.
LONGEST_SEARCHED = 1280
# Text that touches the edge is found less well.
MARGIN = 16

# One picture at a time keeps the memory bounded.
_reading = threading.Lock()


def is_picture(path: str) -> bool:
    return path.lower().endswith(SUFFIXES) and Path(path).is_file()


def read_picture(data: bytes) -> str:
    """Return a picture's lines, or raise WenguError."""
    from joblib import cpu_count
    from rapidocr import RapidOCR

    options = {
        "Global.log_level": "error",
        "Global.use_cls": False,  # Screenshots are upright.
        "Global.max_side_len": LONGEST_SIDE + 2 * MARGIN,
        "Det.limit_type": "max",
        "Det.limit_side_len": LONGEST_SEARCHED,
        "Rec.rec_batch_num": 1,
        "EngineConfig.onnxruntime.intra_op_num_threads": cpu_count(),
    }
    with _reading:
        # Loading takes a tenth of the time of reading, so the models are not kept in memory.
        picture = _opened(data)
        try:
            found: Any = RapidOCR(params=options)(picture)
        except Exception as error:  # RapidOCR, OpenCV and the runtime share no narrower class.
            raise WenguError(f"The picture could not be read ({type(error).__name__}).") from error
    if not getattr(found, "txts", None):
        return ""
    boxes = [
        Box(text, *corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())
        for text, corners in zip(found.txts, found.boxes, strict=True)
    ]
    return "\n".join(lines_of(boxes))


def _opened(data: bytes) -> "Image":
    from PIL import Image, ImageOps

    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        if picture.width * picture.height > MOST_PIXELS:
            raise WenguError(f"The picture has over {MOST_PIXELS:,} pixels.")
        layer = ImageOps.exif_transpose(picture).convert("RGBA")
        # Both black and white text stand out on grey where the picture is transparent.
        shown = Image.alpha_composite(Image.new("RGBA", layer.size, "grey"), layer).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise WenguError("It is not a sound PNG, JPEG, GIF or WebP picture.") from error
    scale = min(LONGEST_SIDE / max(shown.size), 1)
    shown = shown.resize((max(round(shown.width * scale), 1), max(round(shown.height * scale), 1)))
    background: Any = shown.getpixel((shown.width - 1, shown.height - 1))
    return ImageOps.expand(shown, MARGIN, fill=background)


def picture_thread(path: str) -> Thread:
    """Return free text, as `wengu similar` takes it, that is only the picture in a file."""
    try:
        text = redact(read_picture(Path(path).read_bytes()))
    except WenguError as error:
        raise WenguError(f"{path}: {error}") from error
    empty = new_thread(title="", body="", created_at=datetime.now(UTC))
    return replace(empty, attachments=(Attachment(path, "picture", text),))
