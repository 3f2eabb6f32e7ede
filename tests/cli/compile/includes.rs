//! Includes, and the cache that must follow them.

use super::*;
use crate::support::lacks;

fn entry_using(name: &str) -> String {
    format!("Texture2D {name};\nfloat4 colour() {{ return {name}.Load(int3(0, 0, 0)); }}\n")
}

#[test]
fn the_cache_follows_edited_and_shadowed_includes_and_survives_damage() {
    if lacks(&COMPILERS) {
        return;
    }
    let folder = support::folder();
    let root = folder.path();
    let text = "#include \"../outer.h\"\nfloat4 main() : SV_Target { return colour(); }\n";
    write(root, "src/shader.hlsl", "The contents are compiled, not this file.");
    write(root, "outer.h", "#include \"inner.h\"\n");
    let jobs = COMPILERS.map(|compiler| {
        let job = Job::new(compiler, "hlsl", text).build("flags", ["-Ifirst", "-Isecond"]);
        job.source("folder", root.join("src")).source("working_folder", root)
    });
    let seconds_to_find = |name: &str| {
        let (outcomes, seconds) = finish(&mut command(root, &jobs));
        outcomes.iter().for_each(|outcome| assert!(outcome.is("Module", "").holds(name), "{}", outcome.text));
        seconds
    };
    for (file, name) in [
        ("second/inner.h", "original"),
        ("second/inner.h", "modified"),
        ("first/inner.h", "earlier"),
        ("inner.h", "shadowing"),
    ] {
        write(root, file, entry_using(name));
        settle();
        assert!(seconds_to_find(name) > 0.0);
        assert_eq!(seconds_to_find(name), 0.0);
    }
    write(root, "src/unrelated.h", "");
    assert_eq!(seconds_to_find("shadowing"), 0.0);
    for entry in std::fs::read_dir(root.join("cache/modules")).unwrap().flatten() {
        let mut bytes = std::fs::read(entry.path()).unwrap();
        bytes[100] ^= 1;
        std::fs::write(entry.path(), bytes).unwrap();
    }
    assert!(seconds_to_find("shadowing") > 0.0);
    assert_eq!(seconds_to_find("shadowing"), 0.0);
}

#[test]
fn imports_and_names_from_macros_are_never_stale() {
    if lacks(&COMPILERS) {
        return;
    }
    let folder = support::folder();
    let main = "float4 main() : SV_Target { return colour(); }";
    let jobs = [
        Job::new("slangc", "slang", &format!("import video.my_colour;\n{main}")),
        Job::new("slangc", "slang", &format!("import \"my lib/a.slang\";\n{main}")),
        Job::new("glslang", "hlsl", &format!("#/**/include \"my lib/a.slang\"\n{main}")),
        Job::new("dxc", "hlsl", &format!("#define FILE \"video/my-colour.slang\"\n#include FILE\n{main}")),
    ];
    let jobs = jobs.map(|job| job.source("folder", folder.path()));
    for name in ["original", "modified"] {
        write(folder.path(), "video/my-colour.slang", entry_using(name));
        write(folder.path(), "my lib/a.slang", entry_using(name));
        settle();
        for is_warm in [false, true] {
            let (outcomes, seconds) = finish(&mut command(folder.path(), &jobs));
            outcomes.iter().for_each(|outcome| assert!(outcome.is("Module", "").holds(name)));
            assert_eq!(seconds == 0.0, is_warm);
        }
    }
}

#[test]
#[cfg(unix)]
fn a_link_that_is_turned_to_another_file_is_followed() {
    if lacks(&COMPILERS) {
        return;
    }
    let folder = support::folder();
    let (root, main) = (folder.path(), "float4 main() : SV_Target { return colour(); }");
    let mut jobs = COMPILERS.map(|it| Job::new(it, "hlsl", &format!("#include \"a/link/b.slang\"\n{main}"))).to_vec();
    jobs.push(Job::new("slangc", "slang", &format!("import a.link.b;\n{main}")));
    let jobs = Vec::from_iter(jobs.into_iter().map(|job| job.source("folder", root)));
    let (link, names) = (write(root, "a/link", ""), ["original", "modified"]);
    names.iter().for_each(|name| _ = write(root, &format!("{name}/b.slang"), entry_using(name)));
    for name in names {
        std::fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink(root.join(name), &link).unwrap();
        settle();
        finish(&mut command(root, &jobs)).0.iter().for_each(|outcome| assert!(outcome.is("Module", "").holds(name)));
    }
}

