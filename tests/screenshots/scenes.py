"""What a video shows: a photograph, one of FFmpeg's patterns, or a drawn scene."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

DRAWN = ["landscape", "landscape", "cartoon", "cartoon", "night", "pale", "grey"]
PATTERNS = ["testsrc2", "testsrc2", "testsrc", "mandelbrot", "smptehdbars", "smptebars", "gradients"]


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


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


def photograph(rng, path, size):
    """Most of the photograph, in the shape of `size`."""
    photo = Image.open(path)
    photo.draft("RGB", tuple(side * 5 // 4 for side in size))
    zoom = min(photo.width / size[0], photo.height / size[1]) * rng.uniform(0.7, 0.999)
    left, top = (rng.uniform(0, photo.size[axis] - size[axis] * zoom) for axis in (0, 1))
    return photo.convert("RGB").resize(size, Image.BICUBIC, (left, top, left + size[0] * zoom, top + size[1] * zoom))


def pattern(rng, ffmpeg, name, size):
    colours = "".join(f":c{index}=0x{rng.integers(1 << 24):06x}" for index in range(4))
    options = {
        "mandelbrot": f":maxiter=100:start_scale={rng.uniform(0.3, 3):.2f}",
        "gradients": f":seed={rng.integers(1 << 30)}:nb_colors=4{colours}",
    }
    graph = f"{name}=size={size[0]}x{size[1]}{options.get(name, '')}"
    pixels = ffmpeg.run("-f", "lavfi", "-i", graph, "-frames:v", "1", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").stdout
    return Image.frombytes("RGB", size, pixels)


def scene(rng, ffmpeg, kind, size):
    """`kind` is one of DRAWN or PATTERNS, or the path of a photograph."""
    if kind in PATTERNS:
        return pattern(rng, ffmpeg, kind, size)
    if kind not in DRAWN:
        return photograph(rng, kind, size)
    if kind == "cartoon":
        picture = shapes(rng, Image.new("RGB", size, tuple(rng.integers(60, 240, 3))), 30, 1)
        return picture.filter(ImageFilter.GaussianBlur(0.7))
    level, contrast, colourful = {
        "landscape": (0.5, 0.18, 1),
        "night": (0.14, 0.09, 0.6),
        "pale": (0.62, 0.12, 0.25),
        "grey": (0.45, 0.2, 0),
    }[kind]
    tints = np.stack([clouds(rng, size, 0.45) for _ in range(3)], -1) * 0.6 * contrast * colourful
    ground = Image.fromarray((np.clip(level + tints, 0, 1) * 255).astype(np.uint8))
    things = np.asarray(Image.blend(ground, shapes(rng, ground.copy(), 10, colourful), 3 * contrast), np.float32) / 255
    things += contrast * clouds(rng, size, rng.uniform(0.5, 0.75))[..., None]
    return Image.fromarray((np.clip(things, 0, 1) * 255 + 0.5).astype(np.uint8))
