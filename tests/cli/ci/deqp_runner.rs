use super::*;
use crate::support::EXECUTABLE;

fn drive(farm: &Farm, faults: &str, options: &str) -> Ran {
    let mut command = Command::new("deqp-runner");
    command.current_dir(farm.0.path()).envs(farm.shim_variables(faults));
    command.envs(chromacheck().get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.args(["run", "--deqp", EXECUTABLE, "--caselist", "list.txt", "--output", "deqp", "-j1"]);
    run(command.args(options.split_whitespace()).arg("--").arg(farm.path("cases")).arg("--driver").arg(&SHIM.manifest))
}

fn farm(cases: &[(&str, &[&str])]) -> Option<Farm> {
    let farm = Farm::with(cases).filter(|_| !lacks(&["deqp-runner"]))?;
    farm.write("list.txt", run(&mut farm.command("list cases")).exits(0).stdout);
    Some(farm)
}

#[test]
fn deqp_runner_finds_what_run_finds_and_reads_its_files() {
    let cases: [(_, &[_]); 3] = [("a", &[SOUND, MODELS]), ("hazard", &[SPLIT, HAZARD]), ("red", &[SPLIT])];
    let Some(farm) = farm(&cases) else { return };
    run(&mut farm.faulty("crash", "")).exits(1);
    drive(&farm, "crash chatter", "").exits(1);
    assert_eq!(farm.csv("deqp/results.csv"), farm.csv("out/results.csv"));
    assert!(farm.read("out/next-baseline.txt").contains(",Fail,luma-only"));
    drive(&farm, "crash", "--baseline out/next-baseline.txt").exits(0);

    let junit = ["junit", "--results", "out/results.csv", "--testsuite", "x", "-o", "junit.xml"];
    run(Command::new("deqp-runner").current_dir(farm.0.path()).args(junit)).exits(0);
    assert_eq!(farm.read("junit.xml").matches("<failure").count(), 2);
}

#[test]
fn deqp_runner_checks_the_device_and_gets_one_worker_for_a_list() {
    let Some(farm) = farm(&[("a", &[SOUND, MODELS]), ("b", &[SOUND])]) else { return };
    drive(&farm, "", "--renderer-check H100").exits(1).says("llvmpipe");
    drive(&farm, "counts-starts", "--renderer-check llvmpipe --version-check Mesa --vk-device-id 1").exits(0);
    // One lists the devices for the checks, one for the tests, and one runs them all.
    assert_eq!((farm.read("tally").len(), farm.csv("deqp/results.csv").len()), (3, 4));
    farm.write("list.txt", "no/such/test\n");
    drive(&farm, "", "").exits(1);
}
