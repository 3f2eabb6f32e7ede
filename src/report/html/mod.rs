//! `index.html`. It holds a summary of every test, and loads the details from files beside it when they are asked for.

mod cause;
mod details;
mod summary;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use sha2::{Digest, Sha256};

use chromacheck_core::file::write_file;
use chromacheck_engine::results::{HTML, Results};

const PAGE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");
const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("page/data.js"),
    include_str!("page/elements.js"),
    include_str!("page/overview.js"),
    include_str!("page/pictures.js"),
    include_str!("page/test.js"),
    include_str!("page/main.js"),
);

pub fn write(results: &Results, folder: &Path) -> Result<()> {
    details::write(results, folder)?;
    // A browser hashes a script after dropping the carriage returns that a Windows checkout adds.
    let script = SCRIPT.replace('\r', "");
    // With `<` escaped, no text in the summary can close its script element.
    let summary = serde_json::to_string(&summary::Summary::of(results))?.replace('<', "\\u003c");
    // The summary goes in last, so that nothing in it is taken for a placeholder.
    let page = PAGE
        .replace("{{hash}}", &base64::prelude::BASE64_STANDARD.encode(Sha256::digest(&script)))
        .replace("{{style}}", STYLE)
        .replace("{{script}}", &script)
        .replace("{{summary}}", &summary);
    write_file(&folder.join(HTML), |out| Ok(out.write_all(page.as_bytes())?))
}
