"""Real players, each on an X server of its own."""

import os
import select
import shutil
import subprocess
import time
from contextlib import contextmanager

from ffmpeg import packed, planar, raw_input, tag_filter, tag_options
from PIL import ImageGrab
from standard import NotStandard

SDR = ["mpv gpu", "mpv gpu", "mpv gpu-next", "mpv x11", "ffplay"]
HDR = ["mpv gpu", "mpv gpu", "mpv gpu-next"]
PATIENCE_SECONDS = 120
LOSSLESS = "copy.mkv"


def has(drawer):
    return all(map(shutil.which, ["Xvfb", drawer.split()[0]]))


def can_show(drawer, frame):
    """ffplay leaves the conversion to SDL 2, which has no BT.2020, and full range only with BT.601."""
    is_sdl = frame.model == "bt601" or (frame.model, frame.range) == ("bt709", "narrow")
    return frame.is_subsampled and (drawer != "ffplay" or (is_sdl and frame.bits == 8))


def write_lossless(ffmpeg, frame, folder):
    """A file with the frame's codes and its tags, right or wrong."""
    path = folder / LOSSLESS
    source, data = raw_input(planar(frame.bits), frame.size), packed(frame.planes, frame.bits)
    ffmpeg.run(*source, "-vf", tag_filter(frame), *tag_options(frame), "-c:v", "ffv1", path, data=data)
    return path


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, **options) as process:
        try:
            yield process
        finally:
            # X removes its socket when it is asked to end. A player may wait for ever on a paused frame.
            process.terminate() if command[0] == "Xvfb" else process.kill()


def wait_for(process, words):
    said = b""
    while words not in said:
        is_ready = select.select([process.stdout], [], [], PATIENCE_SECONDS)[0]
        if not (more := is_ready and os.read(process.stdout.fileno(), 4096)):
            raise RuntimeError(f"{process.args} did not start: {said.decode()}")
        said += more
    return said.decode()


def command(drawer, path, index, size, extras, scratch):
    """The player's command, and what it prints once it has a frame."""
    if drawer == "ffplay":
        window = ["-noborder", "-left", "0", "-top", "0", "-x", str(size[0]), "-y", str(size[1])]
        filters = f"select=eq(n\\,{index}),setpts=0,setdar={size[0]}/{size[1]}:max=10000,showinfo"
        return ["ffplay", "-nostats", *window, "-vf", filters, path], b"checksum"
    subtitles = scratch / "words.srt"
    subtitles.write_text(
        "1\n00:00:00,000 --> 00:01:00,000\nSome words stand under the video,\nand nobody reads them.\n"
    )
    options = {
        "controls": ["--osc=yes", "--script-opts=osc-visibility=always"],
        "subtitles": [f"--sub-file={subtitles}"],
        "title": ["--osd-level=3"],
    }
    return [
        *("mpv", "--no-config", "--quiet", "--pause", f"--start={index}", "--hr-seek=yes", "--keep-open", "--osc=no"),
        *(f"--vo={drawer.split()[1]}", "--gpu-context=x11egl", "--gpu-sw=yes", "--term-playing-msg=SHOWN"),
        # An older mpv does not know how a newer FFmpeg names FFV1 in Matroska.
        *["--demuxer=lavf"] * (path.name == LOSSLESS),
        *("--no-border", "--keepaspect=no", f"--geometry={size[0]}x{size[1]}+0+0"),
        *(option for extra in extras for option in options.get(extra, [])),
        path,
    ], b"SHOWN"


def grab(drawer, path, index, size, extras, scratch):
    """The window of a player that stands at a frame. Each second of the file has one frame."""
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-nocursor", "-screen", "0", f"{size[0]}x{size[1]}x24"]
    with running(server, stderr=subprocess.DEVNULL) as xvfb:
        display = ":" + wait_for(xvfb, b"\n").strip()
        player, words = command(drawer, path, index, size, extras, scratch)
        environment = {**os.environ, "DISPLAY": display, "SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy"}
        with running(player, stderr=subprocess.STDOUT, env=environment) as process:
            wait_for(process, words)
            last, deadline = None, time.monotonic() + PATIENCE_SECONDS / 4
            while time.monotonic() < deadline:
                time.sleep(0.3)
                picture = ImageGrab.grab(xdisplay=display)
                # Controls can come first, at the top or the bottom.
                if picture == last and picture.crop((0, size[1] // 4, size[0], size[1] * 2 // 3)).getbbox():
                    return picture
                last = picture
    raise NotStandard("it showed nothing")
