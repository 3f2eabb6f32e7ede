"""Frames, and a player that shows them with a fault. Written from the standards, with none of chromacheck's code."""

from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

WEIGHTS = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}
# Where a chroma sample lies, in luma texels from the first that it covers.
SITINGS = {"cosited": 0.0, "midpoint": 0.5}
SCENES = ["landscape", "landscape", "cartoon", "night", "pale", "grey"]


@dataclass
class Frame:
    """4:2:0."""

    planes: list
    model: str
    range: str
    bits: int
    siting: tuple


def clouds(rng, size, roughness):
    """Noise with detail at every scale, of mean 0 and deviation 1."""
    total = np.zeros((3, 4), np.float32)
    for octave in range(1, 9):
        cells = (min(size[0], 2 << octave), min(size[1], 1 + (1 << octave)))
        total = np.asarray(Image.fromarray(total).resize(cells, Image.BICUBIC))
        total = total + rng.standard_normal(cells[::-1], np.float32) * roughness**octave
    total = np.asarray(Image.fromarray(total).resize(size, Image.BICUBIC))
    return (total - total.mean()) / total.std()


def shapes(rng, picture, count, colourful):
    draw, (width, height) = ImageDraw.Draw(picture), picture.size
    for _ in range(count):
        x, y, reach = rng.uniform(0, width), rng.uniform(0, height), rng.uniform(0.03, 0.22) * height
        colour = np.clip(rng.uniform(30, 220) + colourful * rng.normal(0, 70, 3), 0, 255)
        corners = [(x + reach * dx, y + reach * dy) for dx, dy in rng.uniform(-1.5, 1.5, (4, 2))]
        if rng.random() < 0.5:
            draw.polygon(corners, tuple(map(int, colour)))
        else:
            draw.ellipse([x - reach, y - reach * rng.uniform(0.3, 1), x + reach, y + reach], tuple(map(int, colour)))
    return picture


def scene(rng, kind, size):
    """RGB from 0 to 1. `kind` is one of SCENES, or the path of a photograph."""
    if kind == "cartoon":
        picture = shapes(rng, Image.new("RGB", size, tuple(rng.integers(60, 240, 3))), 30, 1)
        return np.asarray(picture.filter(ImageFilter.GaussianBlur(0.7)), np.float32) / 255
    if kind not in SCENES:
        photo = Image.open(kind).convert("RGB")
        zoom = min(photo.width / size[0], photo.height / size[1]) * rng.uniform(0.7, 1)
        left, top = (rng.uniform(0, photo.size[axis] - size[axis] * zoom) for axis in (0, 1))
        box = (left, top, left + size[0] * zoom, top + size[1] * zoom)
        return np.asarray(photo.resize(size, Image.LANCZOS, box), np.float32) / 255
    level, contrast, colourful = {
        "landscape": (0.5, 0.18, 1),
        "night": (0.14, 0.09, 0.6),
        "pale": (0.62, 0.12, 0.25),
        "grey": (0.45, 0.2, 0),
    }[kind]
    tints = np.stack([clouds(rng, size, 0.45) for _ in range(3)], -1) * 0.6 * contrast * colourful
    ground = Image.fromarray((np.clip(level + tints, 0, 1) * 255).astype(np.uint8))
    things = np.asarray(Image.blend(ground, shapes(rng, ground.copy(), 10, colourful), 3 * contrast), np.float32) / 255
    return np.clip(things + contrast * clouds(rng, size, rng.uniform(0.5, 0.75))[..., None], 0, 1)


def limits(range_, bits):
    """Black, the span of luma, neutral, and the span of chroma."""
    unit, top = 1 << (bits - 8), (1 << bits) - 1
    return (16 * unit, 219 * unit, 128 * unit, 224 * unit) if range_ == "narrow" else (0, top, 128 * unit, top)


def encode(rgb, model, range_, bits):
    (red, blue), (black, span, neutral, swing) = WEIGHTS[model], limits(range_, bits)
    luma = rgb @ np.float32([red, 1 - red - blue, blue])
    differences = [(rgb[..., 2] - luma) / (2 - 2 * blue), (rgb[..., 0] - luma) / (2 - 2 * red)]
    halves = [(it[::2, ::2] + it[1::2, ::2] + it[::2, 1::2] + it[1::2, 1::2]) / 4 for it in differences]
    planes = [black + span * luma, *(neutral + swing * half for half in halves)]
    planes = [np.clip(np.rint(plane), 0, (1 << bits) - 1).astype(np.uint16) for plane in planes]
    return Frame(planes, model, range_, bits, ("midpoint", "midpoint"))


