"""A desktop with players' windows in it. Pillow does the compositing and the compression."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scenes import clouds, photograph, pick
from standard import to_linear, to_srgb

SCREENS = [(1280, 720), (1366, 768), (1440, 900), (1920, 1080), (828, 1792)]
# "gpu" takes two taps each way, however far it scales down. "drawer" leaves the scaling to FFmpeg.
SCALERS = ["bilinear", "bicubic", "lanczos", "nearest", "gpu", "gpu", "drawer", "drawer"]
OVERLAYS = ["controls", "subtitles", "button", "title", "logo", "banner", "progress"]
BRANDS = [(255, 0, 0), (0, 120, 215), (145, 70, 255), (255, 150, 0), (30, 215, 96), (230, 30, 120)]
WHOLE = (0, 0, 1, 1)
WORDS = "the of a video plays while some words stand under it and nobody reads them twice".split()  # noqa: SIM905
# From linear sRGB to these displays.
P3 = np.array([[0.8225, 0.1775, 0], [0.0332, 0.9668, 0], [0.0171, 0.0724, 0.9105]])
ADOBE = np.array([[0.7152, 0.2848, 0], [0, 1, 0], [0, 0.0412, 0.9588]])


@dataclass
class Layout:
    screen: tuple
    window: tuple
    # The video's left, top, width and height, which may reach beyond the screen.
    rect: tuple
    # "whole", "zoomed", "cropped" or "off screen".
    framing: str
    # The left, top, right and bottom of what the window shows, as shares of the video.
    crop: tuple
    turns: int
    scaler: str
    # The gamma that video is taken to have, if not sRGB's, and the display's matrix.
    management: tuple
    quality: int
    overlays: list
    seed: int

    @property
    def upright_size(self):
        return self.rect[2:][:: -1 if self.turns % 2 else 1]

    @property
    def on_screen(self):
        """The left, top, right and bottom of the video's part that is on the screen."""
        left, top, width, height = self.rect
        return max(left, 0), max(top, 0), min(left + width, self.screen[0]), min(top + height, self.screen[1])


def cropped(rng, framing):
    if framing == "zoomed":
        kept = [1 / rng.uniform(1.1, 1.7)] * 2
    else:
        kept = [rng.uniform(0.56, 0.9), 1][:: pick(rng, [1, -1])] if framing == "cropped" else [1, 1]
    left, top = ((1 - share) * pick(rng, [0.5, 0.5, rng.random()]) for share in kept)
    return left, top, left + kept[0], top + kept[1]


