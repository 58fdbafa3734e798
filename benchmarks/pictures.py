"""`python -m benchmarks.pictures DATA_FOLDER SEED` draws real traces, and scores reading them.

It needs xterm, Xvfb, ImageMagick, and the DejaVu, Liberation and WenQuanYi fonts.
"""

import io
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from corpus.attachments.ocr import read_picture
from corpus.text.fences import segments
from corpus.thread import Attachment, Thread
from corpus.traces import Trace, find_traces
from corpus.traces.extract import attachment_traces
from corpus.traces.keys import loose_key
from evaluation.sets import load_threads

TRACKERS = (
    *("paddlespeech", "paddlemodels", "weex", "uv"),
    *("temporal-sdk-java", "temporal-sdk-go", "temporal-sdk-typescript", "rust", "xamarin"),
)
TRACES, OTHERS = 60, 30
FONTS = ("DejaVuSansMono.ttf", "LiberationMono-Regular.ttf")
CHINESE_FONT = "wqy-microhei.ttc"
THEMES = (("white", "black"), ("#1e1e1e", "#cccccc"), ("#300a24", "white"), ("#fdf6e3", "#586e75"))


def blocks(thread: Thread) -> list[str]:
    fenced = [code for _, _, code in segments(thread.body) if code]
    pasted = fenced or re.findall(r"Traceback \((?s:.{0,2500}?)\n\w+Error: .*", thread.body)
    found = (code.strip("\r\n").expandtabs(4) for code in pasted)
    return [
        code.replace("\r", "") for code in found if 3 < code.count("\n") < 30 and len(code) < 2500
    ]


def drawn(text: str, chance: random.Random) -> Image.Image:
    columns, size = chance.choice((80, 100, 120, 160)), chance.choice((12, 14, 16, 20, 28))
    name, face = (chance.choice(FONTS), 0) if text.isascii() else (CHINESE_FONT, 1)
    font = ImageFont.truetype(name, size, index=face)
    width, (paper, ink) = columns * font.getlength("m"), chance.choice(THEMES)
    rows = []
    for line in text.split("\n"):
        rows.append("")
        for char in line:
            if font.getlength(rows[-1] + char) > width + 1:
                rows.append("")
            rows[-1] += char
    picture = Image.new("RGB", (int(width) + 16, int(len(rows) * size * 1.3) + 16), paper)
    for at, row in enumerate(rows):
        ImageDraw.Draw(picture).text((8, 8 + at * size * 1.3), row, ink, font)
    return picture


def in_xterm(text: str, chance: random.Random) -> Image.Image:
    paper, ink = chance.choice(THEMES)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "text").write_text(f"{text}\nuser@host:~$ ", "utf-8")
        window = ["-geometry", f"{chance.choice((80, 120))}x50", "-bg", paper, "-fg", ink]
        font = ["-u8", "-fa", "DejaVu Sans Mono", "-fs", str(chance.choice((9, 11, 13)))]
        shot = 'cat text; sleep 0.5; import -window "$WINDOWID" shot.png'
        screen = ["xvfb-run", "-a", "-s", "-screen 0 2000x1400x24 -nolisten tcp"]
        subprocess.run(
            [*screen, "xterm", *window, *font, "-e", "sh", "-c", shot],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        return Image.open(Path(folder, "shot.png")).convert("RGB")


def saved(picture: Image.Image, *, jpeg: bool) -> bytes:
    picture.save(file := io.BytesIO(), "JPEG" if jpeg else "PNG", quality=60)
    return file.getvalue()


def pictures(data: Path, chance: random.Random) -> Iterator[tuple[str, bytes, Trace | None]]:
    """Yield each picture's kind, its bytes, and the error that its text gives."""
    threads = [load_threads(data, name) for name in TRACKERS]
    texts = [[code for thread in some for code in blocks(thread)] for some in threads]
    roots = [
        [(t, r[0]) for t in some if (r := find_traces(t)) and r[0].frames and r[0].telling]
        for some in texts
    ]
    chinese = [one for some in roots for one in some if re.search("[\u4e00-\u9fff]", one[0])]
    chosen = chance.sample(chinese, TRACES // 6)
    while len(chosen) < TRACES:
        if (one := chance.choice(roots[len(chosen) % len(roots)])) not in chosen:
            chosen.append(one)
    for at, (text, root) in enumerate(chosen):
        kind = "Chinese" if at < TRACES // 6 else "xterm" if at % 4 == 1 else "drawn"
        picture = in_xterm(text, chance) if kind == "xterm" else drawn(text, chance)
        yield kind, saved(picture, jpeg=at % 3 == 0), root
    plain = [text for some in texts for text in some if not find_traces(f"```\n{text}\n```")]
    prose = [
        t.body[:900]
        for some in threads
        for t in some[::50]
        if len(t.body) > 200 and not find_traces(t.body)
    ]
    for at in range(OTHERS):
        if at % 6 == 0:
            picture = Image.effect_noise((800, 600), 90).filter(ImageFilter.GaussianBlur(at / 6))
        else:
            picture = drawn(chance.choice(plain if at % 2 else prose).replace("\r", ""), chance)
        yield "other", saved(picture, jpeg=at % 3 == 0), None


def main(data: str, seed: str) -> None:
    results, seconds = Counter[tuple[str, bool]](), []
    for kind, picture, root in pictures(Path(data), random.Random(int(seed))):
        start = time.monotonic()
        text = read_picture(picture)
        seconds.append(time.monotonic() - start)
        error = next((one.error for one in attachment_traces(Attachment("", "picture", text))), "")
        right = loose_key(error) == loose_key(root.error) if root else not error
        results[kind, right] += 1
        if not right:
            print(f"{kind}: {root and root.error!r} was read as {error!r}")
    for kind in dict.fromkeys(kind for kind, _ in results):
        print(
            f"{kind}: {results[kind, True]} of {results[kind, True] + results[kind, False]} right"
        )
    print(f"Median {sorted(seconds)[len(seconds) // 2]:.1f} s, longest {max(seconds):.1f} s")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
