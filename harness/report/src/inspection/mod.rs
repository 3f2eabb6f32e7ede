//! What `check`, `lint` and `watch` found, as the terminal shows it.

pub(crate) mod account;
mod cures;

use std::io::{self, Write};
use std::path::Path;

use console::style;
use itertools::Itertools;

use chromacheck_engine::results::{Inspection, Results, TestResult};

use super::diagnostics::{DiagnosticFormat, render};
use super::table::{style as status_style, write_columns};
use account::{Account, HostError, Message, accounts, of_unreplayed, own_message};
use cures::{write_cures, write_mesa};

pub use cures::Terminal;

const MOST_LOG_LINES: usize = 6;

/// `folder` is where the results lie, as the user named it.
pub fn write(out: &mut impl Terminal, results: &Results, folder: &Path, format: DiagnosticFormat) -> io::Result<()> {
    for account in accounts(results) {
        let Inspection { case, recorded_use, .. } = account.inspection;
        if let Some(own) = recorded_use {
            writeln!(out, "{}", style(format!("{case}: {}", own.title)).bold())?;
            write_indented(out, &account.of_use(own))?;
            writeln!(out)?;
        }
        match account.unreplayed {
            Some(result) => write_unreplayed(out, result, folder)?,
            None => write_shader(out, &account, folder, format)?,
        }
        write_host(out, &account)?;
    }
    Ok(())
}

fn write_indented(out: &mut impl Write, lines: &[String]) -> io::Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "    {line}"))
}

fn write_shader(out: &mut impl Terminal, account: &Account, folder: &Path, format: DiagnosticFormat) -> io::Result<()> {
    let Inspection { case, shader, linted, left_out, cures, host_setup, mesa, .. } = account.inspection;
    account.heading().iter().try_for_each(|[place, judge]| writeln!(out, "{shader}: {place}\n{judge}\n"))?;
    if let Some(linted) = linted {
        writeln!(out, "{case}: {linted}")?;
    } else {
        let mut table = account.table(str::to_owned, |result, it| status_style(result.status).apply_to(it).to_string());
        table[0].iter_mut().for_each(|title| *title = style(&title).bold().to_string());
        write_columns(out, &table)?;
    }
    account.colour().iter().try_for_each(|paragraph| writeln!(out, "\n{paragraph}"))?;
    for (compiler, why) in left_out {
        writeln!(out, "\n{compiler} was left out: {}", why.lines().take(MOST_LOG_LINES).join("\n    "))?;
    }
    let (errors, hazards) = account.diagnostics();
    errors.iter().try_for_each(|error| writeln!(out, "\n{}", render(error, format)))?;
    for Message { severity, compilers, lines, result } in account.messages() {
        writeln!(out, "\n{shader}: {severity}: {compilers}: {}", lines.join("\n    "))?;
        if result.fault.is_some() {
            write_picture(out, result, folder)?;
        }
    }
    hazards.iter().try_for_each(|hazard| writeln!(out, "\n{}", render(hazard, format)))?;
    cures.iter().try_for_each(|cures| write_cures(out, cures))?;
    if let Some((compiler, setup)) = host_setup {
        writeln!(out, "\nIt passes through {compiler} with this host set-up:")?;
        write_indented(out, setup)?;
    }
    writeln!(out)?;
    mesa.iter().try_for_each(|table| write_mesa(out, table))
}

fn write_picture(out: &mut impl Write, result: &TestResult, folder: &Path) -> io::Result<()> {
    result.images.iter().try_for_each(|images| writeln!(out, "    picture: {}", folder.join(&images.actual).display()))
}

fn write_unreplayed(out: &mut impl Write, result: &TestResult, folder: &Path) -> io::Result<()> {
    let Some((verdict, lines)) = of_unreplayed(result) else {
        return writeln!(out, "not judged: {}\n", own_message(result));
    };
    writeln!(out, "{}", status_style(result.status).apply_to(verdict))?;
    write_indented(out, &lines)?;
    write_picture(out, result, folder)?;
    writeln!(out)
}

fn write_host(out: &mut impl Write, account: &Account) -> io::Result<()> {
    for HostError { text, call, fix } in account.host_errors() {
        writeln!(out, "{}: error: {text}", account.inspection.case)?;
        call.iter().try_for_each(|call| writeln!(out, "    call: {call}"))?;
        fix.iter().try_for_each(|fix| writeln!(out, "    fix: {fix}"))?;
        writeln!(out, "    blame: application\n")?;
    }
    account.when_mended().iter().try_for_each(|sentence| writeln!(out, "{sentence}"))?;
    let mut case_file = account.inspection.recorded_use.iter().flat_map(|own| &own.case_file);
    case_file.try_for_each(|file| writeln!(out, "The case is saved as {}\n", file.display()))
}
