//! What a recording shows while its program still runs.

use std::collections::HashSet;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use itertools::Itertools;

use super::recording::{self, Recording};
use super::shader_use::ShaderUse;
use super::uses::title;

const BETWEEN_LOOKS: Duration = Duration::from_secs(1);

/// While `run` lasts, `tell` hears once of each place where the recording in `folder` has a video converted, and of each
/// rule that the host breaks.
pub fn following<T>(folder: &Path, tell: impl Fn(&str) + Send, run: impl FnOnce() -> T) -> T {
    let (running, ended) = mpsc::channel::<()>();
    let follow = move || {
        let (mut told, mut known_length) = (HashSet::new(), 0);
        while ended.recv_timeout(BETWEEN_LOOKS) == Err(RecvTimeoutError::Timeout) {
            let files = recording::files(folder).unwrap_or_default();
            let length: u64 = files.iter().flat_map(|file| file.metadata()).map(|it| it.len()).sum();
            if std::mem::replace(&mut known_length, length) != length {
                let lines = Recording::read(folder, None).map(|recording| lines(&recording)).unwrap_or_default();
                lines.into_iter().filter(|line| told.insert(line.clone())).for_each(|line| tell(&line));
            }
        }
    };
    std::thread::scope(|scope| {
        let _running = running;
        scope.spawn(follow);
        run()
    })
}

fn lines(recording: &Recording) -> Vec<String> {
    let routes = recording
        .routes
        .iter()
        .map(|it| format!("seen: {}", title(&it.command, &it.program, it.stage, [&it.pipeline, &it.module_name])));
    let breaches = recording.draws.iter().flat_map(ShaderUse::of_draw).flat_map(|shader| shader.breaches);
    routes.chain(breaches.map(|it| format!("{} [{}]", it.explanation, it.rule))).collect_vec()
}
