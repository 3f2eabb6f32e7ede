//! `chromacheck watch`.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;

use chromacheck_case::{ImageOptions, NamedValue};
use chromacheck_compilers::Compilers;
use chromacheck_compilers::toolchain::Toolchain;
use chromacheck_core::frame::Format;
use chromacheck_core::model::{Size, Stream};
use chromacheck_engine::executor::program_environment;
use chromacheck_engine::results::{Status, TestResult};
use chromacheck_engine::run::{ResultsFolder, RunOptions};
use chromacheck_inspect::check::examine::Session;
use chromacheck_inspect::diagnose::Frame;
use chromacheck_report::{DiagnosticFormat, headline, html, inspection};
use chromacheck_watch as watch;
use chromacheck_watch::pictures::PictureFolder;

use super::Exit;
use super::args::{DenyArgs, DriverArgs, OutArgs, seconds};
use crate::embedded::EMBEDDED;
use crate::progress::Progress;
use crate::reporter::TerminalReporter;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  chromacheck watch -- ./player movie.mp4
  chromacheck watch --stream bt601,narrow -- ./player dvd.mpg
  chromacheck watch --run-on lavapipe -- ./player chart.mp4
  chromacheck watch --out kodi --keep-pictures --print-env
  chromacheck watch --out kodi --from kodi")]
