//! One device's file in the recording: a line of JSON for each record, written at once so that it survives a crash.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use super::json::{Json, object};

/// Raised only for a change that an older reader would misread.
const FORMAT: u32 = 2;

pub struct Journal {
    /// `None` once writing has failed.
    file: Option<File>,
    length: u64,
    said: HashSet<&'static str>,
}

/// A line that is rewritten in place.
#[derive(Clone, Copy, Default)]
pub struct Slot {
    start: u64,
    room: usize,
}

impl Journal {
    pub fn create(folder: &Path) -> Self {
        let mut journal = Self { file: None, length: 0, said: HashSet::new() };
        journal.file = create_file(folder).inspect_err(complain).ok();
        let program = std::env::current_exe().ok().and_then(|it| Some(it.file_stem()?.to_string_lossy().into_owned()));
        journal.append(object! { chromacheck_recording: FORMAT, program: program });
        journal
    }

    pub fn append(&mut self, record: Json) {
        let line = record.0 + "\n";
        self.write(self.length, &line);
    }

    /// A record that has outgrown its slot gets a new one, and the reader takes the later.
    pub fn replace(&mut self, slot: &mut Slot, Json(record): &Json) {
        if record.len() > slot.room {
            *slot = Slot { start: self.length, room: record.len() + record.len() / 4 };
        }
        self.write(slot.start, &[record, &" ".repeat(slot.room - record.len()), "\n"].concat());
    }

    /// Notes, once, something that the layer cannot follow.
    pub fn gap(&mut self, what: &'static str) {
        if self.said.insert(what) {
            self.append(object! { gap: what });
        }
    }

    /// Notes, once, how far the program has got towards sampling a video.
    pub fn milestone(&mut self, which: &'static str) {
        if self.said.insert(which) {
            self.append(object! { milestone: which });
        }
    }

    fn write(&mut self, start: u64, line: &str) {
        let Some(file) = &mut self.file else { return };
        self.length = self.length.max(start + line.len() as u64);
        if let Err(error) = write_at(file, start, line.as_bytes()) {
            complain(&error);
            self.file = None;
        }
    }
}

/// One system call, since it may be made for every frame.
#[cfg(unix)]
fn write_at(file: &mut File, start: u64, bytes: &[u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, start)
}

#[cfg(not(unix))]
fn write_at(file: &mut File, start: u64, bytes: &[u8]) -> io::Result<()> {
    io::Seek::seek(file, io::SeekFrom::Start(start)).and_then(|_| file.write_all(bytes))
}

fn create_file(folder: &Path) -> io::Result<File> {
    std::fs::create_dir_all(folder)?;
    // Names sort by time, and so uses are numbered in the order in which they happened.
    let mut time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
    let file = loop {
        match File::create_new(folder.join(format!("{time:020}-{}.jsonl", std::process::id()))) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => time += 1,
            created => break created?,
        }
    };
    // The lock tells a reader that more may come. On Windows it would keep the reader out.
    if cfg!(unix) {
        _ = file.try_lock();
    }
    Ok(file)
}

/// The one thing that the layer ever prints, since there is nowhere else to say it.
fn complain(error: &io::Error) {
    _ = writeln!(io::stderr(), "chromacheck: the recording is incomplete, since it cannot be written: {error}");
}
