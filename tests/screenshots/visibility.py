"""Whether a fault can be seen, from the video as it lies on the screen with the fault and without it."""

import io

import numpy as np
from PIL import Image, ImageChops


def distance(one, other):
    """The largest difference of a channel, for each pixel."""
    red, green, blue = ImageChops.difference(one, other).split()
    return np.asarray(ImageChops.lighter(ImageChops.lighter(red, green), blue))


def area(one, other):
    """A tenth of the video moves by over 8 levels, in the means of 4x4 pixels."""
    return (distance(one.reduce(4), other.reduce(4)) > 8).mean() > 0.1


def detail(one, other):
    """A fiftieth of the pixels move by over 8 levels."""
    return (distance(one, other) > 8).mean() > 0.02


def line(one, other):
    """Half of a row or of a column moves by over 24 levels."""
    is_moved = distance(one, other) > 24
    return max(is_moved.mean(0).max(), is_moved.mean(1).max()) > 0.5


MEASURES = {"area": area, "detail": detail, "line": line}


def compressed(picture, quality):
    picture.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file)


def is_visible(measure, one, other, quality):
    """A fault must show before JPEG, which adds differences of its own, and after it, which hides some."""
    differs = MEASURES[measure]
    return bool(differs(one, other) and (not quality or differs(compressed(one, quality), compressed(other, quality))))
