//! `setup` and `doctor`. The downloads themselves are exercised by scripts/test, before any test runs.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::support::{chromacheck, find, folder, lacks, repository, run, write, write_script};

fn with_toolchain(root: &Path) -> Command {
    let mut command = chromacheck();
    command.env("CHROMACHECK_TOOLCHAIN", root).env_remove("VULKAN_SDK");
    command
}

#[test]
fn doctor_gives_cures_on_a_bare_machine() {
    let empty = folder();
    run(with_toolchain(empty.path()).arg("doctor").env("PATH", ""))
        .says("slangc was not found: run `chromacheck setup`")
        .says("run `chromacheck setup swiftshader`");
}

#[test]
fn doctor_misses_no_tool_after_setup() {
    if lacks(&["lavapipe"]) {
        return;
    }
    let report = run(chromacheck().arg("doctor").env("PATH", "").env_remove("VULKAN_SDK")).exits(0).stdout;
    let tools = report.split("\n\n").find_map(|section| section.strip_prefix("SPIR-V tools\n")).unwrap();
    assert!(tools.lines().all(|row| row.contains(" pinned ")), "{tools}");
}

#[test]
fn a_bad_compiler_or_package_is_refused() {
    for (arguments, message) in [
        (["doctor", "--compiler=dxx=/bin/sh"], "did you mean `dxc`"),
        (["doctor", "--compiler=dxc=/no/such/file"], "/no/such/file does not exist"),
        (["doctor", "--compiler=dxc"], "NAME=PATH"),
        (["setup", "slangc@1999"], "Published: 2026.14.1"),
        (["setup", "glslang@../x"], "give a version"),
    ] {
        run(chromacheck().args(arguments)).exits(2).says(message);
    }
}

#[test]
fn the_users_dxc_comes_before_the_third_partys_but_pinned_tools_before_path() {
    if lacks(&["dxc", "slangc"]) {
        return;
    }
    let own = folder();
    write_script(own.path(), "dxc", "echo 'libdxcompiler.so: 1.9(1-abcdef)(1.9.2607.3)'");
    write_script(own.path(), "slangc", "echo 2001.1");
    let found = run(chromacheck().arg("doctor").env("PATH", own.path()).env_remove("VULKAN_SDK")).says("1.9.2607.3");
    assert!(!found.stdout.contains("2001.1") && !found.stdout.contains("third party"), "{}", found.stdout);
    run(chromacheck().arg("doctor").arg(format!("--compiler=slang@old={}", own.path().display()))).says("2001.1");
}

#[test]
fn a_finished_setup_needs_no_python_and_a_moved_one_works() {
    if lacks(&["lavapipe", "slangc", "dxc"]) {
        return;
    }
    let installed = run(chromacheck().args(["setup", "--print-paths"]).env("PATH", "")).exits(0).stdout;
    let moved = folder();
    let dxc = installed.lines().last().unwrap();
    run(Command::new("cp").arg("-R").arg(dxc).arg(moved.path())).exits(0);
    run(with_toolchain(moved.path()).arg("doctor").env("PATH", "")).says("1.8.0.4597").says("compushady-lrtu");
    assert!(std::fs::read_to_string(find("lavapipe").unwrap()).unwrap().contains("\"../../../lib/"));
}

#[test]
fn a_wheel_comes_from_pips_mirror_whatever_pips_policy_and_a_wrong_hash_installs_nothing() {
    if lacks(&["python3"]) {
        return;
    }
    let home = folder();
    write(home.path(), "wheels/README", "");
    let make_wheel = "import sys, zipfile
with zipfile.ZipFile(sys.argv[1], 'w') as wheel:
    wheel.writestr('slangtorch-1.3.21.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: slangtorch\\nVersion: 1.3.21\\n')
    wheel.writestr('slangtorch-1.3.21.dist-info/WHEEL', 'Wheel-Version: 1.0\\n')";
    let wheel = home.path().join("wheels/slangtorch-1.3.21-py3-none-any.whl");
    run(Command::new("python3").args(["-c", make_wheel]).arg(wheel)).exits(0);
    let root = home.path().join("toolchain");
    let wheels = format!("file://{}/wheels", home.path().display()).replace(' ', "%20");
    write(home.path(), "constraints.txt", "slangtorch<1");
    let constraints = wheels.replace("/wheels", "/constraints.txt");
    let policy = format!("require-virtualenv = true\nrequire-hashes = true\nconstraint = {constraints}");
    let settings =
        write(home.path(), "pip.conf", format!("[global]\nno-index = true\nfind-links = {wheels}\n{policy}"));
    let mut setup = with_toolchain(&root);
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PIP_")) {
        setup.env_remove(name);
    }
    run(setup.args(["setup", "slangc@2026.12"]).env("PIP_CONFIG_FILE", settings)).exits(2).says("is pinned");
    assert!(!root.join("slangc@2026.12").exists());
}