def write_y4m(frame, path):
    height, width = frame.planes[0].shape
    colours, range_ = "420jpeg" if frame.bits == 8 else "420p10", "LIMITED" if frame.range == "narrow" else "FULL"
    header = f"YUV4MPEG2 W{width} H{height} F25:1 C{colours} XCOLORRANGE={range_}\nFRAME\n".encode()
    path.write_bytes(header + b"".join(it.astype("u1" if frame.bits == 8 else "<u2").tobytes() for it in frame.planes))


def read_planes(path, size, bits):
    codes = np.fromfile(path, "u1" if bits == 8 else "<u2").astype(np.uint16)
    area = size[0] * size[1]
    return [codes[:area].reshape(size[::-1]), *codes[area:].reshape(2, size[1] // 2, size[0] // 2)]


def with_pitch(plane, written, read):
    """Lays the rows out `written` texels apart in zeroed memory, and reads them `read` apart."""
    height, width = plane.shape
    memory = np.zeros(height * max(written, read), plane.dtype)
    memory[: height * written].reshape(height, written)[:, :width] = plane
    return memory[: height * read].reshape(height, read)[:, :width]


def doubled(plane, offset, is_nearest):
    """Twice the rows."""
    if is_nearest:
        return plane.repeat(2, 0)
    places = np.clip((np.arange(2 * len(plane), dtype=np.float32) - offset) / 2, 0, len(plane) - 1)
    above = places.astype(int)
    share = (places - np.floor(places))[:, None]
    return plane[above] * (1 - share) + plane[np.minimum(above + 1, len(plane) - 1)] * share


def to_linear(signal):
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def play(frame, faults):
    """The picture of `frame`. `faults` maps each fault's name to its particulars."""
    planes, top = frame.planes, (1 << frame.bits) - 1
    if "plane-pitch" in faults:
        written, read, is_chroma_alone = faults["plane-pitch"]
        luma = planes[0] if is_chroma_alone else with_pitch(planes[0], written, read)
        planes = [luma, *(with_pitch(plane, written // 2, read // 2) for plane in planes[1:])]
    if shift := faults.get("bit-shift"):
        planes = [plane >> -shift if shift < 0 else (plane << shift) & top for plane in planes]
    x, y = (SITINGS[siting] for siting in faults.get("wrong-siting", frame.siting))
    is_nearest = "wrong-chroma-filter" in faults
    luma = planes[0].astype(np.float32)
    cb, cr = (doubled(doubled(it.astype(np.float32).T, x, is_nearest).T, y, is_nearest) for it in planes[1:])
    black, span, neutral, swing = limits(faults.get("wrong-range", frame.range), frame.bits)
    if "chroma-swapped" in faults:
        cb, cr = cr, cb
    if "chroma-zero" in faults:
        cb, cr = 0 * cb, 0 * cr
    if faults.get("luma-only") == "grey":
        cb = cr = 0 * cb + neutral
    if faults.get("luma-only") == "red":
        channels = [luma / top, 0 * luma, 0 * luma]
    elif "no-conversion" in faults:
        channels = [it / top for it in ([cr, luma, cb] if faults["no-conversion"] == "(Cr, Y, Cb)" else [luma, cb, cr])]
    else:
        red, blue = WEIGHTS[faults.get("wrong-matrix", frame.model)]
        luma = (luma - black) / span
        r, b = luma + (cr - neutral) * ((2 - 2 * red) / swing), luma + (cb - neutral) * ((2 - 2 * blue) / swing)
        channels = [r, (luma - red * r - blue * b) / (1 - red - blue), b]
    channels = [channels["rgb".index(letter)] for letter in faults.get("channel-order", "rgb")]
    rgb = np.clip(np.stack(channels, -1), 0, 1)
    for name, curve in [("srgb-twice", to_srgb), ("srgb-missing", to_linear)]:
        rgb = curve(rgb) if name in faults else rgb
    rgb = {"upside down": rgb[::-1], "mirrored": rgb[:, ::-1], None: rgb}[faults.get("flipped")]
    rgb = FOREIGN[faults["unexplained"]](rgb) if "unexplained" in faults else rgb
    return Image.fromarray((np.clip(rgb * (0 if "black" in faults else 255), 0, 255) + 0.5).astype(np.uint8))


# Wrong pictures that chromacheck has no model of.
FOREIGN = {
    "negative": lambda rgb: 1 - rgb,
    "tint": lambda rgb: rgb * np.float32([1, 0.85, 0.6]),
    "contrast": lambda rgb: 1.5 * rgb - 0.2,
    "hue": lambda rgb: 0.6 * rgb + 0.4 * np.roll(rgb, 1, -1),
}
