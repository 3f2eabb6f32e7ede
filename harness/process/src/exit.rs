//! How a child process ended, when it gave no answer.

use std::fmt;
use std::process::ExitStatus;

/// The exit code of a worker whose own code, and not a library's, has panicked.
pub(crate) const PANIC_CODE: i32 = 101;
/// What the dynamic loader and the shell exit with when a program cannot be started.
const NOT_STARTED_CODE: i32 = 127;
const SIGKILL: i32 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Signal(i32),
    Code(i32),
    /// The worker was killed for sending an undecodable reply, as it may once a library has corrupted its memory.
    GarbledReply,
}

impl Exit {
    /// Whether it died of SIGKILL, which comes from outside and never from a program's own fault.
    pub(crate) fn is_kill(self) -> bool {
        self == Self::Signal(SIGKILL)
    }

    pub fn is_panic(self) -> bool {
        self == Self::Code(PANIC_CODE)
    }

    pub fn is_failure_to_start(self) -> bool {
        self == Self::Code(NOT_STARTED_CODE)
    }
}

impl From<ExitStatus> for Exit {
    fn from(status: ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Code(status.code().unwrap_or_default())
    }
}

/// As `signal 11 (SIGSEGV)` or `exit code 3`.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            #[cfg(unix)]
            Self::Signal(signal) => {
                let status: ExitStatus = std::os::unix::process::ExitStatusExt::from_raw(signal);
                f.write_str(&status.to_string().replacen(':', "", 1))
            }
            #[cfg(not(unix))]
            Self::Signal(signal) => write!(f, "signal {signal}"),
            // Windows documents its exception codes in hexadecimal.
            Self::Code(code) if code < 0 => write!(f, "exit code {code:#x}"),
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::GarbledReply => f.write_str("a garbled reply"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    pub exit: Exit,
    /// The last part of the child's output.
    pub output: String,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{}\n{}", self.exit, self.output).trim_end())
    }
}
