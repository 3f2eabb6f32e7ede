//! A compiler is known by its contents, and what lies behind a launcher is never cached.

use std::fs::{self, File};

use super::*;
use crate::support::{find, lacks};

fn seconds(folder: &Path, compiler: &Path) -> f64 {
    let mut command = command(folder, &[Job::new("glslang", "glsl", GLSL)]);
    let (outcomes, seconds) = finish(command.arg(format!("--compiler=glslang={}", compiler.display())));
    outcomes[0].is("Module", "");
    seconds
}

#[test]
fn a_compiler_that_changes_under_the_same_size_and_time_is_another_compiler() {
    if lacks(&["glslang"]) {
        return;
    }
    let (folder, real) = (support::folder(), find("glslang").unwrap());
    let copy = write(folder.path(), "bin/glslang", "");
    std::os::unix::fs::symlink(real.with_file_name("../lib"), folder.path().join("lib")).unwrap();
    let time = fs::metadata(&real).unwrap().modified().unwrap();
    for last_byte in ["a", "b"] {
        // Another process writes it, as in `write_script`.
        let install = r#"{ cat "$0"; printf $2; } > "$1" && chmod +x "$1""#;
        run(Command::new("sh").args(["-c", install]).args([&real, &copy]).arg(last_byte)).exits(0);
        File::open(&copy).unwrap().set_modified(time).unwrap();
        settle();
        assert!(seconds(folder.path(), &copy) > 0.0);
        assert_eq!(seconds(folder.path(), &copy), 0.0);
    }
}

#[test]
fn a_launcher_is_run_every_time_whether_it_is_a_script_or_a_binary() {
    if lacks(&["glslang", "cc"]) {
        return;
    }
    let (folder, real) = (support::folder(), find("glslang").unwrap());
    let script = support::write_script(folder.path(), "script", &format!("exec '{}' \"$@\"", real.display()));
    let source = format!("#include <unistd.h>\nint main(int n, char **words) {{ return execv({real:?}, words); }}");
    let binary = write(folder.path(), "bin/glslang", "");
    run(Command::new("cc").arg(write(folder.path(), "a.c", source)).arg("-o").arg(&binary)).exits(0);
    // A compiler's libraries that merely lie beside it prove nothing.
    std::os::unix::fs::symlink(real.with_file_name("../lib"), folder.path().join("lib")).unwrap();
    settle();
    for launcher in [&script, &script, &binary, &binary] {
        assert!(seconds(folder.path(), launcher) > 0.0);
    }
}
