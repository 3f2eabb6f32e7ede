"""The video files that are played: really encoded, tagged, and decoded again."""

import re
import subprocess
import threading
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import standard
from ffmpeg import MATRICES, PRIMARIES, RANGES, TRANSFERS, planar, raw_input, tag_filter, tag_options, unpacked
from scenes import pick, scene

FRAMES = 3
# How far the scene moves from one frame to the next.
PAN = 16
MASTERING = "master-display=G(13250,34500)B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50):max-cll=1000,400"
# With the depths, containers and options of each.
ENCODERS = {
    "libx264": ((8, 10), ["mp4", "mp4", "mkv"], "-preset superfast -crf 22"),
    "libx265": ((10,), ["mp4", "mkv"], "-preset ultrafast -crf 24 -x265-params log-level=error:pools=none"),
    "libopenh264": ((8,), ["mp4", "mp4", "mkv"], "-b:v 2M"),
    "libvpx-vp9": ((8, 10), ["webm", "webm", "mkv"], "-deadline realtime -cpu-used 8 -crf 24 -b:v 0"),
}
# Y4M is not compressed, so only small frames are kept in it.
MAX_Y4M_PIXELS = 854 * 480


class Unavailable(Exception):
    """The seed needs something that this chromacheck cannot write."""


@dataclass
class Source:
    path: Path
    index: int
    frame: standard.Frame


def decode(ffmpeg, path, index, size, tags):
    """The file's own codes: no pixel format is asked for, since FFmpeg might change the range with it."""
    filters = f"select=eq(n\\,{index}),showinfo"
    ran = ffmpeg.run("-threads", 1, "-i", path, "-vf", filters, "-frames:v", 1, "-f", "rawvideo", "-", log="info")
    found = dict(re.findall(r"color_(range|space|primaries|trc):([\w-]+)", ran.stderr.decode()))
    wanted = {"range": RANGES[tags.range], "space": MATRICES[tags.model], "trc": TRANSFERS[tags.transfer]}
    for key in ["range"] if path.suffix == ".y4m" else ["range", "space"] + ["trc"] * (tags.transfer != "sdr"):
        # BT.601's matrix has two names.
        if found[key].replace("bt470bg", "smpte170m") != wanted[key]:
            raise standard.NotStandard(f"{path.name} is tagged {found}")
    primaries = "bt2020" if found["primaries"] == PRIMARIES["bt2020"] else "bt709"
    return Source(path, index, replace(tags, planes=unpacked(ran.stdout, size, tags.bits), primaries=primaries))


def graded(rng, picture, transfer):
    """The picture as 16-bit HDR in BT.2020, with its highlights raised to as much as 1,000 nits."""
    light = ((np.arange(256, dtype=np.float32) / 255) ** 2.4)[np.asarray(picture)]
    brightest = np.maximum(np.maximum(light[..., 0], light[..., 1]), light[..., 2])
    light *= (1 + np.float32(rng.uniform(0.5, 3.9)) * brightest * brightest)[..., None]
    # The table is indexed by the root of the light, so that it is fine in the dark.
    steps = 16384
    table = (standard.hdr_signal((np.arange(3 * steps) / steps) ** 2, transfer) * 65535 + 0.5).astype("<u2")
    return table[(np.sqrt(light @ standard.TO_BT2020.T) * steps + 0.5).astype(np.uint16)].tobytes()


def movie(rng, ffmpeg, kind, size, tags, folder):
    """A short pan over a scene."""
    picture = scene(rng, ffmpeg, kind, (size[0] + PAN * (FRAMES - 1), size[1]))
    is_hdr = tags.transfer != "sdr"
    data = graded(rng, picture, tags.transfer) if is_hdr else picture.tobytes()
    index, is_y4m = int(rng.integers(FRAMES)), rng.random() < 0.25
    encoder = pick(
        rng, [name for name, (depths, *_) in ENCODERS.items() if name in ffmpeg.parts and tags.bits in depths]
    )
    _, containers, options = ENCODERS[encoder]
    path, frames = folder / f"movie.{pick(rng, containers)}", FRAMES
    options = f"-c:v {encoder} {options}" + f":{MASTERING}" * (encoder == "libx265" and tags.transfer == "pq")
    if is_y4m and not is_hdr and size[0] * size[1] <= MAX_Y4M_PIXELS:
        path, frames, index, options = folder / "movie.y4m", 1, 0, "-strict -1"
    filters = (
        f"scale=out_color_matrix={tags.model}:out_range={RANGES[tags.range]}:{ffmpeg.siting('out', tags.siting)},"
        f"format={planar(tags.bits)},{tag_filter(tags)},loop={frames - 1}:1,setpts=N,crop={size[0]}:{size[1]}:n*{PAN}:0"
    )
    source = ["-framerate", 1, *raw_input("rgb48le" if is_hdr else "rgb24", picture.size)]
    ffmpeg.run(*source, "-vf", filters, *tag_options(tags), "-threads", 1, *options.split(), path, data=data)
    return decode(ffmpeg, path, index, size, tags)


class Charts:
    """The clips of `chromacheck clip`, each written once."""

    def __init__(self, binary, folder):
        self.binary, self.folder, self.lock, self.written = binary, folder, threading.Lock(), {}
        self.has_hdr = b"--transfer" in subprocess.check_output([binary, "clip", "--help"])

    def get(self, ffmpeg, size, tags):
        options = ["--model", tags.model, "--range", tags.range, "--format", planar(tags.bits).removesuffix("le")]
        options += ["--size", f"{size[0]}x{size[1]}", "--seconds", "1"]
        if tags.transfer != "sdr":
            if not self.has_hdr:
                raise Unavailable("`clip` has no --transfer")
            options += ["--transfer", tags.transfer]
        with self.lock:
            if (key := tuple(options)) not in self.written:
                path = self.folder / f"chart-{len(self.written)}.mp4"
                subprocess.run(
                    [self.binary, "clip", "--force", "--out", path, *options], check=True, capture_output=True
                )
                self.written[key] = decode(ffmpeg, path, 0, size, tags)
            return self.written[key]
