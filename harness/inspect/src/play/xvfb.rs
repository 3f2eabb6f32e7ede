//! A display that only one program has, so that nothing on it is the user's or is left from another chart.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use chromacheck_core::frame::raw::Crop;
use chromacheck_core::model::Size;
use chromacheck_process::Process;
use chromacheck_still::Still;

/// Desktops take the low numbers, and `xvfb-run` those from 99.
const NUMBERS: std::ops::Range<u64> = 1000..9000;
const ATTEMPTS: usize = 3;
const LONGEST_START: Duration = Duration::from_secs(30);
/// Room around the video for a window's own bars, and for a player that does not put it in the corner.
const MARGIN: u32 = 256;

/// With no window manager, a program that centres a small window and then enlarges it runs off the screen. A screen
/// that is large enough for that is slow to read, so it is only the second choice.
#[derive(Clone, Copy, PartialEq)]
pub enum Room {
    Usual,
    Double,
}

pub struct Xvfb {
    room: Room,
    server: Process,
    number: u64,
    authority: PathBuf,
    frame_buffer: PathBuf,
    empty: Still,
}

impl Xvfb {
    pub fn require() -> Result<()> {
        let others = "give --shot a command that takes the picture, or put {shot} in the program's arguments";
        ensure!(cfg!(target_os = "linux"), "only Linux has a private display to play on: {others}");
        ensure!(
            which::which("Xvfb").is_ok(),
            "the program plays on Xvfb, which is not on PATH: install the package `xvfb` (Debian, Ubuntu, Alpine), \
             `xorg-x11-server-Xvfb` (Fedora) or `xorg-server-xvfb` (Arch). Or {others}"
        );
        Ok(())
    }

    /// With room for a video of this size. Its files go in `folder`, which must be private.
    pub fn start(video: Size, room: Room, folder: &Path) -> Result<Self> {
        let (authority, frame_buffer) = (folder.join("Xauthority"), folder.join("Xvfb_screen0"));
        std::fs::write(&authority, cookie())?;
        let side = |side: u32| (side.next_multiple_of(2) + MARGIN) * if room == Room::Double { 2 } else { 1 };
        let screen = format!("{}x{}x24", side(video.width), side(video.height));
        let numbers = std::iter::repeat_with(|| NUMBERS.start + random() % (NUMBERS.end - NUMBERS.start));
        let mut log = String::new();
        for number in numbers.filter(|it| !Path::new(&format!("/tmp/.X11-unix/X{it}")).exists()).take(ATTEMPTS) {
            let mut command = Command::new("Xvfb");
            command.args([&format!(":{number}"), "-displayfd", "1", "-screen", "0", &screen, "-noreset"]);
            // Only the abstract socket is left, which ends with the server. Against the woven background of `-retro`
            // a window of any one colour shows.
            command.args("-nolisten tcp -nolisten unix -retro -nocursor".split(' '));
            command.arg("-auth").arg(&authority).arg("-fbdir").arg(folder).stdin(Stdio::null());
            let mut server = Process::spawn(command, 4096).context("cannot start Xvfb")?;
            if becomes_ready(&mut server, number) {
                let empty = read(&frame_buffer)?;
                return Ok(Self { room, server, number, authority, frame_buffer, empty });
            }
            log = server.finish();
        }
        bail!("Xvfb does not start: {}", log.trim())
    }

    pub fn admit(&self, program: &mut Command) {
        program.env("DISPLAY", format!(":{}", self.number)).env("XAUTHORITY", &self.authority);
        program.env("XDG_SESSION_TYPE", "x11");
    }

    /// The part of the screen that has windows, if there are any.
    pub fn windows(&self) -> Result<Option<Still>> {
        let screen = read(&self.frame_buffer)?;
        Ok(screen.drawn_over(&self.empty).map(|crop| screen.cropped(crop)))
    }

    /// Whether a window seems to run off the screen, and a larger screen can be had.
    pub fn needs_room(&self) -> Result<bool> {
        let Some(Crop { size, origin: [x, y] }) = read(&self.frame_buffer)?.drawn_over(&self.empty) else {
            return Ok(false);
        };
        let screen = self.empty.shown_size();
        let runs_off = x > 0 && x + size.width == screen.width || y > 0 && y + size.height == screen.height;
        Ok(runs_off && self.room == Room::Usual)
    }

    /// Fails if the server has ended, which is no fault of the program's.
    pub fn require_running(&mut self) -> Result<()> {
        ensure!(self.server.wait(Duration::ZERO).is_none(), "Xvfb has ended: {}", self.server.finish().trim());
        Ok(())
    }
}

/// The server prints its number once it takes connections.
fn becomes_ready(server: &mut Process, number: u64) -> bool {
    let started = Instant::now();
    while server.wait(Duration::from_millis(5)).is_none() && started.elapsed() < LONGEST_START {
        if server.printed().lines().any(|line| line.parse() == Ok(number)) {
            return true;
        }
    }
    false
}

fn read(frame_buffer: &Path) -> Result<Still> {
    let screen = std::fs::read(frame_buffer).map_err(Into::into).and_then(|file| Still::of_xwd(&file));
    screen.context("cannot read Xvfb's screen")
}

/// The standard hasher's keys come from the system's secure source.
fn random() -> u64 {
    RandomState::new().hash_one(())
}

/// An Xauthority file with one secret, for any host and display. Without it every user of the machine could connect.
fn cookie() -> Vec<u8> {
    const ANY_FAMILY: [u8; 2] = [0xff; 2];
    let secret = [random(), random()].map(u64::to_be_bytes).concat();
    let fields: [&[u8]; 4] = [b"", b"", b"MIT-MAGIC-COOKIE-1", &secret];
    let counted = fields.map(|field| [&(field.len() as u16).to_be_bytes(), field].concat());
    [&ANY_FAMILY[..], &counted.concat()].concat()
}
