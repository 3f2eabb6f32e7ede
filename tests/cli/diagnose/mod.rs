//! `chromacheck clip` and `chromacheck diagnose`. tests/screenshots has the seeded survey.

mod faint;
mod good;
mod hdr;
mod hdr_files;
mod inputs;
mod pictures;
mod places;
mod players;
mod sources;
mod whole;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Ran, chromacheck, folder, lacks, run, stored_results, write};

/// With no toolchain and no driver to be found, since neither command may need one.
fn command(folder: &Path, words: &str) -> Command {
    let mut command = chromacheck();
    command.current_dir(folder).args(words.split_whitespace());
    command.env("CHROMACHECK_TOOLCHAIN", folder.join("none")).env("VK_DRIVER_FILES", folder.join("none"));
    command
}

#[track_caller]
fn clip(folder: &Path, words: &str) {
    run(&mut command(folder, &format!("clip --seconds 1 --out {words}"))).exits(0);
}

fn diagnose(folder: &Path, words: &str) -> Ran {
    run(&mut command(folder, &format!("diagnose --out out {words}")))
}

fn result(folder: &Path) -> Value {
    stored_results(&folder.join("out"))["results"][0].take()
}

#[track_caller]
fn ffmpeg(folder: &Path, words: &str) {
    run(Command::new("ffmpeg").current_dir(folder).args(["-v", "error", "-y"]).args(words.split_whitespace())).exits(0);
}

/// Has FFmpeg draw the first frame of `input` through `filters`.
#[track_caller]
fn draw(folder: &Path, input: &str, filters: &str, shot: &str) {
    ffmpeg(folder, &format!("-i {input} -vf {filters} -frames:v 1 -update 1 {shot}"));
}

/// A window on a grey desktop.
const DESKTOP: &str = "format=rgb24,scale=500:282,pad=540:360:20:40,pad=1000:600:300:90:0x607080";
/// Four frames, each with other colours. FFmpeg 5.1 does not tag what it converts, so the matrix is named twice.
const MOVIE: &str = "-f lavfi -i mandelbrot=size=320x180:rate=1:end_pts=4:inner=convergence,hue=h=50*n,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 -frames:v 4";
/// One frame, with hills of light and of colour that run in every direction.
const SCENE: &str = "-f lavfi -i nullsrc=size=320x180,format=yuv420p,geq=lum=105+32*sin(X/13+3*sin(Y/19))+28*cos(Y/9+X*X/4000):cb=128+22*sin(X/40+Y/31):cr=128+22*cos(X/23-Y/47) -frames:v 1";
