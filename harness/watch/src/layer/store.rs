//! The folder of pictures: a file for each distinct copy.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::{Rc, Weak};
use std::time::SystemTime;

use super::missing::{Missing, Taken};
use super::table::identity;

/// What the folder may hold, of all devices and processes together.
const MOST_BYTES: u64 = 1 << 30;

/// A file that is there until nothing holds this and the folder is swept.
pub struct Stored {
    pub name: String,
}

pub struct Store {
    /// It is never created here. So once it has been removed, nothing more can be left behind.
    folder: PathBuf,
    /// Keeps this device's files apart from those of others.
    prefix: u64,
    files: HashMap<String, Weak<Stored>>,
    bytes: u64,
}

impl Store {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, prefix: identity((std::process::id(), SystemTime::now())), files: HashMap::new(), bytes: 0 }
    }

    /// Whether half of the room is taken. The rest is for routes that have no frame yet.
    pub fn is_crowded(&self) -> bool {
        self.bytes > MOST_BYTES / 2
    }

    pub fn add(&mut self, bytes: &[u8]) -> Taken<Rc<Stored>> {
        let name = format!("{:016x}-{:016x}.texels", self.prefix, fingerprint(bytes));
        let file = self.files.get(&name).and_then(Weak::upgrade).unwrap_or_else(|| Rc::new(Stored { name }));
        if !self.files.contains_key(&file.name) {
            let path = self.folder.join(&file.name);
            if self.bytes + bytes.len() as u64 > MOST_BYTES || std::fs::write(&path, bytes).is_err() {
                _ = std::fs::remove_file(path);
                return Err(if self.folder.is_dir() { Missing::NoRoom } else { Missing::NotKept });
            }
            self.bytes += bytes.len() as u64;
        }
        self.files.insert(file.name.clone(), Rc::downgrade(&file));
        Ok(file)
    }

    /// Removes the files that are no longer wanted, and counts what is left.
    pub fn sweep(&mut self) {
        self.files
            .retain(|name, file| file.strong_count() > 0 || std::fs::remove_file(self.folder.join(name)).is_err());
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        self.bytes = entries.flat_map(|entry| entry.metadata()).map(|it| it.len()).sum();
    }
}

/// The program waits while its picture is stored, and the usual hash takes several times as long as this over megabytes.
fn fingerprint(bytes: &[u8]) -> u64 {
    let (blocks, rest) = bytes.as_chunks::<16>();
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let words = blocks.iter().map(|block| u128::from_le_bytes(*block));
    identity((
        words.fold((1, 2), |(low, high), it| (mix(low, it as u64), mix(high, (it >> 64) as u64))),
        rest,
        bytes.len(),
    ))
}

#[test]
fn pictures_that_differ_in_one_bit_or_in_length_have_their_own_files() {
    let flipped = (0..800).map(|bit| Vec::from_iter((0..100).map(|at| u8::from(at == bit / 8) << (bit % 8))));
    let all = flipped.chain((0..=100).map(|length| vec![0; length])).map(|bytes| fingerprint(&bytes));
    assert_eq!(std::collections::HashSet::<u64>::from_iter(all).len(), 901);
}
