//! How a child process ended, when it gave no answer.

use std::fmt;
use std::process::ExitStatus;

use super::nt_status;

/// The exit code of a worker whose own code, and not a library's, has panicked.
pub const PANIC_CODE: i32 = 101;
/// What the dynamic loader and the shell exit with when a program cannot be started.
const NOT_STARTED_CODES: [i32; 2] = [126, 127];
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
        matches!(self, Self::Code(code) if NOT_STARTED_CODES.contains(&code) || nt_status::is_failure_to_start(code as u32))
    }

    /// Whether a tool may exit so when it refuses its input. 129 to 159 is how a wrapper script passes on a signal.
    pub fn may_be_refusal(self) -> bool {
        match self {
            Self::Code(code) => matches!(code, -1 | 1..=125 | 160..=255) || nt_status::is_failed_hresult(code as u32),
            Self::Signal(_) | Self::GarbledReply => false,
        }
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
            Self::Code(code) if code < 0 => {
                write!(f, "exit code {code:#x}")?;
                nt_status::meaning(code as u32).map_or(Ok(()), |meaning| write!(f, " ({meaning})"))
            }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn on_windows_an_hresult_is_a_refusal_and_an_exception_is_not() {
        let exit = |code: u32| Exit::Code(code as i32);
        assert!([0x8000_4005, 0x8007_0057, 0x80aa_0001, u32::MAX].map(exit).iter().all(|it| it.may_be_refusal()));
        assert!(![0x8000_0003, 0xc000_0005, 0xe000_0001, 0xe06d_7363].map(exit).iter().any(|it| it.may_be_refusal()));
        assert!(exit(0xc000_0135).is_failure_to_start() && !exit(0xc000_0005).is_failure_to_start());
        assert_eq!(exit(0xc000_0005).to_string(), "exit code 0xc0000005 (access violation)");
    }
}
