"""The faults that are drawn: what each does to a frame or to its picture, and what a right diagnosis calls it."""

from dataclasses import dataclass, field, replace

import numpy as np
from ffmpeg import LOCATIONS, packed, planar, unpacked
from filters import ACCURATE
from scenes import pick

# With how often each is drawn. The empty one is a right picture.
WEIGHTS = {
    "": 30,
    "wrong-matrix": 7,
    "wrong-range": 6,
    "luma-only": 2,
    "chroma-swapped": 2,
    "chroma-zero": 1.5,
    "no-conversion": 1.5,
    "bit-shift": 2,
    "channel-order": 1.5,
    "plane-pitch": 3,
    "flipped": 1.5,
    "srgb-twice": 2,
    "srgb-missing": 2,
    "black": 0.5,
    "wrong-siting": 1.5,
    "wrong-chroma-filter": 1,
    "padding-read": 5,
    "chroma-displaced": 4,
    "plane-offset": 3,
    "plane-layout": 2.5,
    "empty-frame": 1,
    "srgb-planes": 2,
    "blended": 2.5,
    "not-tone-mapped": 2.5,
    "wrong-primaries": 2.5,
    "wrong-matrix+wrong-range": 2,
    "chroma-swapped+wrong-matrix": 0.5,
    "chroma-swapped+wrong-range": 0.5,
    "wrong-range+srgb-twice": 0.5,
    "wrong-matrix+srgb-missing": 0.5,
    "luma-only+flipped": 0.5,
    "wrong-matrix+flipped": 0.5,
    "wrong-matrix+padding-read": 0.5,
    "unexplained": 5,
}
TO_SRGB = "if(lte(X,0.0031308),12.92*X,1.055*pow(X,1/2.4)-0.055)".replace("X", "(val/255)")
TO_LINEAR = "if(lte(X,0.04045),X/12.92,pow((X+0.055)/1.055,2.4))".replace("X", "(val/255)")


@dataclass
class Fault:
    name: str
    about: str = ""
    # What the diagnosis must have in its `particulars`.
    words: str = ""
    # Other names that count for this one, and names that are true of the picture but do not count.
    synonyms: list = field(default_factory=list)
    implied: list = field(default_factory=list)
    # How its visibility is measured: a key of `visibility.MEASURES`.
    measure: str = "area"
    # What it does, in the order in which it happens. `memory` is a function of FFmpeg and a frame.
    memory: object = None
    plane_filters: str = ""
    tags: dict = field(default_factory=dict)
    drawer: str = ""
    picture_filters: str = ""
    # The columns and rows that are shown beyond the frame.
    beyond: tuple = (0, 0)
    # The video's opacity, and the colour behind it, or None for the desktop.
    blend: tuple = None


def lut(kind, expression):
    return f"lut{kind}=" + ":".join(f"{channel}='{expression}'" for channel in kind)


def reordered(order):
    return "colorchannelmixer=" + ":".join(
        f"{to}{source}={int(source == wanted)}" for to, wanted in zip("rgb", order) for source in "rgb"
    )


