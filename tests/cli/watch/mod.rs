//! `watch`, on the player in tests/programs, on tests/players/scene.c and on SDL.

mod copies;
mod damage;
mod folder;
mod judging;
mod layer;
mod loaders;
mod mistakes;
mod pictures;
mod running;
mod scene;
mod sdl;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::support::{EXECUTABLE, Ran, chromacheck, find, folder, lacks, repository, run, skip, stored_results};

/// A folder with the player's shaders in it, in which results go to `out`.
struct Cinema {
    folder: tempfile::TempDir,
    manifest: PathBuf,
}

fn player() -> PathBuf {
    Path::new(EXECUTABLE).with_file_name("examples").join("player")
}

impl Cinema {
    /// `shader` is a file of the player's and glslang's flags. `None` if the test has to be skipped.
    fn new(shader: &str) -> Option<Self> {
        if lacks(&["glslang", "lavapipe"]) {
            return None;
        } else if !player().exists() {
            skip("the player is missing; `cargo build --examples` builds it");
            return None;
        }
        let cinema = Self { folder: folder(), manifest: find("lavapipe").unwrap() };
        cinema.compile("cover.vert", "vertex.spv");
        cinema.compile(shader, "shader.spv");
        Some(cinema)
    }

    fn compile(&self, shader: &str, to: &str) {
        let mut glslang = Command::new(find("glslang").unwrap());
        glslang.current_dir(repository("tests/programs/player/shaders")).args(["-V", "-o"]).arg(self.path(to));
        run(glslang.args(shader.split(' '))).exits(0);
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.folder.path().join(relative)
    }

    /// Of the toolchain that lavapipe is part of.
    fn pinned(&self, relative: &str) -> PathBuf {
        self.manifest.ancestors().nth(4).unwrap().join(relative)
    }

    fn here(&self, mut command: Command) -> Command {
        command.current_dir(&self.folder).env("VK_DRIVER_FILES", &self.manifest);
        command
    }

    /// The player's command line.
    fn words(&self, options: &str) -> Vec<OsString> {
        let mut loader = OsString::from("loader=");
        loader.push(self.pinned("lib/libvulkan.so.1"));
        let options = ["vertex=vertex.spv", "shader=shader.spv"].into_iter().chain(options.split_whitespace());
        [player().into(), loader].into_iter().chain(options.map(OsString::from)).collect()
    }

    fn player(&self, options: &str) -> Command {
        let mut command = self.here(Command::new(player()));
        command.args(&self.words(options)[1..]);
        command
    }

    fn chromacheck(&self, words: &str) -> Command {
        let mut command = self.here(chromacheck());
        command.args(words.split_whitespace());
        command
    }

    fn watching(&self, own: &str, options: &str) -> Command {
        let mut command = self.chromacheck(&format!("watch --out out {own} --"));
        command.args(self.words(options));
        command
    }

    fn watch(&self, own: &str, options: &str) -> Ran {
        run(&mut self.watching(own, options))
    }

    /// Empties the recording, and gives the variables that switch the layer on.
    fn variables(&self) -> Vec<(String, String)> {
        self.variables_of(&mut self.chromacheck("watch --out out --print-env"))
    }

    fn variables_of(&self, printing: &mut Command) -> Vec<(String, String)> {
        let printed = run(printing).exits(0).stdout;
        let variable = |word: String| word.split_once('=').map(|(name, value)| (name.into(), value.into())).unwrap();
        shell_words::split(&printed).unwrap().into_iter().map(variable).collect()
    }

    /// Puts the validation layers, with their checks of synchronisation, beneath any layer that `command` gets. They
    /// print to standard output.
    fn validate<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("VK_ADD_LAYER_PATH", self.pinned("share/vulkan/explicit_layer.d"));
        command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LAYER_VALIDATE_SYNC", "1");
        command.env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1");
        command.env("LD_PRELOAD", self.pinned("lib/libstdc++.so.6"))
    }

    /// Records the player as a launcher would, with no pictures, so that the rules and the replay judge alone.
    fn watch_blind(&self, own: &str, options: &str) -> Ran {
        run(self.player(options).envs(self.variables())).exits(0);
        run(&mut self.chromacheck(&format!("watch --from out --out out {own}")))
    }

    fn recorded_files(&self) -> Vec<PathBuf> {
        let paths = self.path("out/recording").read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "jsonl")).collect()
    }

    /// The records of this kind, in all the recording's files.
    fn records(&self, kind: &str) -> Vec<Value> {
        let text: String = self.recorded_files().iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
        text.lines().filter_map(|line| serde_json::from_str::<Value>(line).unwrap().get(kind).cloned()).collect()
    }

    fn results(&self, folder: &str) -> Vec<Value> {
        stored_results(&self.path(folder))["results"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn result(&self, folder: &str) -> Value {
        let [result] = &self.results(folder)[..] else { panic!("{:#?}", self.results(folder)) };
        result.clone()
    }

    fn case(&self, number: u32) -> String {
        std::fs::read_to_string(self.path(&format!("out/uses/player-{number}.yaml"))).unwrap()
    }
}

/// The number of each rule that a result breaks.
fn rules(result: &Value) -> Vec<&str> {
    let vuids = result["rules"].as_array().into_iter().flatten();
    vuids.map(|vuid| vuid.as_str().unwrap().rsplit('-').next().unwrap()).collect()
}
