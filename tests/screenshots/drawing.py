"""Draws the screenshot of one seed, and says what is true of it."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import desktop
import faults
import filters
import numpy as np
import players
import scenes
import sources
import standard
from PIL import Image
from scenes import pick
from visibility import is_visible

SIZES = [(480, 272), (640, 360), (640, 360), (854, 480), (720, 540), (960, 400), (406, 720), (1280, 720), (1920, 1080)]
CHART_SIZE = (1360, 768)
# These are faults only when `diagnose` is told the siting and the chroma filter.
FINE = {"wrong-siting", "wrong-chroma-filter"}
# A right picture in RGB has no codes, no chroma samples and no transfer function to hold these against.
NEED_CODES = FINE | {"plane-pitch", "plane-offset", "plane-layout", "bit-shift", "not-tone-mapped", "wrong-primaries"}
# These leave nothing of the video but its borders.
BLANK = {"black", "empty-frame"}


@dataclass
class Studio:
    """What seeds are drawn with."""

    ffmpegs: list
    charts: sources.Charts
    photos: list
    has_players: bool

    def lacks(self):
        """The drawers that are not here. Their seeds go to another of FFmpeg's filters."""
        absent = [it for it in filters.SDR + filters.HLG if not any(filters.has(one, it) for one in self.ffmpegs)]
        absent += [it for it in players.SDR if self.has_players and not players.has(it)]
        return sorted(set(absent)) + ["photographs"] * (not self.photos)


class Painter:
    """Turns one seed's frames into pictures, each of which is checked against the standard."""

    def __init__(self, rng, ffmpegs, source, is_exact):
        self.source, self.is_exact, self.variant = source, is_exact, int(rng.integers(60))
        self.ffmpegs = ffmpegs
        # The drawers in the order in which they are tried: the seed's own, and those that stand in for it.
        self.sdr = [pick(rng, filters.EXACT if is_exact else filters.SDR), "scale linear", "zscale", "scale"]
        mappers = filters.HLG if source.frame.transfer == "hlg" else filters.PQ
        self.hdr = [pick(rng, mappers), *sorted(set(mappers))]
        self.used, self.rejected = [], []

    def convert(self, frame, size, only):
        drawers = [only] if only else self.sdr if frame.transfer == "sdr" else self.hdr
        for drawer, ffmpeg in [
            (it, one) for it in dict.fromkeys(drawers) for one in self.ffmpegs if filters.has(one, it)
        ]:
            if self.is_exact and not filters.keeps_siting(ffmpeg, drawer):
                continue
            picture = filters.convert(ffmpeg, drawer, frame, size or frame.size, self.variant)
            try:
                if self.is_exact:
                    standard.check_pixels(picture, frame, drawer == "scale nearest")
                else:
                    standard.check_colours(picture, frame)
            except standard.NotStandard as error:
                self.rejected.append(f"{drawer} of {ffmpeg.name}: {error}")
                continue
            self.used.append(f"{drawer} of {ffmpeg.name}")
            return picture
        raise standard.NotStandard("; ".join(self.rejected))

    def paint(self, drawn, size=None):
        """The picture with the faults `drawn`, which FFmpeg scales if it is given a `size`."""
        ffmpeg = self.ffmpegs[0]
        frame = faults.spoil(ffmpeg, self.source.frame, drawn)
        drawer = next((fault.drawer for fault in drawn if fault.drawer), None)
        if drawer == "none":
            picture = filters.unconverted(ffmpeg, frame)
            self.used.append(f"rawvideo of {ffmpeg.name}")
        else:
            picture = self.convert(frame, size, drawer)
        for fault in drawn:
            picture = ffmpeg.filter_picture(picture, fault.picture_filters) if fault.picture_filters else picture
            if any(fault.beyond):
                picture = picture.crop(
                    (0, 0, *(side + more for side, more in zip(self.source.frame.size, fault.beyond)))
                )
        return picture

    def play(self, player, drawn, layout):
        """A real player's picture of the file, or of a spoilt or wrongly tagged copy. None if it cannot show that."""
        frame = faults.spoil(self.ffmpegs[0], self.source.frame, drawn)
        if not (players.has(player) and players.can_show(player, frame)):
            return None
        with tempfile.TemporaryDirectory() as scratch:
            path, index = self.source.path, self.source.index
            # Y4M has no tag for the matrix.
            if drawn or path.suffix == ".y4m":
                frame = frame if frame.transfer != "sdr" else replace(frame, primaries="bt709")
                path, index = players.write_lossless(self.ffmpegs[0], frame, Path(scratch)), 0
            try:
                picture = players.grab(player, path, index, layout.upright_size, layout.overlays, Path(scratch))
                standard.check_colours(picture, frame, is_player=True)
            except standard.NotStandard as error:
                self.rejected.append(f"{player}: {error}")
                return None
        self.used.insert(0, player)
        return picture


