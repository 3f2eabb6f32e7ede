"""FFmpeg's ways to turn a frame into a picture. Each is told every tag, since FFmpeg's defaults vary by release."""

from functools import cache

import numpy as np
import standard
from ffmpeg import LOCATIONS, MATRICES, PRIMARIES, RANGES, TRANSFERS, tag_filter
from PIL import Image

ACCURATE = "accurate_rnd+full_chroma_int"
SDR = ["scale", "scale", "scale accurate", "scale linear", "zscale", "colorspace"]
# These keep to the frame's siting, with linear chroma.
EXACT = ["scale linear", "zscale"]
PQ = ["tonemap hable", "tonemap hable", "tonemap mobius", "tonemap reinhard", "tonemap clip", "scale perceptual"]
HLG = [*PQ, "colorspace primaries", "colorspace primaries", "colorspace primaries"]


def has(ffmpeg, drawer):
    if drawer == "scale perceptual":
        return "out_transfer" in ffmpeg.scale_options
    return "zscale" in ffmpeg.parts or drawer.split()[0] not in ("zscale", "tonemap")


def scale(model, range_, options):
    return f"scale=in_color_matrix={model}:in_range={RANGES[range_]}:out_range=pc:{options}"


def graph(ffmpeg, drawer, frame, size, variant):
    """`variant` is a number that chooses among the settings that people use."""
    name, _, mode = drawer.partition(" ")
    sized = f"w={size[0]}:h={size[1]}"
    zscale = f"{tag_filter(frame)},zscale=chromalin={LOCATIONS[frame.siting]}"
    if name == "zscale":
        return f"{zscale}:{sized}:filter=bilinear:range=full,format=gbrp"
    if name == "tonemap":
        white, desaturation = [100, 100, 203][variant % 3], [0, 0, 0, 2][variant % 4]
        return (
            f"{zscale}:{sized}:transfer=linear:npl={white},format=gbrpf32le,zscale=primaries=bt709,"
            f"tonemap={mode}:desat={desaturation}:peak={1000 / white},"
            f"zscale=transfer={'bt709' if variant % 5 else 'iec61966-2-1'},format=gbrp"
        )
    if name == "colorspace":
        # HLG is made to look right on an SDR display of BT.2020, so it may be taken for that.
        primaries = PRIMARIES[frame.primaries] if mode else "bt709"
        return (
            f"colorspace=ispace={MATRICES[frame.model]}:irange={RANGES[frame.range]}:iprimaries={primaries}:itrc=bt709"
            f":all=bt709:range=tv:format=yuv444p12,{scale('bt709', 'narrow', f'{sized}:flags=bicubic+{ACCURATE}')}"
        )
    if mode == "perceptual":
        tags = f"in_transfer={TRANSFERS[frame.transfer]}:in_primaries={PRIMARIES[frame.primaries]}"
        return scale(
            frame.model, frame.range, f"{sized}:{tags}:out_transfer=bt709:out_primaries=bt709:intent=perceptual"
        )
    flags = {"": None, "accurate": "bicubic", "linear": "bilinear", "nearest": "neighbor"}[mode]
    siting = ("midpoint", "midpoint") if mode == "nearest" else frame.siting
    options = f":flags={flags}+{ACCURATE}:{ffmpeg.siting('in', siting)}" if flags else ""
    return scale(frame.model, frame.range, sized + options)


def convert(ffmpeg, drawer, frame, size, variant):
    pixels = ffmpeg.of_frame(frame, f"{graph(ffmpeg, drawer, frame, size, variant)},format=rgb24")
    return Image.frombytes("RGB", size, pixels)


@cache
def keeps_siting(ffmpeg, drawer):
    """Tried on noise, since a smooth scene hides it. In FFmpeg 5.1, bilinear chroma lies half a texel low."""
    planes = [np.random.default_rng(0).integers(100, 156, (side, side)).astype(np.uint8) for side in (64, 32, 32)]
    frame = standard.Frame(planes, 8, "bt709", "narrow", ("cosited", "midpoint"), "sdr", "bt709")
    try:
        standard.check_pixels(convert(ffmpeg, drawer, frame, frame.size, 0), frame, drawer == "scale nearest")
    except standard.NotStandard:
        return False
    return True


def unconverted(ffmpeg, frame):
    """The planes, read again as green, blue and red."""
    full = ffmpeg.of_frame(frame, f"scale=flags=bilinear+{ACCURATE},format=yuv444p")
    return Image.frombytes("RGB", frame.size, ffmpeg.through(full, "gbrp", frame.size, "format=rgb24"))