def laid_out(frame, layout, size=None, mode="constant"):
    """The frame's memory as I420 or NV12, with padding up to `size`."""
    columns, rows = (padded - side for padded, side in zip(size or frame.size, frame.size))
    luma, cb, cr = (
        np.pad(plane, ((0, rows // step), (0, columns // step)), mode) for plane, step in zip(frame.planes, (1, 2, 2))
    )
    return packed([luma, cb, cr] if layout == "I420" else [luma, np.dstack([cb, cr])], frame.bits)


def read_as(ffmpeg, frame, memory, layout, size=None):
    """Has FFmpeg read the memory, followed by zeros, in a layout and a size that may not be its own."""
    size, is_deep = size or frame.size, frame.bits > 8
    length = size[0] * size[1] * 3 // 2 * (1 + is_deep)
    memory, is_interleaved = memory[:length].ljust(length, b"\0"), layout.startswith("NV")
    pixel_format = planar(frame.bits) if not is_interleaved else "p010le" if is_deep else "nv12"
    memory = (np.frombuffer(memory, "<u2") << 6).tobytes() if pixel_format == "p010le" else memory
    filters = f"format={planar(frame.bits)},crop={frame.size[0]}:{frame.size[1]}:0:0"
    filters += ",swapuv" * (layout in ("NV21", "YV12"))
    return replace(frame, planes=unpacked(ffmpeg.through(memory, pixel_format, size, filters), frame.size, frame.bits))


def aligned(rng, side, steps):
    return pick(rng, [padded for step in steps if (padded := -(-side // step) * step) != side] or [side + 16])


def with_pitch(plane, written, read):
    """Lays the rows out `written` texels apart in zeroed memory, and reads them `read` apart."""
    height, width = plane.shape
    memory = np.zeros(height * max(written, read), plane.dtype)
    memory[: height * written].reshape(height, written)[:, :width] = plane
    return memory[: height * read].reshape(height, read)[:, :width]


def plane_pitch(rng, frame, way):
    (width, height), texel_bytes = frame.size, (frame.bits + 7) // 8
    padded = aligned(rng, width, (32, 64, 128, 256))
    written, read = (padded, width) if rng.random() < 0.7 else (width, padded)
    what = pick(rng, ["each plane", "each plane", "each plane", "chroma alone", "one buffer"])

    def memory(ffmpeg, frame):
        if what == "one buffer":
            return read_as(ffmpeg, frame, laid_out(frame, "NV12", (written, height)), "NV12", (read, height))
        luma = frame.planes[0] if what == "chroma alone" else with_pitch(frame.planes[0], written, read)
        return replace(frame, planes=[luma, *(with_pitch(it, written // 2, read // 2) for it in frame.planes[1:])])

    # Chroma's bytes depend on the number of planes, which no picture shows. A scrambled chart cannot say its depth.
    has_words = what != "chroma alone" and (way == "frame" or frame.bits == 8)
    words = f"rows {written * texel_bytes} bytes apart were read {read * texel_bytes} apart" * has_words
    implied = ["padding-read"] + ["plane-offset"] * (what == "one buffer")
    return {"about": f"{what}, {written} read as {read}", "words": words, "implied": implied, "memory": memory}


def plane_offset(rng, frame, _way):
    (width, height), layout = frame.size, pick(rng, ["NV12", "NV12", "I420"])
    padded, mode = aligned(rng, height, (16, 16, 32, 64)), pick(rng, ["constant", "constant", "edge"])
    written, read = (padded, height) if rng.random() < 0.7 else (height, padded)
    return {
        "about": f"{layout} of {written} rows read as {read}, {mode} padding",
        # I420's two chroma planes move by different amounts, though both only vertically.
        "synonyms": ["chroma-displaced"],
        "implied": ["padding-read"],
        "measure": "detail",
        "memory": lambda ffmpeg, it: read_as(
            ffmpeg, it, laid_out(it, layout, (width, written), mode), layout, (width, read)
        ),
    }


def plane_layout(rng, _frame, _way):
    written, read = pick(rng, [("I420", "NV12"), ("NV12", "I420")] * 2 + [("I420", "NV21"), ("NV12", "YV12")])
    return {
        "about": f"{written} read as {read}",
        "implied": ["chroma-swapped"] * (read in ("NV21", "YV12")),
        "memory": lambda ffmpeg, frame: read_as(ffmpeg, frame, laid_out(frame, written), read),
    }


def padding_read(rng, _frame, _way):
    edges = pick(rng, ["bottom"] * 5 + ["right"] * 3 + ["bottom right", "top", "left"])
    count = pick(rng, [1, 1, 2, 2, 4, 8, 8, 8, 16, 24, 48])
    if edges not in ("top", "left") and rng.random() < 0.5:
        beyond = (count * ("right" in edges), count * ("bottom" in edges))
        return {"about": f"{count} beyond the {edges}", "measure": "line", "beyond": beyond}
    is_chroma_alone = rng.random() < 0.4

    def memory(_ffmpeg, frame):
        planes = [plane.copy() for plane in frame.planes]
        for plane, lines in list(zip(planes, (count, (count + 1) // 2, (count + 1) // 2)))[is_chroma_alone:]:
            for edge in edges.split():
                {"top": plane, "bottom": plane[::-1], "left": plane.T, "right": plane.T[::-1]}[edge][:lines] = 0
        return replace(frame, planes=planes)

    about = f"{count} inside the {edges}" + ", chroma alone" * is_chroma_alone
    return {"about": about, "measure": "line", "memory": memory}


def chroma_displaced(rng, frame, _way):
    amounts = [2, 2, 3, 4, 4, 5, 6, 8, 8, 12, 16, 32]
    x, y = (int(pick(rng, amounts) * pick(rng, [-1, 1]) * axis) for axis in pick(rng, [(1, 0), (1, 0), (0, 1), (1, 1)]))
    # An odd number of luma texels is no whole number of chroma's.
    step = 1 if x % 2 or y % 2 else 2
    full = f"scale=flags=bilinear+{ACCURATE},format={planar(frame.bits, False)}," * (step == 1)
    return {
        "about": f"by {x},{y}",
        "synonyms": ["plane-offset"] * (x == 0),
        "measure": "detail",
        "plane_filters": f"{full}chromashift=cbh={x // step}:crh={x // step}:cbv={y // step}:crv={y // step}",
    }


def wrong_siting(rng, frame, _way):
    siting = pick(rng, [other for other in LOCATIONS if other != frame.siting])
    return {
        "about": ",".join(siting),
        "synonyms": ["chroma-displaced"],
        "measure": "detail",
        "tags": {"siting": siting},
    }


def wrong_matrix(rng, frame, way):
    model = pick(rng, [other for other in ["bt601", "bt601", "bt709", "bt709", "bt2020"] if other != frame.model])
    return {"about": model, "words": f"BT.{model[2:]} was used" * (way != "good"), "tags": {"model": model}}


def wrong_range(rng, frame, way):
    if frame.range == "narrow" and rng.random() < 0.35:
        return {
            "about": "expanded twice",
            "plane_filters": f"scale=in_range=tv:out_range=pc,format={planar(frame.bits)}",
        }
    other = "full" if frame.range == "narrow" else "narrow"
    return {"about": other, "words": f"{other} range was used" * (way != "good"), "tags": {"range": other}}


def bit_shift(rng, frame, _way):
    shift = pick(rng, [-6, -2, -2, -1, 1, 2] if frame.bits > 8 else [-2, -1, 1, 2])
    words = f"{'down' if shift < 0 else 'up'} by {abs(shift)}"
    expression = f"mod(floor(val*{2.0**shift}),{1 << frame.bits})"
    return {"about": words, "words": words, "plane_filters": lut("yuv", expression)}


def luma_only(rng, frame, _way):
    if rng.random() < 0.4:
        neutral = 1 << (frame.bits - 1)
        return {"about": "grey", "words": "grey", "plane_filters": f"lutyuv=y=val:u={neutral}:v={neutral}"}
    filters = f"{reordered('ggg')},lutrgb=g=0:b=0"
    return {"about": "red", "words": "red", "drawer": "none", "picture_filters": filters}


def no_conversion(rng, _frame, _way):
    words, order = pick(rng, [("(Cr, Y, Cb)", "rgb"), ("(Y, Cb, Cr)", "gbr")])
    return {"about": words, "words": words, "drawer": "none", "picture_filters": reordered(order)}


def channel_order(rng, _frame, _way):
    order = pick(rng, ["bgr", "bgr", "gbr", "brg"])
    return {"about": order, "words": order, "picture_filters": reordered(order)}


def flipped(rng, _frame, _way):
    return dict.fromkeys(["about", "picture_filters"], pick(rng, ["vflip", "hflip"]))


def srgb_planes(rng, _frame, _way):
    about, curve = pick(rng, [("encoded", TO_SRGB), ("decoded", TO_LINEAR)])
    return {"about": about, "plane_filters": lut("yuv", f"255*{curve}+0.5")}


def blended(rng, _frame, _way):
    blend = round(rng.uniform(0.5, 0.85), 2), pick(rng, [None] * 4 + ["black", "white", "red", "cornflowerblue"])
    return {"about": f"{blend[0]} over {blend[1] or 'the desktop'}", "blend": blend}


def wrong_primaries(rng, frame, _way):
    if frame.transfer == "hlg" and rng.random() < 0.6:
        return {"about": "HLG shown as it is", "tags": {"primaries": "bt709", "transfer": "sdr"}}
    return {"about": "tones mapped", "tags": {"primaries": "bt709"}}


def unexplained(rng, _frame, _way):
    """Wrong pictures that chromacheck has no model of."""
    hue = f"hue=h={pick(rng, [-1, 1]) * rng.integers(25, 130)}"
    crop, place = pick(rng, [("iw/2:ih", "W/2:0"), ("iw:ih/4", "0:H*3/4"), ("iw/2:ih/2", "0:0"), ("iw:ih/5", "0:H/3")])
    corner = place.replace("W", "iw").replace("H", "ih")
    part = f"split[all][part];[part]crop={crop}:{corner},hue=h=110[part];[all][part]overlay={place}:format=rgb"
    tint = pick(rng, ["gg=0.85:bb=0.6", "rr=0.75:gg=0.9", "gg=0.75"])
    kind, filters = pick(
        rng,
        [
            ("picture_filters", "negate"),
            ("picture_filters", f"colorchannelmixer={tint}"),
            ("picture_filters", lut("rgb", "clip(1.5*val-51,0,255)")),
            ("plane_filters", hue),
            ("plane_filters", f"hue=s={pick(rng, [0.45, 1.7])}"),
            ("picture_filters", part),
            ("picture_filters", part),
        ],
    )
    return {"about": f"hue=h=110 in {crop} at {place}" if filters == part else filters, kind: filters}


VARIED = {
    maker.__name__.replace("_", "-"): maker
    for maker in [
        *(plane_pitch, plane_offset, plane_layout, padding_read, chroma_displaced, wrong_siting, wrong_matrix),
        *(wrong_range, bit_shift, luma_only, no_conversion, channel_order, flipped, srgb_planes, blended),
        *(wrong_primaries, unexplained),
    ]
}
FIXED = {
    "chroma-swapped": {"plane_filters": "swapuv"},
    "chroma-zero": {"plane_filters": "lutyuv=y=val:u=0:v=0"},
    "empty-frame": {"plane_filters": lut("yuv", "0")},
    "wrong-chroma-filter": {"drawer": "scale nearest", "measure": "detail"},
    "srgb-twice": {"picture_filters": lut("rgb", f"255*{TO_SRGB}+0.5")},
    "srgb-missing": {"picture_filters": lut("rgb", f"255*{TO_LINEAR}+0.5")},
    "black": {"picture_filters": lut("rgb", "0")},
    "not-tone-mapped": {"tags": {"transfer": "sdr", "primaries": "bt709"}, "implied": ["wrong-primaries"]},
}


def make(rng, name, frame, way):
    return Fault(name, **(FIXED[name] if name in FIXED else VARIED[name](rng, frame, way)))


def spoil(ffmpeg, frame, faults):
    """The codes that a player with these faults reads, and what it takes them to mean."""
    for fault in faults:
        frame = fault.memory(ffmpeg, frame) if fault.memory else frame
        frame = ffmpeg.filter_frame(frame, fault.plane_filters) if fault.plane_filters else frame
        if any(fault.beyond):
            size = [side + more + more % 2 for side, more in zip(frame.size, fault.beyond)]
            frame = replace(frame, planes=unpacked(laid_out(frame, "I420", size), size, frame.bits))
        frame = replace(frame, **fault.tags)
    return frame
