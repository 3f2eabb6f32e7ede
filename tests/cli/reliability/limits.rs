//! What happens at a limit.

use super::*;

fn list(text: String) -> Ran {
    let folder = folder();
    write(folder.path(), "a.frag", SHADER);
    run(chromacheck().arg("list").arg(write(folder.path(), "a.yaml", text)))
}

#[test]
fn a_file_may_hold_many_cases() {
    let case = |number| format!("---\nname: c{number}\nshader: {{file: a.frag}}\ncompilers: glslang\n");
    assert_eq!(list((0..1100).map(case).collect()).exits(0).stdout.lines().count(), 1100);
}

#[test]
fn a_limit_of_yaml_is_told_in_plain_words() {
    let numbers = format!("values:\n  a: &a [{}]\n", ["1"; 5000].join(","));
    let aliases: String = (0..201).map(|number| format!("  b{number}: *a\n")).collect();
    list(format!("{PLAIN_CASE}{numbers}{aliases}")).exits(2).says("more than the limit of 1000000 keys, values");
}

#[test]
#[cfg(target_os = "linux")]
fn a_frame_that_cannot_fit_is_refused_before_anything_is_run() {
    if lacks(&["glslang", "lavapipe"]) {
        return;
    }
    let folder = folder();
    write(folder.path(), "a.frag", SHADER);
    write(folder.path(), "a.yaml", format!("{PLAIN_CASE}compilers: glslang\nframe: {{size: 8192x8192}}"));
    write(folder.path(), "b.yaml", format!("{PLAIN_CASE}compilers: glslang\nframe: {{size: 4096x4096}}\noutput: auto"));
    for words in ["run a.yaml", "run b.yaml", "check a.frag --with glslang --size 8192x8192"] {
        let script = format!("ulimit -v 4000000; exec \"$0\" {words} --driver lavapipe --out out");
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(&folder).args(["-c", &script, crate::support::EXECUTABLE]).env("CHROMACHECK_CACHE", "cache");
        run(&mut shell).exits(2).says("would need about").says("`ulimit -v` leaves");
        assert!(!folder.path().join("out").exists());
    }
}
