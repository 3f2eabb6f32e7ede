//! Names in a case or a pack never lead a write out of `--out`.

use std::collections::BTreeMap;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use crate::support::{PLAIN_CASE, Ran, chromacheck, folder, lacks, run, write};

/// Deep enough that every `..` of these tests stays in the temporary folder, where it is seen.
const WORK: &str = "a/b/c/d/work";

/// Runs in the work folder, and requires that nothing but `out` there has changed.
#[track_caller]
fn confined(top: &Path, out: &str, words: &str) -> Ran {
    let work = top.join(WORK);
    let others = || -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = walkdir::WalkDir::new(top).into_iter().map(|entry| entry.unwrap().into_path());
        paths.filter(|path| !path.starts_with(work.join(out))).map(|it| (it.clone(), std::fs::read(it).ok())).collect()
    };
    let before = others();
    let ran = run(chromacheck().current_dir(&work).args(words.split(' ')).args(["--out", out]));
    let after = others();
    assert!(after == before, "`{words}` changed what is not in {out}: {:#?}", after.keys());
    ran
}

#[test]
fn a_cases_name_and_labels_name_no_file() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let top = folder();
    for name in ["../../../escaped".into(), top.path().join("escaped"), r"..\..\escaped".into(), "..".into()] {
        let name = serde_json::json!(name);
        let case = format!("{PLAIN_CASE}name: {name}\ncompilers: [{{name: glslang, label: {name}}}]\n");
        write(&top.path().join(WORK), "case.yaml", case);
        confined(top.path(), "out", "run case.yaml --driver lavapipe --images all").exits(0).says("1 pass");
    }
}

#[test]
fn a_golden_is_written_only_as_a_png_below_its_folder() {
    let top = folder();
    for name in
        ["../escaped.png".into(), top.path().join("escaped.png"), "in/../../escaped.png".into(), "case.yaml".into()]
    {
        write(&top.path().join(WORK), "case.yaml", format!("{PLAIN_CASE}golden: {}\n", serde_json::json!(name)));
        confined(top.path(), "out", "golden case.yaml").exits(2).says("only a .png in or below");
    }
}

/// Replaces text in a pack's index, under a checksum that is right again.
fn edit_index(pack: &[u8], from: &str, to: &str) -> Vec<u8> {
    let line_end = |bytes: &[u8]| bytes.iter().position(|&byte| byte == b'\n').unwrap();
    let mut body = Vec::new();
    GzDecoder::new(&pack[line_end(pack) + 1..]).read_to_end(&mut body).unwrap();
    let (index, blobs) = body.split_at(line_end(&body));
    let index = str::from_utf8(index).unwrap();
    assert!(index.contains(from), "{index}");
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(&[index.replace(from, to).as_bytes(), blobs].concat()).unwrap();
    let compressed = encoder.finish().unwrap();
    [format!("chromacheck-pack 1 {}\n", blake3::hash(&compressed)).into_bytes(), compressed].concat()
}

#[test]
fn a_packs_file_names_reach_no_further_than_the_results_and_the_reproducer() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let top = folder();
    let work = top.path().join(WORK);
    let include = "#version 450\n    #extension GL_GOOGLE_include_directive : require\n    #include \"part.h\"";
    let failing = PLAIN_CASE.replace("#version 450", include) + "compilers: glslang\ninject: {sampler: {model: bt601}}";
    write(&work, "case.yaml", failing);
    write(&work, "part.h", "// Nothing.\n");
    confined(top.path(), "a.pack", "pack case.yaml").exits(0);
    let pack = std::fs::read(work.join("a.pack")).unwrap();

    let absolute = top.path().join("escaped.h").display().to_string();
    for (from, to, code) in
        [("part.h", "../../../escaped.h", 0), ("part.h", &absolute, 2), ("case.yaml", "../../x.yaml", 0)]
    {
        write(&work, "a.pack", edit_index(&pack, from, to));
        confined(top.path(), "results", "run a.pack --driver lavapipe").exits(1).says("wrong-matrix");
        _ = std::fs::remove_dir_all(work.join("bug"));
        confined(top.path(), "bug", "repro results glslang --no-shrink").exits(code);
    }
}