def placed(rng, size, room, is_unscaled, is_fullscreen):
    """The window and the video's rectangle, within `room`."""
    most = min(room[0] / size[0], room[1] / size[1])
    scale = most if is_fullscreen else most * rng.uniform(min(300 / max(size) / most, 0.9), 0.92)
    scale = (1 if rng.random() < 0.5 else max(1, scale)) if is_unscaled else scale
    shown = [round(side * scale) for side in size]
    bars = [int(rng.choice([0, 0, rng.integers(10, 200)])) for _ in shown]
    window = room if is_fullscreen else [min(whole, side + bar) for whole, side, bar in zip(room, shown, bars)]
    corner = [int(rng.integers(whole - side + 1)) for whole, side in zip(room, window)]
    return (*corner, *window), (*(at + (outer - inner) // 2 for at, outer, inner in zip(corner, window, shown)), *shown)


def moved(layout, axis, by):
    window, rect = (
        tuple(at + by * (index == axis) for index, at in enumerate(box)) for box in (layout.window, layout.rect)
    )
    return replace(layout, window=window, rect=rect)


def some_overlays(rng):
    """At most three, which leave two thirds of the video."""
    return [str(name) for name in rng.permutation(OVERLAYS) if rng.random() < 0.2][:3]


def lay_out(rng, size, framing="whole", is_unscaled=False, may_turn=True):
    screen = pick(rng, [it for it in SCREENS if not is_unscaled or (it[0] >= size[0] and it[1] >= size[1])])
    turns = int(rng.choice(4, p=[0.82, 0.07, 0.04, 0.07])) if may_turn and not is_unscaled else 0
    crop = cropped(rng, framing)
    size = (size[0] * (crop[2] - crop[0]), size[1] * (crop[3] - crop[1]))[:: -1 if turns % 2 else 1]
    own = np.eye(3) + rng.uniform(0.1, 1) * (P3 - np.eye(3)) + rng.uniform(-0.012, 0.012, (3, 3))
    managements = [(None, P3), (1.961, P3), (2.4, np.eye(3)), (None, ADOBE), (None, own / own.sum(1, keepdims=True))]
    layout = Layout(
        screen,
        *placed(rng, size, screen, is_unscaled, rng.random() < 0.25 and framing != "off screen"),
        framing,
        crop,
        turns,
        pick(rng, SCALERS),
        pick(rng, managements) if rng.random() < 0.25 else None,
        int(rng.integers(50, 96)) if rng.random() < 0.5 else 0,
        some_overlays(rng),
        int(rng.integers(1 << 30)),
    )
    if framing != "off screen":
        return layout
    axis = int(rng.integers(2))
    at, side = layout.rect[axis], layout.rect[2 + axis]
    lost = round(side * rng.uniform(0.08, 0.4))
    return moved(layout, axis, pick(rng, [-lost - at, screen[axis] + lost - side - at]))


def lay_out_two(rng, size):
    """Two windows, each in one half of the screen."""
    first = lay_out(rng, size, may_turn=False)
    axis = int(first.screen[1] > first.screen[0])
    # The margin leaves room for a title bar.
    room = [side // 2 - 30 if index == axis else side for index, side in enumerate(first.screen)]
    layouts = []
    for half in rng.permutation(2):
        window, rect = placed(rng, size, room, False, False)
        layout = replace(first, window=window, rect=rect, overlays=some_overlays(rng), seed=first.seed + len(layouts))
        layouts.append(moved(layout, axis, int(half) * (room[axis] + 60)))
    return layouts


def sentence(rng, words):
    return " ".join(rng.choice(WORDS, words))


def background(rng, screen, photos):
    """A wallpaper, and other windows with text and thumbnails."""
    small = (screen[0] // 4, screen[1] // 4)
    paper = rng.uniform(40, 160, 3) + rng.choice([0, 25]) * np.stack([clouds(rng, small, 0.55) for _ in range(3)], -1)
    picture = Image.fromarray(np.clip(paper, 0, 255).astype(np.uint8)).resize(screen, Image.BILINEAR)
    if rng.random() < 0.35 and photos:
        picture = photograph(rng, pick(rng, photos), screen)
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
        draw.circle((width / 2, height / 2), unit / 9, (*pick(rng, [(20, 20, 20)] * 4 + BRANDS), pick(rng, [180, 255])))
        draw.regular_polygon((width / 2, height / 2, unit / 16), 3, -90, "white")
    if "title" in names:
        draw.rectangle([0, 0, width, unit // 11], (0, 0, 0, 120))
        draw.text((10, 2), sentence(rng, 5), "white", font)
    if "logo" in names:
        x, y = width * pick(rng, [0.1, 0.88]), height * pick(rng, [0.14, 0.14, 0.8])
        opacity = pick(rng, [110, 170, 255])
        draw.circle((x, y), unit * rng.uniform(0.05, 0.1), (*pick(rng, BRANDS), opacity))
        draw.text((x, y), "TV", (255, 255, 255, opacity), font, "mm")
    if "banner" in names:
        left, top = width * rng.uniform(0.03, 0.3), height * rng.uniform(0.55, 0.72)
        box = [left, top, left + width * rng.uniform(0.25, 0.6), top + unit * 0.11]
        draw.rounded_rectangle(box, unit // 40, (*pick(rng, BRANDS), pick(rng, [130, 200, 255])))
        draw.text((left + 8, top + unit // 50), sentence(rng, 2), "white", font)
    if "progress" in names:
        top = height - rng.integers(2, 7)
        draw.rectangle([0, top, width, height], (255, 255, 255, 70))
        draw.rectangle([0, top, width * rng.uniform(0.1, 0.9), height], pick(rng, BRANDS))
    return layer


def scaled(picture, layout):
    size, box = layout.upright_size, tuple(min(share, 1) * side for share, side in zip(layout.crop, picture.size * 2))
    if layout.scaler in ("gpu", "drawer"):
        return picture.transform(size, Image.EXTENT, box, Image.BILINEAR)
    return picture.resize(size, Image.Resampling[layout.scaler.upper()], box)


def shown(picture, layout, desktop, blend=None):
    """The part of the video that is on the screen, with what is drawn over it and what shows through it."""
    left, top, width, height = layout.rect
    picture = scaled(picture, layout).rotate(-90 * layout.turns, expand=True)
    picture = managed(picture, *layout.management) if layout.management else picture
    if blend:
        opacity, colour = blend
        behind = (
            Image.new("RGB", picture.size, colour) if colour else desktop.crop((left, top, left + width, top + height))
        )
        picture = Image.blend(behind, picture, opacity)
    layer = overlay(np.random.default_rng(layout.seed), picture.size, layout.overlays)
    picture.paste(layer, mask=layer)
    return picture.crop([edge - start for edge, start in zip(layout.on_screen, (left, top) * 2)])


def save(desktop, windows, stem):
    """Writes the screenshot, and returns its path. `windows` has a layout and what it shows for each."""
    picture = desktop.copy()
    for layout, video in windows:
        left, top, width, height = layout.window
        draw = ImageDraw.Draw(picture)
        draw.rectangle([left - 1, top - 28, left + width, top + height], "#c8c8c8" if layout.seed % 2 else "#383838")
        draw.rectangle([left, top, left + width - 1, top + height - 1], "black")
        picture.paste(video, layout.on_screen[:2])
    path = stem.with_suffix(".jpg" if layout.quality else ".png")
    picture.save(path, **({"quality": layout.quality} if layout.quality else {"compress_level": 1}))
    return path
