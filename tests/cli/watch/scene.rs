//! Builds and runs tests/players/scene.c, whose first lines list its words.

use std::process::Command;

use super::Cinema;
use crate::support::{Ran, lacks, repository, run};

/// The chart, whose label tells the truth, and a frame that has no label.
pub const CHART: &str = "chart.nv12";
pub const FILM: &str = "film.nv12";
const WIDTH: usize = 480;
const HEIGHT: usize = 272;

pub struct Scene(pub Cinema);

impl Scene {
    /// `flags` are glslang's, for scene.frag.
    pub fn new(flags: &str) -> Option<Self> {
        let scene = Self(Cinema::new("../../../players/scene.vert").filter(|_| !lacks(&["cc"]))?);
        let Self(cinema) = &scene;
        std::fs::rename(cinema.path("shader.spv"), cinema.path("scene.vert.spv")).unwrap();
        let mut cc = cinema.here(Command::new("cc"));
        cc.arg(repository("tests/players/scene.c")).args(["-Wall", "-Werror", "-o", "scene", "-I"]);
        cc.arg(cinema.pinned("include")).arg(cinema.pinned("lib/libvulkan.so.1"));
        run(cc.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(cinema.pinned("lib"))).exits(0);
        run(&mut cinema.chromacheck(&format!("clip --out {CHART} --size {WIDTH}x{HEIGHT}"))).exits(0);
        std::fs::write(cinema.path(FILM), film()).unwrap();
        scene.shade("scene", flags);
        Some(scene)
    }

    /// `pass` is `scene` or `later`.
    pub fn shade(&self, pass: &str, flags: &str) {
        self.0.compile(format!("../../../players/scene.frag {flags}").trim_end(), &format!("{pass}.frag.spv"));
    }

    pub fn words(frame: &str, words: &str) -> String {
        format!("./scene {frame} {WIDTH} {HEIGHT} {words}")
    }

    pub fn watching(&self, own: &str, frame: &str, words: &str) -> Command {
        self.0.chromacheck(&format!("watch --out out {own} -- {}", Self::words(frame, words)))
    }

    pub fn watch(&self, own: &str, frame: &str, words: &str) -> Ran {
        run(&mut self.watching(own, frame, words))
    }

    /// The status, the fault and the blame, as far as there are any.
    #[track_caller]
    pub fn verdict(&self) -> String {
        let result = self.0.result("out");
        Vec::from_iter(["status", "fault", "blame"].iter().filter_map(|key| result[key].as_str())).join(" ")
    }
}

/// Blocks of many colours, nearly all of which RGB can show.
fn film() -> Vec<u8> {
    let code = |x: usize, y: usize, salt: usize, least: usize, span: usize| {
        let block = (x / 40 + 13 * (y / 34) + 1) * (2 * salt + 1);
        (least + block * block * 7919 / 11 % span) as u8
    };
    let luma = (0..WIDTH * HEIGHT).map(|at| code(at % WIDTH, at / WIDTH, 0, 60, 130));
    let chroma = (0..WIDTH * HEIGHT / 2).map(|at| code(at % WIDTH, at / WIDTH * 2, 1 + at % 2, 93, 71));
    luma.chain(chroma).collect()
}
