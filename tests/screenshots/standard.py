"""The arithmetic of BT.601, BT.709, BT.2020 and BT.2100. It draws no screenshot: it checks the programs that do."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

WEIGHTS = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}
# Where a chroma sample lies, in luma texels from the first that it covers.
SITINGS = {"cosited": 0.0, "midpoint": 0.5}
# In linear light, from BT.2087.
TO_BT2020 = np.float32([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]])
TO_BT709 = np.linalg.inv(TO_BT2020)
PQ_M1, PQ_M2, PQ_C1, PQ_C2, PQ_C3 = 2610 / 16384, 2523 / 32, 3424 / 4096, 2413 / 128, 2392 / 128
HLG_A, HLG_B, HLG_C = 0.17883277, 0.28466892, 0.55991073
REFERENCE_WHITE_NITS = 203
# The scene light of HLG's reference white, whose signal is 75%.
HLG_WHITE = 0.265
# The checks compare the means of cells, in which a scaler and a chroma filter make little difference.
CELLS = (32, 18)
# Of 255 levels. FFmpeg's default conversion truncates, and is up to 3 too dark.
MAX_CELL_ERROR = 4
MIN_CELLS_RIGHT = 0.85
# Of 255 levels, how far from clipping a colour that BT.709 lacks may be shown.
MAX_GAMUT_MAPPING = 64
# Of 255 levels, for a drawer that is said to have a siting and a chroma filter.
MAX_PIXEL_ERROR = 2.5
MAX_HUE_DEGREES = 12
MAX_GREY_TINT = 8
MIN_RANK_CORRELATION = 0.9


class NotStandard(Exception):
    """A program did not draw what it was asked to."""


@dataclass(frozen=True)
class Frame:
    """Three planes of codes, 4:2:0 or 4:4:4, and what a player takes them to mean."""

    planes: list
    bits: int
    model: str
    range: str
    siting: tuple
    transfer: str
    primaries: str

    @property
    def size(self):
        return self.planes[0].shape[::-1]

    @property
    def is_subsampled(self):
        return self.planes[0].shape != self.planes[1].shape


def to_linear(signal):
    return np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def hdr_signal(light, transfer):
    """`light` is 1 at reference white."""
    if transfer == "pq":
        power = (light * REFERENCE_WHITE_NITS / 10000) ** PQ_M1
        return ((PQ_C1 + PQ_C2 * power) / (1 + PQ_C3 * power)) ** PQ_M2
    scene = np.minimum(light * HLG_WHITE, 1)
    return np.where(scene <= 1 / 12, np.sqrt(3 * scene), HLG_A * np.log(np.maximum(12 * scene - HLG_B, 1e-6)) + HLG_C)


def hdr_light(signal, transfer):
    if transfer == "pq":
        power = signal ** (1 / PQ_M2)
        return (np.maximum(power - PQ_C1, 0) / (PQ_C2 - PQ_C3 * power)) ** (1 / PQ_M1) * 10000 / REFERENCE_WHITE_NITS
    return np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - HLG_C) / HLG_A) + HLG_B) / 12) / HLG_WHITE


def to_rgb(frame, luma, cb, cr):
    """From 0 to 1."""
    unit, top = 1 << (frame.bits - 8), (1 << frame.bits) - 1
    black, span, swing = (16 * unit, 219 * unit, 224 * unit) if frame.range == "narrow" else (0, top, top)
    (red, blue), luma = WEIGHTS[frame.model], (luma - black) / span
    r, b = (luma + (plane - 128 * unit) * ((2 - 2 * weight) / swing) for plane, weight in ((cr, red), (cb, blue)))
    return np.clip(np.stack([r, (luma - red * r - blue * b) / (1 - red - blue), b], -1), 0, 1)


def rgb_at(frame, size, scaler):
    """The frame with each plane scaled to `size`, whatever the siting."""
    planes = (Image.fromarray(plane.astype(np.float32)).resize(size, scaler) for plane in frame.planes)
    return to_rgb(frame, *map(np.asarray, planes))


def doubled(plane, offset, is_nearest):
    """Twice the rows."""
    if is_nearest:
        return plane.repeat(2, 0)
    places = np.clip((np.arange(2 * len(plane), dtype=np.float32) - offset) / 2, 0, len(plane) - 1)
    above = places.astype(int)
    share = (places - np.floor(places))[:, None]
    return plane[above] * (1 - share) + plane[np.minimum(above + 1, len(plane) - 1)] * share


def cells(picture):
    """The means of an image, or of RGB from 0 to 1, in levels of 255."""
    if not isinstance(picture, Image.Image):
        picture = Image.fromarray((picture * 255 + 0.5).astype(np.uint8))
    return np.asarray(picture.resize(CELLS, Image.BILINEAR), np.float32).reshape(-1, 3)


def in_bt709(light):
    return np.maximum(light @ TO_BT709.T, 0)


def check_pixels(picture, frame, is_nearest):
    """Holds a picture to the frame's siting and to a chroma filter."""
    luma, *chroma = (plane.astype(np.float32) for plane in frame.planes)
    if frame.is_subsampled:
        x, y = (SITINGS[siting] for siting in frame.siting)
        chroma = [doubled(doubled(plane.T, x, is_nearest).T, y, is_nearest) for plane in chroma]
    errors = np.abs(to_rgb(frame, luma, *chroma) * 255 - np.asarray(picture))
    if (share := (errors > MAX_PIXEL_ERROR).mean()) > 0.001:
        raise NotStandard(f"{share:.1%} of the values are not those of the siting and the chroma filter")


