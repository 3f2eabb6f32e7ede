//! The cures that were tried for a shader, and what Mesa's drivers make of them.

use std::io::{self, Write};

use console::style;
use itertools::Itertools;

use chromacheck_engine::results::inspection::{Cure, Cures, MesaCell, MesaRow, MesaTable};

use super::account::{MESA_KEY, NO_CURE, mesa_status, mesa_title, proof};
use crate::table::{style as status_style, write_columns};

pub trait Terminal: Write {
    /// Writes `bytes` as they are, whatever their encoding and line ends, if that is safe. Returns whether it was.
    fn write_verbatim(&mut self, bytes: &[u8]) -> io::Result<bool>;
}

pub fn write_cures(out: &mut impl Terminal, Cures { proved, obstacles }: &Cures) -> io::Result<()> {
    proved.iter().zip(1..).try_for_each(|(cure, number)| write_cure(out, cure, number, proved.len()))?;
    if proved.is_empty() {
        writeln!(out, "\n{NO_CURE}")?;
    }
    obstacles.iter().try_for_each(|obstacle| writeln!(out, "\nnote: {obstacle}"))
}

fn write_cure(out: &mut impl Terminal, cure: &Cure, number: usize, count: usize) -> io::Result<()> {
    let title = format!("Cure {number} of {count}: {} ({})", cure.title, cure.compilers.iter().unique().join(", "));
    writeln!(out, "\n{}", style(title).bold())?;
    writeln!(out, "    tried: {}", proof(cure.proof))?;
    cure.commands.iter().try_for_each(|command| writeln!(out, "    command: {command}"))?;
    cure.descriptors.iter().try_for_each(|change| writeln!(out, "    descriptor {change}"))?;
    if cure.descriptors.is_empty() {
        writeln!(out, "    no descriptor changes")?;
    }
    cure.notes.iter().try_for_each(|note| writeln!(out, "    note: {note}"))?;
    cure.saved_as.iter().try_for_each(|shader| writeln!(out, "    saved as {}", shader.display()))?;
    cure.apply_with.iter().try_for_each(|command| writeln!(out, "    apply with: {command}"))?;
    // A diff that is piped to `patch` applies only if it has the file's own bytes. Stored results lack those.
    if !cure.exact_diff.is_empty() && out.write_verbatim(&cure.exact_diff)? {
        return Ok(());
    }
    cure.diff.lines().try_for_each(|line| match line.chars().next() {
        Some('+') => writeln!(out, "{}", style(line).green()),
        Some('-') => writeln!(out, "{}", style(line).red()),
        _ => writeln!(out, "{line}"),
    })
}

pub fn write_mesa(out: &mut impl Write, MesaTable { version, drivers, rows }: &MesaTable) -> io::Result<()> {
    let styled = |&cell: &MesaCell| status_style(mesa_status(cell)).apply_to(cell).to_string();
    let line = |row: &MesaRow| [mesa_title(row)].into_iter().chain(row.cells.iter().map(styled)).collect();
    let headings =
        [0, 1].map(|at| [String::new()].into_iter().chain(drivers.iter().map(|it| it[at].clone())).collect());
    writeln!(out, "{}", style(format!("On Mesa {version}, with no GPU:")).bold())?;
    write_columns(out, &headings.into_iter().chain(rows.iter().map(line)).collect_vec())?;
    writeln!(out, "{MESA_KEY}\n")
}
