"""A desktop with a player in it. Pillow does the scaling and the compression."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from video import clouds, to_linear, to_srgb

SCREENS = [(1280, 720), (1366, 768), (1440, 900), (1920, 1080), (828, 1792)]
SCALERS = [Image.BILINEAR, Image.BICUBIC, Image.LANCZOS, Image.NEAREST, "gpu"]
WORDS = "the of a video plays while some words stand under it and nobody reads them twice".split()  # noqa: SIM905
# From linear sRGB to these displays.
P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
ADOBE = np.array([[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]])


@dataclass
class Layout:
    screen: tuple
    window: tuple
    # The video's left, top, width and height on the screen.
    rect: tuple
    turns: int
    scaler: object
    # The gamma that video is taken to have, if not sRGB's, and the display's matrix.
    management: tuple
    quality: int
    overlays: list
    seed: int


def lay_out(rng, size, is_unscaled=False):
    screens = [it for it in SCREENS if not is_unscaled or (it[0] >= size[0] and it[1] >= size[1])]
    screen = screens[rng.integers(len(screens))]
    turns = 0 if is_unscaled else int(rng.choice(4, p=[0.76, 0.1, 0.04, 0.1]))
    size = size[::-1] if turns % 2 else size
    most = min(screen[0] / size[0], screen[1] / size[1])
    is_fullscreen = rng.random() < 0.25
    scale = most if is_fullscreen else most * rng.uniform(min(300 / max(size) / most, 0.9), 0.92)
    scale = (1 if rng.random() < 0.5 else max(1, scale)) if is_unscaled else scale
    shown = [round(side * scale) for side in size]
    bars = [int(rng.choice([0, 0, rng.integers(10, 200)])) for _ in shown]
    window = screen if is_fullscreen else [min(whole, side + bar) for whole, side, bar in zip(screen, shown, bars)]
    corner = [int(rng.integers(whole - side + 1)) for whole, side in zip(screen, window)]
    rect = (*(at + (outer - inner) // 2 for at, outer, inner in zip(corner, window, shown)), *shown)
    own = np.eye(3) + rng.uniform(0.1, 1) * (P3 - np.eye(3)) + rng.uniform(-0.012, 0.012, (3, 3))
    managements = [(None, P3), (1.961, P3), (2.4, np.eye(3)), (None, ADOBE), (None, own / own.sum(1, keepdims=True))]
    return Layout(
        screen,
        (*corner, *window),
        rect,
        turns,
        SCALERS[rng.integers(len(SCALERS))],
        managements[rng.integers(len(managements))] if rng.random() < 0.3 else None,
        int(rng.integers(50, 96)) if rng.random() < 0.5 else 0,
        [name for name in ["controls", "subtitles", "button", "title"] if rng.random() < 0.3],
        int(rng.integers(1 << 30)),
    )


def sentence(rng, words):
    return " ".join(rng.choice(WORDS, words))


def background(rng, screen):
    """A wallpaper, and other windows with text and thumbnails."""
    small = (screen[0] // 4, screen[1] // 4)
    paper = rng.uniform(40, 160, 3) + rng.choice([0, 25]) * np.stack([clouds(rng, small, 0.55) for _ in range(3)], -1)
    picture = Image.fromarray(np.clip(paper, 0, 255).astype(np.uint8)).resize(screen, Image.BILINEAR)
    draw, font = ImageDraw.Draw(picture), ImageFont.load_default(14)
    for _ in range(rng.integers(1, 5)):
        left, top, width, height = (int(rng.uniform(0.1, 0.6) * side) for side in screen * 2)
        left, top, is_dark = left - screen[0] // 10, top - screen[1] // 10, rng.random() < 0.5
        draw.rectangle([left, top, left + width, top + height], "#202124" if is_dark else "#fafafa", "#808080")
        draw.rectangle([left, top, left + width, top + 26], tuple(rng.integers(30, 220, 3)))
        for line in range(top + 36, top + min(height, 200) - 16, 20):
            draw.text((left + 8, line), sentence(rng, width // 60), "#d0d0d0" if is_dark else "#202020", font)
        noise = Image.fromarray(rng.integers(0, 256, (5, 8, 3), np.uint8))
        picture.paste(noise.resize((128, 72), Image.BICUBIC), (left + 8, top + height - 80))
    draw.rectangle([0, screen[1] - 36, *screen], "#303038")
    return picture


def managed(picture, gamma, matrix):
    levels = np.arange(256) / 255
    light = (levels**gamma if gamma else to_linear(levels)).astype(np.float32)[np.asarray(picture)]
    encoded = (to_srgb(np.arange(1 << 16) / 65535) * 255 + 0.5).astype(np.uint8)
    return Image.fromarray(encoded[(np.clip(light @ np.float32(matrix.T), 0, 1) * 65535 + 0.5).astype(np.uint16)])


def overlay(rng, size, names):
    layer, (width, height) = Image.new("RGBA", size), size
    draw, unit = ImageDraw.Draw(layer), min(size)
    font = ImageFont.load_default(max(unit // 16, 9))
    if "controls" in names:
        top, fades = int(height - unit * rng.uniform(0.1, 0.2)), rng.random() < 0.5
        for y in range(top, height):
            draw.line([0, y, width, y], (0, 0, 0, int(220 * (y - top) / (height - top)) if fades else 170))
        draw.line([10, height - unit // 12, width * rng.random(), height - unit // 12], "red", 4)
        draw.text((10, height - unit // 14), "> 0:04 / 0:10", "white", font)
    if "subtitles" in names:
        text, place = f"{sentence(rng, 6)}\n{sentence(rng, 4)}", (width / 2, height - unit * rng.uniform(0.18, 0.28))
        if rng.random() < 0.4:
            draw.rectangle(draw.textbbox(place, text, font, "mm", align="center"), (0, 0, 0, 190))
        draw.text(
            place,
            text,
            rng.choice(["white", "yellow"]),
            font,
            "mm",
            align="center",
            stroke_width=2,
            stroke_fill="black",
        )
    if "button" in names:
        draw.circle((width / 2, height / 2), unit / 9, (20, 20, 20, 180))
        draw.regular_polygon((width / 2, height / 2, unit / 16), 3, -90, "white")
    if "title" in names:
        draw.rectangle([0, 0, width, unit // 11], (0, 0, 0, 120))
        draw.text((10, 2), sentence(rng, 5), "white", font)
    return layer


def shown(picture, layout):
    """The video as it lies on the screen, with what is drawn over it."""
    rng, size = np.random.default_rng(layout.seed), layout.rect[2:]
    picture = picture.rotate(-90 * layout.turns, expand=True)
    if layout.scaler == "gpu":
        # Two taps each way, however far it is scaled down.
        picture = picture.transform(size, Image.EXTENT, (0, 0, *picture.size), Image.BILINEAR)
    else:
        picture = picture.resize(size, layout.scaler)
    picture = managed(picture, *layout.management) if layout.management else picture
    return Image.alpha_composite(picture.convert("RGBA"), overlay(rng, size, layout.overlays)).convert("RGB")


def save(video, layout, stem):
    """Writes the whole screenshot, and returns its path."""
    picture = background(np.random.default_rng(layout.seed), layout.screen)
    left, top, width, height = layout.window
    draw = ImageDraw.Draw(picture)
    draw.rectangle([left - 1, top - 28, left + width, top + height], "#c8c8c8" if layout.seed % 2 else "#383838")
    draw.rectangle([left, top, left + width - 1, top + height - 1], "black")
    picture.paste(video, layout.rect[:2])
    path = stem.with_suffix(".jpg" if layout.quality else ".png")
    picture.save(path, **({"quality": layout.quality} if layout.quality else {"compress_level": 1}))
    return path


def differs(one, other, is_fine):
    """Whether a fault is visible: it moves a channel by more than 8 levels in a tenth of the video, which is first
    averaged over 4x4 pixels. One of chroma's detail must do that to a fiftieth of the pixels themselves."""
    one, other = (np.asarray(it if is_fine else it.filter(ImageFilter.BoxBlur(1.5)), np.int16) for it in (one, other))
    return bool((np.abs(one - other).max(-1) > 8).mean() > (0.02 if is_fine else 0.1))