def right_cells(frame, size, is_player):
    """Yields the cells of each right way to show an SDR frame, and how far from them a picture may be."""
    # Where detail is clipped, the scaler changes even a cell's mean.
    for scaler in (Image.BILINEAR, Image.NEAREST, Image.BICUBIC):
        yield cells(rgb_at(frame, size, scaler)), MAX_CELL_ERROR
    if not is_player:
        return
    # A player may scale in linear light, and convert the primaries. Colours that BT.709 lacks are its own to map.
    light = rgb_at(frame, frame.size, Image.BILINEAR) ** 2.4
    light = np.dstack([Image.fromarray(light[..., index]).resize(size, Image.BILINEAR) for index in range(3)])
    for linear in (light, rgb_at(frame, size, Image.BILINEAR) ** 2.4):
        converted = linear @ TO_BT709.T if frame.primaries == "bt2020" else linear
        outside = cells(np.float32((converted < 0) | (converted > 1))).max(-1) / 255
        yield cells(np.clip(converted, 0, 1) ** (1 / 2.4)), MAX_CELL_ERROR + outside * MAX_GAMUT_MAPPING


def check_colours(picture, frame, is_player=False):
    """Holds a picture to the frame's tags: a player's only between its controls and above its subtitles."""
    judged = slice(4 * CELLS[0], 12 * CELLS[0]) if is_player else slice(None)
    seen = cells(picture)
    if frame.transfer != "sdr":
        light = hdr_light(rgb_at(frame, (320, 180), Image.BILINEAR), frame.transfer)
        light = in_bt709(light) if frame.primaries == "bt2020" else light
        check_tone_mapping(seen[judged], cells((light / (1 + light.max(-1, keepdims=True))) ** (1 / 2.4))[judged])
    elif not any(
        (np.abs(right - seen).max(-1) <= allowed)[judged].mean() >= MIN_CELLS_RIGHT
        for right, allowed in right_cells(frame, picture.size, is_player)
    ):
        raise NotStandard("its colours are not the standard's")


def check_tone_mapping(seen, right):
    """Any mapping is right that keeps brightness in order, greys neutral and hues near their place."""
    ranks = [np.argsort(np.argsort(rgb @ [0.2126, 0.7152, 0.0722] + rgb.max(-1))) for rgb in (right, seen)]
    if (correlation := np.corrcoef(ranks)[0, 1]) < MIN_RANK_CORRELATION:
        raise NotStandard(f"its brightness is out of order, with a correlation of {correlation:.2f}")
    right_hue, seen_hue = (rgb @ np.exp(2j * np.pi * np.arange(3) / 3) for rgb in (right, seen))
    is_grey, is_coloured = np.abs(right_hue) < 2, (np.abs(right_hue) > 12) & (np.abs(seen_hue) > 6)
    if is_grey.sum() > 20 and (tint := np.median(np.abs(seen_hue[is_grey]))) > MAX_GREY_TINT:
        raise NotStandard(f"its greys are tinted by {tint:.0f} levels")
    turns = np.abs(np.angle(seen_hue[is_coloured] / right_hue[is_coloured], deg=True))
    if len(turns) > 20 and (turn := np.quantile(turns, 0.75)) > MAX_HUE_DEGREES:
        raise NotStandard(f"its hues are turned by {turn:.0f} degrees")
