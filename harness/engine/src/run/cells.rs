//! Test names as cells of a table, and the rows of a table as deqp-runner or a spreadsheet saves it.

use std::borrow::Cow;

use csv_core::{Reader, ReaderBuilder};

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
/// Spreadsheets keep it as they keep any text, and deqp-runner, which knows no quoting, takes it as part of the name.
const GUARD: &str = "./";
const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// A test's name, written so that no spreadsheet computes it.
pub fn name_as_cell(name: &str) -> Cow<'_, str> {
    if name.starts_with(FORMULA_STARTS) { format!("{GUARD}{name}").into() } else { name.into() }
}

pub fn name_in_cell(cell: &str) -> &str {
    cell.strip_prefix(GUARD).filter(|name| name.starts_with(FORMULA_STARTS)).unwrap_or(cell)
}

pub enum Row {
    Blank,
    Comment(String),
    /// Trimmed, and without the empty ones at the end.
    Cells(Vec<String>),
}

/// Reads one line at a time, so that a stray quote in a comment cannot swallow the lines after it.
pub struct Rows([Reader; DELIMITERS.len()]);

impl Rows {
    pub fn new() -> Self {
        Self(DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter as u8).build()))
    }

    pub fn read(&mut self, line: &str) -> Row {
        if let Some(words) = line.strip_prefix('#') {
            return Row::Comment(words.trim_end_matches(DELIMITERS).trim().to_owned());
        }
        // No name holds a delimiter, so the first in a line is the one in use.
        let first = line.chars().find_map(|c| DELIMITERS.iter().position(|&delimiter| delimiter == c));
        let reader = &mut self.0[first.unwrap_or(0)];
        reader.reset();
        let (mut text, mut ends) = (vec![0; line.len() + 1], vec![0; line.len() + 1]);
        let (.., some) = reader.read_record(line.as_bytes(), &mut text, &mut ends);
        let (.., last) = reader.read_record(&[], &mut [0], &mut ends[some..]);
        let bounds = [0].iter().chain(&ends).zip(&ends[..some + last]);
        let mut cells: Vec<_> =
            bounds.map(|(&from, &to)| String::from_utf8_lossy(&text[from..to]).trim().to_owned()).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        match cells.first() {
            None => Row::Blank,
            Some(first) if first.starts_with('#') => Row::Comment(cells.join(", ")[1..].trim().to_owned()),
            Some(_) => Row::Cells(cells),
        }
    }
}