/// Serves an unsigned sid that holds the package `driver`, but only when it is asked as a proxy is, by a whole address.
fn proxy_of_sid() -> String {
    let deb = "not unpacked";
    let described = |text: &str| (Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).join(""), text.len());
    let (hash, size) = described(deb);
    let packages =
        format!("Package: driver\nVersion: 1\nArchitecture: amd64\nFilename: d.deb\nSize: {size}\nSHA256: {hash}\n");
    let (hash, size) = described(&packages);
    let release = format!("Suite: unstable\nCodename: sid\nSHA256:\n {hash} {size} main/binary-amd64/Packages\n");
    let files = [("/Release", release), ("/Packages", packages), ("/d.deb", deb.to_owned())];
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).join(" ");
            let wanted = head.split(' ').nth(1).filter(|wanted| wanted.starts_with("http://"));
            let file = files.iter().find(|(name, _)| wanted.is_some_and(|wanted| wanted.ends_with(name)));
            let (status, body) = file.map_or(("404 Not Found", ""), |(_, body)| ("200 OK", body));
            _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    address
}

#[test]
fn sid_comes_through_apts_mirror_and_proxy_whatever_apts_policy() {
    if lacks(&["python3", "apt-get"]) {
        return;
    }
    // Only Debian can sign for its keyring, so the source is marked as trusted in the keyring's place.
    let download = "import fetch, pathlib, sys
fetch.DEBIAN_KEYRING = type('Keyring', (str,), {'exists': lambda _: True})('/dev/null trusted=yes')
print(*fetch.download_from(['sid'], pathlib.Path(sys.argv[1]), 'x86_64', 'driver'))";
    let proxy = proxy_of_sid();
    for (file, policy) in [
        ("apt.conf", "APT::Default-Release bookworm;"),
        ("apt.conf.d/hook", "APT::Update::Pre-Invoke { false; };"),
        ("preferences", "Package: *\nPin: release a=unstable\nPin-Priority: -1"),
        ("preferences.d/pin", "Package: driver\nPin: version *\nPin-Priority: -1"),
    ] {
        let (etc, work) = (folder(), folder());
        write(etc.path(), file, format!("{policy}\n"));
        write(etc.path(), "sources.list", format!("deb {proxy}/debian bookworm main\n"));
        write(etc.path(), "apt.conf.d/proxy", format!("Acquire::http::Proxy \"{proxy}\";\n"));
        let mut python = Command::new("python3");
        python.args(["-Bc", download]).arg(work.path()).current_dir(repository("harness/compilers/src/setup"));
        python.env("APT_CONFIG", write(etc.path(), "root", format!("Dir::Etc \"{}\";\n", etc.path().display())));
        run(python.env_remove("CHROMACHECK_DEBIAN_MIRROR").env_remove("no_proxy")).exits(0).says("driver_1_amd64.deb");
    }
}

#[test]
fn an_interrupted_setup_leaves_nothing_and_concurrent_ones_install_once() {
    let home = folder();
    let root = home.path().join("toolchain");
    let setup = || {
        let mut command = with_toolchain(&root);
        command.args(["setup", "swiftshader"]).env("PATH", format!("{}:/usr/bin:/bin", home.path().display()));
        command
    };
    write_script(home.path(), "python3", r#"touch "$3/half"; kill -KILL $PPID"#);
    assert_eq!(run(&mut setup()).code, None);
    assert!(!root.join("swiftshader").exists());

    write_script(home.path(), "python3", r#"echo >> "$0.calls"; sleep 0.2; touch "$3/whole""#);
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| run(&mut setup()).exits(0))));
    assert_eq!(std::fs::read(home.path().join("python3.calls")).unwrap().len(), 1);
    assert!(root.join("swiftshader/whole").exists() && !root.join("swiftshader/half").exists());
}

#[test]
fn packages_install_side_by_side_and_one_that_fails_leaves_the_other_whole() {
    let home = folder();
    let root = home.path().join("toolchain");
    // Each download waits for the other to begin, and then that of a wheel fails.
    let script = r#"touch "$0.$2"
for _ in $(seq 200); do [ -e "$0.wheel" ] && [ -e "$0.debian" ] && touch "$3/whole" && break; sleep 0.1; done
[ "$2" = debian ]"#;
    write_script(home.path(), "python3", script);
    let path = format!("{}:/usr/bin:/bin", home.path().display());
    run(with_toolchain(&root).args(["setup", "swiftshader", "slangc@2026.12"]).env("PATH", path))
        .exits(2)
        .says("cannot install slangc");
    assert!(root.join("swiftshader/whole").exists() && !root.join("slangc@2026.12").exists());
}
