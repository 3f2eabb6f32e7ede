"""One FFmpeg: what it has, and frames and pictures passed through it."""

import re
import subprocess
from dataclasses import replace

import numpy as np
from PIL import Image

MATRICES = {"bt601": "smpte170m", "bt709": "bt709", "bt2020": "bt2020nc"}
PRIMARIES = {"bt601": "smpte170m", "bt709": "bt709", "bt2020": "bt2020"}
RANGES = {"narrow": "tv", "full": "pc"}
TRANSFERS = {"sdr": "bt709", "pq": "smpte2084", "hlg": "arib-std-b67"}
LOCATIONS = {
    ("cosited", "midpoint"): "left",
    ("midpoint", "midpoint"): "center",
    ("cosited", "cosited"): "topleft",
    ("midpoint", "cosited"): "top",
}


def planar(bits, is_subsampled=True):
    return f"yuv{420 if is_subsampled else 444}p{'10le' if bits > 8 else ''}"


def packed(planes, bits):
    return b"".join(plane.astype("<u2" if bits > 8 else "u1").tobytes() for plane in planes)


def unpacked(data, size, bits):
    codes, area = np.frombuffer(data, "<u2" if bits > 8 else "u1"), size[0] * size[1]
    chroma = size[::-1] if len(codes) == 3 * area else (size[1] // 2, size[0] // 2)
    return [codes[:area].reshape(size[::-1]), *codes[area:].reshape(2, *chroma)]


def tag_filter(frame):
    """FFmpeg 9 converts a frame whose properties are not those that an encoder is given, so both are set."""
    return (
        f"setparams=colorspace={MATRICES[frame.model]}:range={RANGES[frame.range]}"
        f":color_trc={TRANSFERS[frame.transfer]}:color_primaries={PRIMARIES[frame.primaries]}"
    )


def tag_options(frame):
    return [
        *("-colorspace", MATRICES[frame.model], "-color_range", RANGES[frame.range]),
        *("-color_trc", TRANSFERS[frame.transfer], "-color_primaries", PRIMARIES[frame.primaries]),
        *("-chroma_sample_location", LOCATIONS[frame.siting]),
    ]


def raw_input(pixel_format, size):
    return ["-f", "rawvideo", "-pix_fmt", pixel_format, "-s", f"{size[0]}x{size[1]}", "-i", "-"]


class FFmpeg:
    def __init__(self, path):
        self.path = path
        self.name = "FFmpeg " + re.search(r"version n?([\w.]+)", self.run("-version").stdout.decode())[1]
        listed = b"".join(self.run(what).stdout for what in ("-filters", "-encoders")).decode()
        self.parts = {line.split()[1] for line in listed.splitlines() if len(line.split()) > 2}
        self.scale_options = self.run("-h", "filter=scale").stdout.decode()

    def run(self, *arguments, data=b"", log="error"):
        command = [self.path, "-hide_banner", "-y", "-v", log, "-filter_threads", "1", *map(str, arguments)]
        ran = subprocess.run(command, input=data, capture_output=True, check=False)
        if ran.returncode:
            raise RuntimeError(f"{' '.join(command)}\n{ran.stderr.decode()}")
        return ran

    def through(self, data, pixel_format, size, filters):
        return self.run(*raw_input(pixel_format, size), "-vf", filters, "-f", "rawvideo", "-", data=data).stdout

    def of_frame(self, frame, filters):
        data = packed(frame.planes, frame.bits)
        return self.through(data, planar(frame.bits, frame.is_subsampled), frame.size, filters)

    def filter_frame(self, frame, filters):
        """The filters see codes with no tags, so FFmpeg converts nothing by itself."""
        return replace(frame, planes=unpacked(self.of_frame(frame, filters), frame.size, frame.bits))

    def filter_picture(self, picture, filters):
        pixels = self.through(picture.tobytes(), "rgb24", picture.size, f"{filters},format=rgb24")
        return Image.frombytes("RGB", picture.size, pixels)

    def siting(self, side, siting):
        """The options of `scale` that place chroma, on its side `in` or `out`."""
        if "chroma_loc" in self.scale_options:
            return f"{side}_chroma_loc={LOCATIONS[siting]}"
        x, y = (128 * (axis == "midpoint") for axis in siting)
        return f"{side}_h_chr_pos={x}:{side}_v_chr_pos={y}"
