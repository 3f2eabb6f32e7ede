//! The cures that were tried, and what Mesa's drivers make of them.

use itertools::Itertools;

use chromacheck_engine::results::Status;
use chromacheck_engine::results::inspection::{Cure, Cures, MesaCell, MesaRow, MesaTable};

use crate::causes::Standing;
use crate::html::markup::{Html, all, badge, copyable, each, fact, h, paragraphs, prose, table};
use crate::html::stored::Stored;
use crate::inspection::account::{MESA_KEY, NO_CURE, mesa_status, mesa_title, proof};

/// `shader` is the id of the shader's section.
pub fn cure_id(shader: &str, number: usize) -> String {
    format!("{shader}-cure-{number}")
}

pub fn cures(Cures { proved, obstacles }: &Cures, shader: &str, stored: Stored) -> Html {
    let shown = proved.iter().zip(1..).map(|(own, number)| {
        let compilers = own.compilers.iter().unique().join(", ");
        let title = format!("Cure {number} of {}: {} ({compilers})", proved.len(), own.title);
        all!(h!("h3", prose(&title)).with("id", cure_id(shader, number)).with("tabindex", -1), cure(own, stored))
    });
    all!(each(shown), paragraphs(proved.is_empty().then_some(NO_CURE)), paragraphs(obstacles))
}

fn cure(cure: &Cure, stored: Stored) -> Html {
    let command = |text: &String| h!("p", copyable(h!("kbd.mono", text), "the command"));
    let descriptors = paragraphs(&cure.descriptors).if_any().unwrap_or(all!("none changes"));
    let facts = h!(
        "dl",
        fact("tried", proof(cure.proof)),
        fact("command", each(cure.commands.iter().map(command))),
        fact("descriptors", descriptors),
        fact("note", paragraphs(&cure.notes)),
        fact("saved as", cure.saved_as.as_ref().map(|path| h!("code", path.display().to_string()))),
        fact("apply with", cure.apply_with.as_ref().map(command)),
    );
    let line = |line: &str| match line.chars().next() {
        _ if line.starts_with("+++") || line.starts_with("---") => h!("span.quiet", line),
        Some('+') => h!("ins", line),
        Some('-') => h!("del", line),
        _ => h!("span", line),
    };
    let diff = h!("pre.diff", each(cure.diff.split_inclusive('\n').map(line))).if_any();
    let picture = cure.picture.as_ref().and_then(|path| stored.figure("With this cure", path));
    h!("div.cure.card.padded", h!("div", facts, diff), picture)
}

pub fn mesa(MesaTable { version, drivers, rows }: &MesaTable) -> Html {
    let cell = |&cell: &MesaCell| {
        let standing = match mesa_status(cell) {
            Status::Pass => Standing::Fine,
            Status::Skip => Standing::Unjudged,
            _ => Standing::Unexpected,
        };
        badge(standing, &cell.to_string())
    };
    let row = |row: &MesaRow| [all!(mesa_title(row))].into_iter().chain(row.cells.iter().map(cell)).collect();
    let headings = [all!()].into_iter().chain(drivers.iter().map(|names| all!(names.join(" ")))).collect();
    all!(
        h!("h3", format!("On Mesa {version}, with no GPU")),
        table([headings].into_iter().chain(rows.iter().map(row)).collect()),
        h!("p.quiet", prose(MESA_KEY)),
    )
}
