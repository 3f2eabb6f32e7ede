//! SPIR-V as a C array, the form in which many projects keep their shaders.

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use spirv::MAGIC_NUMBER;

use super::{spirv_words, text};

/// Whether the file is text with a SPIR-V module in it.
pub fn is_in(file: &[u8]) -> bool {
    !arrays(&text::decode(file)).is_empty()
}

/// The binary of a SPIR-V file: the array in it, or else the file as it is.
pub fn unwrapped(file: Vec<u8>) -> Result<Vec<u8>> {
    if spirv_words::is_binary(&file) {
        return Ok(file);
    }
    match &arrays(&text::decode(&file))[..] {
        [] => Ok(file),
        [array] => array.bytes(),
        several => bail!(
            "it holds {} SPIR-V modules, on lines {}: put the one to check in a file of its own",
            several.len(),
            several.iter().map(|array| array.line).join(", ")
        ),
    }
}

/// A list of numbers that starts with SPIR-V's magic number.
struct Array {
    line: usize,
    /// The size of an element in bytes.
    width: usize,
    numbers: Vec<u64>,
}

impl Array {
    fn new(line: usize, numbers: Vec<u64>) -> Option<Self> {
        let starts_a_module = |&width: &usize| {
            let bytes = numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(width));
            bytes.take(4).eq(MAGIC_NUMBER.to_le_bytes())
        };
        let width = [1, 2, 4, 8].into_iter().filter(starts_a_module).find(|&width| fits(numbers[0], width))?;
        // The magic number alone is a constant in the code that loads the module.
        (numbers.len() * width > 8).then_some(Self { line, width, numbers })
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let Self { line, width, numbers } = self;
        if let Some(number) = numbers.iter().find(|&&number| !fits(number, *width)) {
            bail!("the array on line {line} has {}-bit elements, and {number:#x} is too large for one", width * 8);
        }
        let mut bytes = numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(*width)).collect_vec();
        // Some tools pad the array, or end it with a NUL. A module's last word is never zero.
        let last = bytes.iter().rposition(|&byte| byte != 0).context("the array is empty")?;
        bytes.truncate((last + 1).next_multiple_of(4));
        Ok(bytes)
    }
}

fn fits(number: u64, width: usize) -> bool {
    number <= u64::MAX >> (64 - 8 * width)
}

/// Finds the lists by their contents, since each tool declares them differently and some write no declaration.
fn arrays(code: &str) -> Vec<Array> {
    let (mut arrays, mut numbers, mut start) = (Vec::new(), Vec::new(), 0);
    for (line, token) in tokens(code).chain([(0, "")]).filter(|(_, token)| *token != ",") {
        match integer(token) {
            Some(number) if numbers.is_empty() => (start, numbers) = (line, vec![number]),
            Some(number) => numbers.push(number),
            None => arrays.extend(Array::new(start, std::mem::take(&mut numbers))),
        }
    }
    arrays
}

/// Each word or sign outside comments, with its line.
fn tokens(mut rest: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut line = 1;
    let pieces = std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = match first {
            '/' if rest.starts_with("//") => rest.find('\n'),
            '/' if rest.starts_with("/*") => rest[2..].find("*/").map(|end| end + 4),
            _ if first.is_alphanumeric() => rest.find(|c: char| !c.is_alphanumeric() && c != '_'),
            _ => Some(first.len_utf8()),
        };
        let piece;
        (piece, rest) = rest.split_at(length.unwrap_or(rest.len()));
        line += piece.matches('\n').count();
        Some((line, piece))
    });
    pieces.filter(|(_, piece)| !piece.trim().is_empty() && !piece.starts_with("//") && !piece.starts_with("/*"))
}

fn integer(token: &str) -> Option<u64> {
    let digits = token.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
        None => digits.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MODULE: [u8; 12] = [3, 2, 0x23, 7, 0, 0, 1, 0, 0x38, 0, 1, 0];

    #[test]
    fn an_array_is_read_whatever_its_width_and_whatever_is_around_it() {
        for code in [
            "// 0x07230203,1,2,3\n#pragma once\nconst uint32_t a2[3] = {\n\t0x07230203,0x00010000, /* 7, */ 0x00010038\n};",
            "0x07230203,0x00010000,\r\n0x00010038\r\n",
            "#define MAGIC 0x07230203\nauto a = std::array{119734787u, 65536U, 0X10038ul, };",
            "#if 0\n; Bound: 20\n#endif\nBYTE a[] = {3, 2, 35, 7, 0, 0, 1, 0, 56, 0, 1, 0, 0};\nint a_len = 12;",
            "uint16_t a[] = {0x0203, 0x0723, 0, 1, 0x38, 1};",
            "uint64_t a[] = {0x0001000007230203, 0x0000000000010038};",
        ] {
            assert_eq!(unwrapped(code.into()).unwrap(), MODULE, "{code}");
        }
    }

    #[test]
    fn an_array_that_cannot_be_read_for_certain_is_refused() {
        let error = |code: &str| unwrapped(code.into()).unwrap_err().to_string();
        assert!(
            error("a = {0x07230203, 1, 2};\n\nb = {0x07230203, 1, 2};").contains("2 SPIR-V modules, on lines 1, 3")
        );
        assert!(error("{3, 2, 35, 7, 0, 0, 1, 0, 256}").contains("0x100 is too large"));
        assert!(!is_in(b"float weights[] = {1, 2, 3, 4};"));
    }
}