#[test]
fn a_precompiled_slang_module_is_never_stale() {
    if lacks(&["slangc"]) {
        return;
    }
    let folder = support::folder();
    let job = Job::new("slangc", "slang", "import a;\nfloat4 main() : SV_Target { return colour(); }");
    let jobs = [job.source("folder", folder.path())];
    for name in ["original", "modified"] {
        write(folder.path(), "sources/a.slang", entry_using(name));
        let mut slangc = Command::new(support::find("slangc").unwrap());
        run(slangc.current_dir(&folder).args(["sources/a.slang", "-o", "a.slang-module"])).exits(0);
        settle();
        assert!(finish(&mut command(folder.path(), &jobs)).0[0].is("Module", "").holds(name));
    }
}

#[test]
fn a_file_that_was_missing_is_noticed_when_it_comes() {
    if lacks(&COMPILERS) {
        return;
    }
    let folder = support::folder();
    let main = "float4 main() : SV_Target { return colour(); }";
    let optional = format!("#if __has_include(\"a.h\")\n#include \"a.h\"\n#else\n{}#endif\n{main}", entry_using("old"));
    let mut jobs = COMPILERS.map(|compiler| Job::new(compiler, "hlsl", &format!("#include \"a.h\"\n{main}"))).to_vec();
    jobs.push(Job::new("dxc", "hlsl", &optional));
    let jobs = Vec::from_iter(jobs.into_iter().map(|job| job.source("folder", folder.path())));
    let (outcomes, _) = finish(&mut command(folder.path(), &jobs));
    outcomes[..4].iter().for_each(|outcome| _ = outcome.is("Rejected", "a.h"));
    assert!(outcomes[4].is("Module", "").holds("old"));
    write(folder.path(), "a.h", entry_using("arrived"));
    finish(&mut command(folder.path(), &jobs)).0.iter().for_each(|it| assert!(it.is("Module", "").holds("arrived")));
}

#[test]
fn a_name_with_folders_is_shadowed_from_above_and_below_and_through_a_plain_copy() {
    if lacks(&["glslang"]) {
        return;
    }
    let folder = support::folder();
    let root = folder.path();
    write(root, "one/two/unrelated", "");
    write(root, "far/away/unrelated", "");
    let text = "#include \"../parts/a.h\"\nfloat4 main() : SV_Target { return colour(); }";
    let job = Job::new("glslang", "hlsl", text).build("flags", ["-Ifar/away"]);
    let jobs = [job.source("folder", root.join("one/two")).source("working_folder", root)];
    for (file, name) in [("far/parts/a.h", "original"), ("one/parts/a.h", "shadowing")] {
        write(root, file, entry_using(name));
        settle();
        assert!(finish(&mut command(root, &jobs)).0[0].is("Module", "").holds(name));
        assert_eq!(finish(&mut command(root, &jobs)).1, 0.0);
    }
    let jobs = [jobs[0].clone().source("contents", text.replace("../parts/a.h", "b.h"))];
    for name in ["marked", "edited"] {
        write(root, "one/two/b.h", format!("\u{feff}{}", entry_using(name)));
        settle();
        assert!(finish(&mut command(root, &jobs)).0[0].is("Module", "").holds(name));
    }
}

#[test]
fn embedded_includes_work_and_an_unwritable_cache_is_harmless() {
    if lacks(&COMPILERS) {
        return;
    }
    let folder = support::folder();
    write(folder.path(), "cache", "a file where the folder should be");
    let text = "#include \"parts/colour.h\"\nfloat4 main() : SV_Target { return colour(); }\n";
    let embedded = [("parts/colour.h", entry_using("embedded"))];
    let mut jobs = COMPILERS.map(|compiler| Job::new(compiler, "hlsl", text).source("embedded", &embedded)).to_vec();
    jobs.push(Job::new("dxc", "hlsl", HLSL).source("name", folder.path().join("escaped.hlsl")));
    let (outcomes, _) = finish(&mut command(folder.path(), &jobs));
    outcomes[..4].iter().for_each(|outcome| assert!(outcome.is("Module", "").holds("embedded")));
    outcomes[4].is("Error", "not a name for a source file");
}
