//! The table that `check` ends with: what Mesa's hardware drivers make of the shader, and of each cure.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use console::style;
use itertools::Itertools;

use chromacheck_compilers::Compilers;
use chromacheck_compilers::toolchain::{MESA_DRIVERS, MesaGpu};
use chromacheck_engine::case::Test;
use chromacheck_engine::executor::{Executor, Finder, SerialExecutor};
use chromacheck_engine::results::{Blame, Status, TestResult};
use chromacheck_oracle::reference::Fault;

use super::examine::{Examined, rule_check_of};
use crate::report::{status_style, write_columns};

/// The table may add two seconds to `check`, and the workers have yet to be ended after this.
const TIME_ALLOWED: Duration = Duration::from_millis(1700);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
enum Cell {
    #[strum(to_string = "-")]
    Untried,
    #[strum(to_string = "built")]
    Built,
    #[strum(to_string = "cannot tell")]
    CannotTell,
    #[strum(to_string = "out of time")]
    OutOfTime,
    #[strum(to_string = "not-converted")]
    NotConverted,
    #[strum(to_string = "refused")]
    Refused,
    #[strum(to_string = "crash")]
    Crash,
}

impl Cell {
    fn of(result: &TestResult) -> Self {
        match result.status {
            _ if result.cannot_tell() || result.blame == Some(Blame::Unknown) => Self::CannotTell,
            _ if result.is_built() => Self::Built,
            _ if result.has_fault(Fault::NotConverted) => Self::NotConverted,
            _ if result.death.is_some() => Self::Crash,
            Status::Fail if result.blame == Some(Blame::Driver) => Self::Refused,
            _ => Self::Untried,
        }
    }

    fn styled(self) -> String {
        status_style(if self >= Self::NotConverted {
            Status::Fail
        } else if self == Self::Built {
            Status::Pass
        } else {
            Status::Skip
        })
        .apply_to(self)
        .to_string()
    }
}

/// One build of the shader or of a cure.
struct Subject<'a> {
    title: String,
    test: Test<'a>,
}

/// Prints nothing unless `setup mesa` has been run, and some driver has something to say.
pub fn write(out: &mut impl Write, compilers: &Compilers, examined: &[Examined]) -> io::Result<()> {
    let Ok(mesa) = compilers.toolchain().mesa() else { return Ok(()) };
    let subjects = examined.iter().flat_map(|it| subjects(it, examined.len() > 1)).collect_vec();
    let gpus = MESA_DRIVERS.iter().flat_map(|driver| driver.gpus().take(1)).collect_vec();
    let deadline = Instant::now() + TIME_ALLOWED;
    let columns = std::thread::scope(|scope| {
        let subjects = &subjects;
        let threads = gpus.iter().map(|&gpu| scope.spawn(move || column(gpu, subjects, compilers, deadline)));
        let join = |thread: std::thread::ScopedJoinHandle<_>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        threads.collect_vec().into_iter().map(join).collect::<Vec<Vec<Cell>>>()
    });
    // The compilers that fare alike share a row.
    let mut rows: Vec<(&str, Vec<Cell>, Vec<&str>)> = Vec::new();
    for (index, Subject { title, test }) in subjects.iter().enumerate() {
        let (cells, compiler) = (columns.iter().map(|column| column[index]).collect_vec(), &*test.variant.compiler);
        match rows.iter_mut().find(|(other, its, _)| other == title && *its == cells) {
            Some((.., compilers)) => compilers.push(compiler),
            None if cells.iter().all(|&cell| cell == Cell::Untried) => {}
            None => rows.push((title, cells, vec![compiler])),
        }
    }
    if rows.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", style(format!("On Mesa {}, with no GPU:", mesa.version)).bold())?;
    let heading =
        |name: fn(&MesaGpu) -> &str| [""].into_iter().chain(gpus.iter().map(name)).map(str::to_owned).collect();
    let row = |(title, cells, compilers): &(&str, Vec<Cell>, Vec<&str>)| {
        let title = format!("{title} ({})", compilers.iter().unique().join(", "));
        [title].into_iter().chain(cells.iter().map(|cell| cell.styled())).collect()
    };
    let headings = [heading(|gpu| gpu.driver.vendor), heading(|gpu| gpu.driver.name)];
    write_columns(out, &headings.into_iter().chain(rows.iter().map(row)).collect_vec())?;
    writeln!(
        out,
        "These pipelines were built, and not drawn. built: some sample is converted. `--driver mesa` has the detail.\n"
    )
}

fn subjects<'a>(examined: &'a Examined, names_entry: bool) -> Vec<Subject<'a>> {
    let entry = examined.entry.source.entry.as_ref().filter(|_| names_entry).map(|name| format!("{name}: "));
    let subject =
        |title: &str, test| Subject { title: format!("{}{title}", entry.as_deref().unwrap_or_default()), test };
    let has_module = |test: &Test| {
        let is_its = |result: &&&TestResult| result.compiler == test.variant.compiler;
        examined.results.iter().find(is_its).is_some_and(|result| rule_check_of(examined.entry, result).is_some())
    };
    let own = examined.case.tests().filter(has_module).map(|test| subject("this shader", test));
    let cures = examined.cures.iter().flat_map(|cures| &cures.proved).zip(1..);
    let cured = cures
        .flat_map(|(cure, number)| cure.cases.iter().flat_map(|case| case.tests()).map(move |test| (number, test)));
    own.chain(cured.map(|(number, test)| subject(&format!("cure {number}"), test))).collect()
}

/// What one driver makes of each subject. An answer after the deadline may be due to the deadline, so it does not count.
fn column(gpu: MesaGpu, subjects: &[Subject], compilers: &Compilers, deadline: Instant) -> Vec<Cell> {
    let toolchain = compilers.toolchain();
    let finder = Finder::new(toolchain, false, TIME_ALLOWED).until(deadline);
    let driver = subjects.first().and_then(|_| finder.of_mesa(gpu).ok());
    let executor = driver.as_ref().map(|driver| Executor::new(toolchain, compilers, driver, TIME_ALLOWED));
    let mut serial = executor.as_ref().map(SerialExecutor::new);
    let is_in_time = || Instant::now() < deadline;
    let cell = |subject: &Subject| {
        let result = serial.as_mut().filter(|_| is_in_time()).and_then(|serial| serial.result(subject.test).ok());
        if is_in_time() { result.as_ref().map_or(Cell::Untried, Cell::of) } else { Cell::OutOfTime }
    };
    subjects.iter().map(cell).collect()
}
