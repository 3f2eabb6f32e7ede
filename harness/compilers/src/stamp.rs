//! Telling, without reading a file, that it has not changed.

use std::fs::Metadata;
use std::time::{Duration, SystemTime};

/// Differs after any change to a settled file, since no program can set the time of a change of status.
#[cfg(unix)]
pub fn stamp(file: &Metadata) -> Option<[u64; 5]> {
    use std::os::unix::fs::MetadataExt;
    Some([file.dev(), file.ino(), file.size(), file.ctime() as u64, file.ctime_nsec() as u64])
}

/// Any program can set the times that are on offer here.
#[cfg(not(unix))]
pub fn stamp(_: &Metadata) -> Option<[u64; 5]> {
    None
}

/// Whether the file's last change was surely before `time`. A file system's clock moves in ticks, or in whole seconds.
pub fn was_settled(file: &Metadata, time: SystemTime) -> bool {
    let since_1970 = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
    let changed = match stamp(file) {
        Some([.., seconds, nanoseconds]) => Some(Duration::new(seconds, nanoseconds as u32)),
        None => file.modified().ok().and_then(since_1970),
    };
    changed.zip(since_1970(time)).is_some_and(|(changed, time)| {
        time.saturating_sub(changed) > Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 })
    })
}
