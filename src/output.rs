//! Standard output and error that ignore a closed pipe, so that the program carries on if its reader exits.

use std::io::{self, ErrorKind, Write};

pub struct IgnoreBrokenPipe<W>(W);

pub fn stdout() -> IgnoreBrokenPipe<io::Stdout> {
    IgnoreBrokenPipe(io::stdout())
}

pub fn stderr() -> IgnoreBrokenPipe<io::Stderr> {
    IgnoreBrokenPipe(io::stderr())
}

fn forgive<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(instead) } else { Err(error) })
}

impl<W: Write> Write for IgnoreBrokenPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forgive(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        forgive(self.0.flush(), ())
    }
}

/// Replaces the standard macro, which panics when it cannot write.
macro_rules! println {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!($crate::output::stdout(), $($text)*);
    }};
}

/// As [`println`].
macro_rules! eprintln {
    ($($text:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!($crate::output::stderr(), $($text)*);
    }};
}