def choose_way(rng, names):
    way = pick(rng, ["chart", "chart", "frame", "frame", "frame", "frame", "good"])
    if (way == "good" and names & NEED_CODES) or "black" in names:
        return "frame"
    return "alone" if not names and rng.random() < 0.04 else way


def choose_tags(rng, names, way):
    """A frame with no planes yet."""
    transfer = pick(rng, ["pq", "pq", "hlg"])
    if names & {"not-tone-mapped", "wrong-primaries"} or (
        not names and way in ("chart", "frame") and rng.random() < 0.2
    ):
        transfer = "pq" if "not-tone-mapped" in names else transfer
        return standard.Frame([], 10, "bt2020", "narrow", ("cosited", "midpoint"), transfer, "bt2020")
    model, range_ = pick(rng, ["bt709", "bt709", "bt601", "bt601", "bt2020"]), pick(rng, ["narrow", "narrow", "full"])
    # Only 8-bit formats have an sRGB view.
    bits = 8 if "srgb-planes" in names else pick(rng, [8, 8, 8, 10])
    siting = ("cosited" if way == "chart" else pick(rng, ["cosited", "cosited", "midpoint"]), "midpoint")
    return standard.Frame([], bits, model, range_, siting, "sdr", model)


def choose_source(rng, studio, ffmpeg, names, way, folder):
    """The video, the name of its scene, and the arguments that tell `diagnose` of it."""
    tags = choose_tags(rng, names, way)
    if way == "chart":
        # A wrong pitch scrambles the label, which has the size.
        size = (1920, 1080) if rng.random() < 0.12 and "plane-pitch" not in names else CHART_SIZE
        return studio.charts.get(ffmpeg, size, tags), "chart", []
    size, is_photo, is_searched = pick(rng, SIZES), rng.random() < 0.6, rng.random() < 0.12
    kind = pick(rng, studio.photos if is_photo and studio.photos else scenes.DRAWN + scenes.PATTERNS)
    source = sources.movie(rng, ffmpeg, kind, size, tags, folder)
    arguments = ["--frame", source.path.name] + ["--index", str(source.index)] * (not is_searched)
    arguments += ["--model", tags.model] * (source.path.suffix == ".y4m")
    return source, Path(kind).stem, arguments * (way == "frame")


def choose_layouts(rng, names, way, frame, is_exact):
    """One layout for each copy of the video. Any fault is in the first."""
    is_plain = is_exact or bool(names & BLANK) or way == "alone"
    framing = pick(rng, ["whole"] * 15 + ["zoomed", "cropped", "off screen", "two"])
    if framing == "two" and not is_plain:
        layouts = desktop.lay_out_two(rng, frame.size)
    else:
        is_unscaled = is_exact and (bool(names) or rng.random() < 0.7)
        layouts = [desktop.lay_out(rng, frame.size, "whole" if is_plain else framing, is_unscaled)]
    # A tone mapper is the colour management of HDR.
    return [layout if frame.transfer == "sdr" else replace(layout, management=None) for layout in layouts]


def save_good(rng, picture, layout, behind, folder):
    """The right picture: alone, in another player's screenshot, or in the same player's on a better day."""
    other = replace(desktop.lay_out(rng, picture.size, may_turn=False), management=None, overlays=[])
    other_desktop = desktop.background(rng, other.screen, [])
    choice = pick(rng, ["alone", "other", "same" if layout.turns == 0 else "alone"])
    if choice == "alone":
        picture.save(folder / "good.png", compress_level=1)
        return "good.png"
    layout, behind = (other, other_desktop) if choice == "other" else (layout, behind)
    return desktop.save(behind, [(layout, desktop.shown(picture, layout, behind))], folder / "good").name


