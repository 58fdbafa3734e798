"""Draw a text as a screenshot."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFont


def screenshot(text, *, dark=False, kind="PNG", size=18):
    font, lines = ImageFont.load_default(size), text.replace("```", "").strip().split("\n")
    width = int(max(map(font.getlength, lines))) + 40
    picture = Image.new(
        "RGB", (width, 40 + len(lines) * size * 3 // 2), "black" if dark else "white"
    )
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text(
            (20, 20 + at * size * 1.5), line, "white" if dark else "black", font
        )
    picture.save(file := BytesIO(), kind)
    return file.getvalue()