#[command(mut_arg("out", |it| it.help("The folder for the recording, the cases and the results")))]
#[command(mut_arg("device", |it| it.help("The device for the replay [default: the program's own]")))]
#[command(group = clap::ArgGroup::new("input").required(true))]
pub struct Args {
    #[command(flatten)]
    out: OutArgs,
    /// Run nothing, and judge the recording in this folder
    #[arg(long, value_name = "DIR", group = "input")]
    from: Option<PathBuf>,
    /// Run nothing, and print the variables under which any program is recorded in --out
    #[arg(long, group = "input")]
    print_env: bool,
    /// Keep copies of the program's video and pictures in --out. A recording that is judged later needs this to have any
    #[arg(long)]
    keep_pictures: bool,
    /// Run the program on an installed software driver: lavapipe, lavapipe@VERSION or swiftshader
    #[arg(long, value_name = "DRIVER", conflicts_with = "from")]
    run_on: Option<String>,
    /// What the video really is, as bt601,full. Any other conversion is then a finding
    #[arg(long, value_name = "MODEL,RANGE")]
    stream: Option<Stream>,
    /// The video that is played: Y4M, raw with --size, or any file that FFmpeg reads. The planes are held to it
    #[arg(long, value_name = "FILE", conflicts_with = "print_env")]
    frame: Option<String>,
    /// Which frame of that file, from 0
    #[arg(long, requires = "frame")]
    index: Option<u32>,
    /// The size of a raw --frame
    #[arg(long, value_name = "WxH", requires = "frame")]
    size: Option<Size>,
    /// Its format [default: nv12]
    #[arg(long, requires = "frame")]
    format: Option<Format>,
    /// A value for the replay that is not recorded, such as another texture's colour, as color=1,1,1,1
    #[arg(long = "set", value_name = "NAME=VALUE")]
    values: Vec<NamedValue>,
    #[command(flatten)]
    deny: DenyArgs,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", group = "input", trailing_var_arg = true)]
    program: Vec<OsString>,
    #[command(flatten)]
    driver: DriverArgs,
    /// Seconds that the driver may take over one replay
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

pub fn run(args: Args) -> Result<Exit> {
    // SAFETY: no other thread has been started. Left set, it would have the replays recorded.
    unsafe { std::env::remove_var(watch::FOLDER_VARIABLE) };
    args.out.hold_by(watch::claim, args.from.as_slice(), |folder| watch_in(folder, &args))
}

fn watch_in(folder: &ResultsFolder, args: &Args) -> Result<Exit> {
    // First, so that a mistyped file is refused before the program runs.
    let told = &told(args)?;
    let launch = launch(folder, args)?;
    let Some(recording) = record(folder, args, &launch)? else { return Ok(Exit::AsExpected) };
    // Only now, since on Windows all that is started after the first worker ends with this process.
    let toolchain = Toolchain::discover(&[])?;
    crate::interrupt::watch()?;
    crate::interrupt::advise(format!("interrupted: --from {} judges the recording again", recording.display()));

    let &Args { ref values, ref deny, ref driver, timeout, .. } = args;
    let run = &RunOptions { driver: driver.clone().into(), timeout, policy: deny.policy(), ..RunOptions::default() };
    let compilers = &Compilers::new(&toolchain, timeout);
    let session = Session { compilers, run, folder, reporter: &TerminalReporter::default(), embedded: &EMBEDDED };
    let bar = RefCell::new(None);
    let began = &|count, unit| *bar.borrow_mut() = (count > 0).then(|| Progress::new(count, unit));
    let progress = &|name: &str, result: Option<&TestResult>| {
        let mut bar = bar.borrow_mut();
        let line = result.map(|result| format!("{name}: {}", outcome(result)));
        bar.take_if(|bar| bar.finish_one(line));
    };
    let (pictures, shows_pictures) = (launch.pictures.as_ref(), args.keep_pictures);
    let request =
        watch::Request { recording: &recording, pictures, shows_pictures, told, given: values, began, progress };
    let judged = watch::judge(request, session)?;
    for (folder, results) in &judged {
        inspection::write(&mut crate::output::stdout(), results, folder, DiagnosticFormat::Gcc)?;
    }
    let devices = judged.iter().filter(|(own, _)| *own != folder.path);
    let devices = devices.filter_map(|(own, results)| Some((own.file_name()?.to_str()?, results))).collect_vec();
    if !devices.is_empty() {
        html::write_for_devices(&devices, &folder.path)?;
    }
    let outcomes = judged.iter().flat_map(|(_, results)| &results.results).map(outcome).sorted();
    let counts = outcomes.dedup_with_count().map(|(count, outcome)| format!("{count} {outcome}")).join(", ");
    println!("Uses of video: {counts}. Results are in {}", folder.path.display());
    Exit::of(judged.iter().map(|(_, results)| results))
}

fn told(&Args { stream, ref frame, index, size, format, .. }: &Args) -> Result<watch::Told> {
    let (model, range) = stream.map(|it| (it.model, it.range)).unzip();
    let options = ImageOptions { frame: frame.clone(), index, size, format, model, range, ..ImageOptions::default() };
    Ok(watch::Told { stream, frame: frame.is_some().then(|| Frame::read(options, None)).transpose()? })
}

fn launch(out: &ResultsFolder, args: &Args) -> Result<watch::Launch> {
    let pictures = match args.from {
        None if args.keep_pictures => Some(PictureFolder::kept(&watch::recording_in(&out.path))),
        None if !args.print_env => Some(PictureFolder::temporary()?),
        _ => None,
    };
    let driver = args.run_on.as_ref().map(|name| program_environment(&Toolchain::discover(&[])?, name)).transpose()?;
    Ok(watch::Launch { pictures, driver: driver.unwrap_or_default() })
}

/// Runs the program if there is one, and gives the folder of the recording. `None` when there is none to judge yet.
fn record(out: &ResultsFolder, args: &Args, launch: &watch::Launch) -> Result<Option<PathBuf>> {
    if let Some(folder) = &args.from {
        return Ok(Some(Some(watch::recording_in(folder)).filter(|inner| inner.is_dir()).unwrap_or(folder.clone())));
    }
    if args.print_env {
        for (name, value) in watch::prepare(out, launch)? {
            let value = value.to_string_lossy();
            println!("{name}={}", if cfg!(windows) { value.clone() } else { shell_words::quote(&value) });
        }
        return Ok(None);
    }
    let (recording, tell) = (watch::recording_in(&out.path), |line: &str| eprintln!("chromacheck: {line}"));
    let status = watch::following(&recording, tell, || watch::run(&args.program, out, launch))?;
    watch::leave_standard_output();
    println!("{} ended with {}", args.program[0].display(), chromacheck_process::Exit::from(status));
    Ok(Some(recording))
}

fn outcome(result: &TestResult) -> String {
    match result.status {
        _ if result.is_inconclusive() => "INCONCLUSIVE".to_owned(),
        _ if result.is_checked_by_rule() => "sound by the rules and not replayed".to_owned(),
        Status::Skip => "not judged".to_owned(),
        _ => headline(result),
    }
}