def draw(seed, folder, studio):
    """Writes a screenshot and its inputs, and returns the truth about it."""
    # Each choice has its own stream, so that a drawer or a photograph that is lacking changes no other.
    rng, of_source, of_faults, of_layout, of_drawer, of_desktop = np.random.default_rng(seed).spawn(6)
    weights = np.array([*faults.WEIGHTS.values()])
    names = [name for name in str(rng.choice(list(faults.WEIGHTS), p=weights / weights.sum())).split("+") if name]
    way, first = choose_way(rng, {*names}), seed % len(studio.ffmpegs)
    ffmpegs = studio.ffmpegs[first:] + studio.ffmpegs[:first]
    source, scene, arguments = choose_source(of_source, studio, ffmpegs[0], {*names}, way, folder)
    frame, is_sdr = source.frame, source.frame.transfer == "sdr"
    is_exact = bool(FINE & {*names}) or (not names and is_sdr and way in ("chart", "frame") and rng.random() < 0.15)
    arguments += ["--siting", ",".join(frame.siting), "--chroma-filter", "linear"] * is_exact
    drawn = [faults.make(of_faults, name, frame, way) for name in names]
    layout, *others = choose_layouts(of_layout, {*names}, way, frame, is_exact)
    behind = desktop.background(of_desktop, layout.screen, [it for it in studio.photos if Path(it).stem != scene])
    painter = Painter(of_drawer, ffmpegs, source, is_exact)
    is_padded = any(any(fault.beyond) for fault in drawn)
    is_scaled_by_drawer = layout.scaler == "drawer" and layout.crop == desktop.WHOLE and not (is_exact or is_padded)

    def show(some):
        # An odd width turns off FFmpeg's default chroma for RGB, and zscale refuses it.
        size = tuple(side + side % 2 for side in layout.upright_size) if is_scaled_by_drawer else None
        picture = painter.paint(some, size)
        for x, y in [fault.beyond for fault in drawn if any(fault.beyond) and fault not in some]:
            # The right picture is given the same size, so that only the padding differs.
            picture = Image.fromarray(np.pad(picture, ((0, y), (0, x), (0, 0)), "edge"))
        return desktop.shown(picture, layout, behind, next((fault.blend for fault in some if fault.blend), None))

    player, is_played = pick(rng, players.SDR if is_sdr else players.HDR), rng.random() < (0.2 if is_sdr else 0.3)
    is_in_file = not any(it.drawer or it.picture_filters or it.blend or it.name == "bit-shift" for it in drawn)
    played = None
    if studio.has_players and is_played and is_in_file and layout.crop == desktop.WHOLE and not (is_exact or is_padded):
        played = painter.play(player, drawn, layout)
    # FFmpeg's pictures also measure the visibility of what a player shows, since they differ in the fault alone.
    video = show(drawn) if drawn or not played else None
    visible = [
        is_visible(fault.measure, video, show([it for it in drawn if it is not fault]), layout.quality)
        for fault in drawn
    ]
    if played:
        # mpv has drawn controls of its own.
        overlays = [it for it in layout.overlays if player == "ffplay" or it not in ("controls", "subtitles", "title")]
        video = desktop.shown(played, replace(layout, overlays=overlays, scaler="nearest"), behind)
    windows = [(layout, video), *((other, desktop.shown(painter.paint([]), other, behind)) for other in others)]
    shot = desktop.save(behind, windows, folder / "shot")
    if way == "good":
        arguments += ["--good", save_good(of_desktop, painter.paint([]), layout, behind, folder)]
    if way in ("good", "alone"):
        source.path.unlink()
    keys = ("name", "about", "words", "synonyms", "implied")
    return {
        "arguments": [shot.name, *arguments],
        "way": way,
        "scene": scene,
        "stream": f"{frame.size[0]}x{frame.size[1]} {frame.model} {frame.range} {frame.bits}-bit {frame.transfer}",
        "faults": [{key: getattr(it, key) for key in keys} | {"is_visible": seen} for it, seen in zip(drawn, visible)],
        "drawer": painter.used[0],
        "rejected": painter.rejected,
        "rects": [it.rect for it in (layout, *others)],
        "framing": "two copies" if others else layout.framing,
        "layout": {
            "crop": [round(share, 3) for share in layout.crop],
            **{key: getattr(layout, key) for key in ("turns", "quality", "overlays")},
            "scaler": "drawer" if played else layout.scaler,
            "is_managed": layout.management is not None,
        },
    }
