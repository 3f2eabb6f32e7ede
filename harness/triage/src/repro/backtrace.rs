//! Where a driver or a compiler crashes, by gdb.

use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use regex::Regex;

use chromacheck_compilers::Compilers;
use chromacheck_core::ownership::Overwrite;
use chromacheck_process::{Scratch, run_to_end, wrapped};

use super::contents::Contents;
use super::{Options, Reproducer};

/// No values are printed, since they could be the user's. The last command is one that cannot fail, so that a program
/// that does not crash keeps its exit code.
const COMMANDS: [&str; 10] = [
    "set logging redirect on",
    "set logging enabled on",
    "set debuginfod enabled off",
    "set width 0",
    "set print frame-arguments none",
    "set print frame-info location-and-address",
    "run",
    "backtrace 30",
    "info proc mappings",
    "echo",
];

static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^#\d+ +0x(?<address>[0-9a-f]+) in (?<function>.*?)(?: from .*)?$";
    Regex::new(pattern).expect("the pattern is constant")
});
static MAPPING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?m)^ *0x(?<start>[0-9a-f]+) +0x(?<end>[0-9a-f]+) [^/\n]*(?<file>/.*?) *$";
    Regex::new(pattern).expect("the pattern is constant")
});

/// From the innermost frame.
pub struct Backtrace(Vec<Frame>);

#[derive(PartialEq)]
struct Frame {
    /// A file's name, and an offset in it. `None` in generated code, or where gdb cannot unwind the stack.
    place: Option<(String, u64)>,
    /// With its source line, if gdb knows it.
    function: Option<String>,
}

impl Backtrace {
    /// Of the C program. With `module`, that takes the place of the shader's.
    pub fn of_driver(reproducer: &Reproducer, module: Option<&[u8]>, options: &Options) -> Result<Self> {
        Self::under_gdb(|gdb| {
            let copy = Scratch::new()?;
            Contents::of(reproducer)?.write(copy.path(), Overwrite::OwnOnly)?;
            module.iter().try_for_each(|module| std::fs::write(copy.path().join(reproducer.loaded_as()), module))?;
            run_to_end(wrapped(&gdb, reproducer.built_program(copy.path(), options)?), options.timeout)?;
            Ok(())
        })
    }

    pub fn of_compiler(reproducer: &Reproducer, Options { toolchain, timeout, .. }: &Options) -> Result<Self> {
        Self::under_gdb(|gdb| {
            let compilers = Compilers::wrapped_in(gdb, toolchain, *timeout);
            for placed in reproducer.placed() {
                for (name, _) in placed.job.compilers() {
                    let recorded = &reproducer.recorded.environment.compilers;
                    let is_the_same = toolchain.compiler(name).is_ok_and(|here| recorded.contains(&here.into()));
                    ensure!(is_the_same, "the run's {name} is not on this machine");
                }
                compilers.compile(&placed.job);
            }
            Ok(())
        })
    }

    /// `crash` gets the words that start a program under gdb.
    fn under_gdb(crash: impl FnOnce(Vec<OsString>) -> Result<()>) -> Result<Self> {
        let gdb = which::which("gdb").context("gdb is not on PATH")?;
        let scratch = Scratch::new()?;
        let log = scratch.path().join("log");
        let to_log = format!("set logging file {}", log.display());
        let commands = [to_log.as_str()].into_iter().chain(COMMANDS).flat_map(|command| ["-ex", command]);
        let arguments = ["-nx", "-batch", "-return-child-result"].into_iter().chain(commands).chain(["--args"]);
        crash([gdb.into()].into_iter().chain(arguments.map(OsString::from)).collect())?;
        let backtrace = Self::parse(&String::from_utf8_lossy(&std::fs::read(log).unwrap_or_default()));
        ensure!(!backtrace.0.is_empty(), "gdb saw no signal");
        Ok(backtrace)
    }

    /// Each address becomes a file and an offset, which a vendor can look up in a build that has symbols.
    fn parse(log: &str) -> Self {
        let number = |digits: &str| u64::from_str_radix(digits, 16).unwrap_or_default();
        let mappings = MAPPING.captures_iter(log).map(|it| it.extract().1).collect_vec();
        let place = |address: u64| {
            let [.., file] = mappings.iter().find(|[start, end, _]| (number(start)..number(end)).contains(&address))?;
            let [base, ..] = mappings.iter().find(|[.., other]| other == file)?;
            Some((Path::new(file).file_name()?.display().to_string(), address.checked_sub(number(base))?))
        };
        let frames = FRAME.captures_iter(log).map(|frame| Frame {
            place: place(number(&frame["address"])),
            function: Some(frame["function"].trim_end_matches(" ()").to_owned()).filter(|name| name != "??"),
        });
        Self(frames.collect())
    }

    pub fn ends_like(&self, other: &Self) -> bool {
        self.0.iter().find(Frame::is_outside_libc) == other.0.iter().find(Frame::is_outside_libc)
    }

    /// The bare name of the function that crashed, if its file has symbols.
    pub fn function(&self) -> Option<&str> {
        self.0.iter().find(Frame::is_outside_libc)?.function.as_ref()?.split('(').next().map(str::trim)
    }

    pub fn text(&self) -> String {
        let line = |(depth, Frame { place, function }): (usize, &Frame)| {
            let place =
                place.as_ref().map_or("(in no file)".to_owned(), |(file, offset)| format!("{file}+{offset:#x}"));
            [format!("#{depth:<2}"), place].into_iter().chain(function.clone()).join(" ")
        };
        let runs = self.0.iter().enumerate().dedup_by_with_count(|(_, one), (_, other)| one == other);
        runs.map(|(count, frame)| if count > 1 { format!("{} ({count} times)", line(frame)) } else { line(frame) })
            .join("\n")
    }
}

impl Frame {
    /// Frames of the C and C++ libraries do not tell crashes apart, since every failed assertion ends in them.
    fn is_outside_libc(self: &&Self) -> bool {
        self.place.as_ref().is_none_or(|(file, _)| !file.starts_with("libc.so") && !file.starts_with("libstdc++"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_become_offsets_from_the_start_of_their_file() {
        let log = "\
#0  0x00007f0000003010 in ?? () from /opt/my drivers/libgpu.so
#1  0x0000555500000020 in main (argc=..., argv=...) at repro.c:33
#2  0x0000000000000008 in ?? ()
      0x555500000000     0x555500001000     0x1000        0x0  r-xp   /tmp/repro
      0x7f0000000000     0x7f0000002000     0x2000        0x0  r--p   /opt/my drivers/libgpu.so
      0x7f0000002000     0x7f0000004000     0x2000     0x2000  r-xp   /opt/my drivers/libgpu.so
      0x7ffffffde000     0x7ffffffff000    0x21000        0x0  rw-p   [stack]
";
        let text = "#0  libgpu.so+0x3010\n#1  repro+0x20 main (argc=..., argv=...) at repro.c:33\n#2  (in no file)";
        assert_eq!(Backtrace::parse(log).text(), text);
    }
}
