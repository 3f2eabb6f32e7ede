//! `junit.xml`: one suite for each device, in which a test fails exactly when it turns the run red.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use anyhow::Result;
use itertools::Itertools;
use quick_xml::events::{BytesDecl, BytesText, Event};

use chromacheck_engine::results::{BaselineOutcome, Results, Status, TestResult};
use chromacheck_engine::verdict::{Objection, objections};

use super::table::headline;

type Xml<'a> = quick_xml::Writer<&'a mut dyn Write>;

/// The child elements of a test that does not simply pass.
const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

/// GitLab takes a file of at most 30 MB. Once the tests that are listed singly come to this, the rest are summed up.
const MAX_LISTED_BYTES: usize = 24_000_000;
/// With more expected skips than this, they are summed up by reason.
const MAX_LISTED_SKIPS: usize = 1000;

/// A `testcase` element.
struct Entry<'a> {
    device: &'a str,
    outcome: Option<&'static str>,
    xml: Vec<u8>,
}

pub fn write(out: &mut dyn Write, results: &Results) -> Result<()> {
    let complaints = objections(results);
    let entries = entries(&results.results, MAX_LISTED_BYTES)?;
    let by_device = entries.iter().into_group_map_by(|entry| entry.device);
    let outcomes = entries.iter().map(|entry| entry.outcome).chain(complaints.iter().map(|_| Some(ERROR)));
    let mut xml = Xml::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(&mut xml, "testsuites", "chromacheck", outcomes, |xml| {
        for (device, tests) in by_device.into_iter().sorted_by_key(|(device, _)| *device) {
            group(
                xml,
                "testsuite",
                results.run.player().unwrap_or(device),
                tests.iter().map(|entry| entry.outcome),
                |xml| {
                    write_properties(xml, results, device)?;
                    tests.iter().try_for_each(|entry| xml.get_mut().write_all(&entry.xml))
                },
            )?;
        }
        complaints.iter().try_for_each(|Objection { claim: name, text: message }| {
            group(xml, "testsuite", "run", [Some(ERROR)].into_iter(), |xml| {
                let error = |xml: &mut Xml| element(xml, ERROR, &[("message", message)]).write_empty().map(drop);
                element(xml, "testcase", &[("name", name)]).write_inner_content(error).map(drop)
            })
        })
    })?;
    Ok(writeln!(xml.into_inner())?)
}

/// Lists the tests that matter most until `room` is used, and gives one entry to each kind of those that are left.
fn entries(results: &[TestResult], mut room: usize) -> io::Result<Vec<Entry<'_>>> {
    let is_plain_skip = |result: &TestResult| outcome(result) == Some(SKIPPED) && !is_notable(result);
    let lists_skips = results.iter().filter(|result| is_plain_skip(result)).count() <= MAX_LISTED_SKIPS;
    let rank = |it: &&TestResult| (!it.baseline_outcome().fails_the_run(), !is_notable(it), is_plain_skip(it));
    let (mut entries, mut rest) = (Vec::new(), BTreeMap::new());
    for result in results.iter().sorted_by_key(rank) {
        let (device, outcome) = (result.device.as_str(), outcome(result));
        if room > 0 && (lists_skips || !is_plain_skip(result)) {
            let xml = rendered(|xml| write_test(xml, result))?;
            room = room.saturating_sub(xml.len());
            entries.push(Entry { device, outcome, xml });
        } else {
            let reason = if is_plain_skip(result) { result.message.as_str() } else { "" };
            *rest.entry((device, outcome, reason)).or_insert(0) += 1;
        }
    }
    for ((device, outcome, reason), count) in rest {
        entries.push(Entry { device, outcome, xml: rendered(|xml| write_sum(xml, outcome, reason, count))? });
    }
    Ok(entries)
}

fn rendered(write: impl FnOnce(&mut Xml) -> io::Result<()>) -> io::Result<Vec<u8>> {
    let mut bytes = b"\n    ".to_vec();
    write(&mut Xml::new(&mut bytes))?;
    Ok(bytes)
}

/// The count is kept out of the name, by which a CI service follows a test from run to run.
fn write_sum(xml: &mut Xml, outcome: Option<&'static str>, reason: &str, count: usize) -> io::Result<()> {
    let name = [outcome.unwrap_or("as expected"), reason].into_iter().filter(|part| !part.is_empty()).join(": ");
    let message = format!("{count} tests, which results.csv lists");
    let contents = |xml: &mut Xml| match outcome {
        Some(tag) => element(xml, tag, &[("message", &message)]).write_empty().map(drop),
        None => xml.create_element("system-out").write_text_content(BytesText::new(&message)).map(drop),
    };
    element(xml, "testcase", &[("name", &name), ("classname", "other tests")]).write_inner_content(contents).map(drop)
}

fn is_notable(result: &TestResult) -> bool {
    result.status > Status::Pass || result.is_built() || result.baseline_outcome() != BaselineOutcome::Expected
}

fn outcome(result: &TestResult) -> Option<&'static str> {
    match (result.baseline_outcome().fails_the_run(), result.status) {
        (true, Status::Error) => Some(ERROR),
        (true, _) => Some(FAILURE),
        (false, Status::Skip) => Some(SKIPPED),
        (false, _) => None,
    }
}

fn group(
    xml: &mut Xml,
    tag: &'static str,
    name: &str,
    outcomes: impl Iterator<Item = Option<&'static str>>,
    contents: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let counts = outcomes.counts();
    let tests = counts.values().sum::<usize>().to_string();
    let [skipped, errors, failures] =
        [SKIPPED, ERROR, FAILURE].map(|it| counts.get(&Some(it)).unwrap_or(&0).to_string());
    let attributes =
        [("name", name), ("tests", &tests), ("skipped", &skipped), ("errors", &errors), ("failures", &failures)];
    element(xml, tag, &attributes).write_inner_content(contents).map(drop)
}

fn write_properties(xml: &mut Xml, Results { environment, .. }: &Results, device: &str) -> io::Result<()> {
    let mut properties = vec![("chromacheck", environment.harness.clone())];
    for device in environment.devices.iter().filter(|record| record.name == device) {
        properties.push(("driver", format!("{} {}", device.driver_name, device.driver_version)));
        properties.push(("layers", device.layers.join(" ")));
        properties.extend((!device.drawn).then(|| ("drawn", false.to_string())));
    }
    properties.extend(environment.compilers.iter().map(|compiler| (&*compiler.name, compiler.version.clone())));
    let each = |xml: &mut Xml| {
        properties.iter().try_for_each(|(name, value)| {
            element(xml, "property", &[("name", name), ("value", value)]).write_empty().map(drop)
        })
    };
    xml.create_element("properties").write_inner_content(each).map(drop)
}

fn write_test(xml: &mut Xml, result: &TestResult) -> io::Result<()> {
    let seconds = result.seconds.to_string();
    let test = element(xml, "testcase", &[("name", &result.name), ("classname", result.case()), ("time", &seconds)]);
    if outcome(result).is_none() && !is_notable(result) {
        return test.write_empty().map(drop);
    }
    let title = || format!("{} ({})", headline(result), result.baseline_outcome());
    let contents = |xml: &mut Xml| {
        if let Some(tag) = outcome(result).filter(|&tag| tag != SKIPPED) {
            let failure = element(xml, tag, &[("message", &title()), ("type", &result.status.to_string())]);
            return failure.write_text_content(BytesText::new(&legal(&details(result)))).map(drop);
        }
        if result.status == Status::Skip {
            element(xml, SKIPPED, &[("message", &result.message)]).write_empty()?;
        }
        if is_notable(result) {
            let text = format!("{}\n{}", title(), details(result));
            xml.create_element("system-out").write_text_content(BytesText::new(&legal(&text)))?;
        }
        Ok(())
    };
    test.write_inner_content(contents).map(drop)
}

fn element<'x, 'w>(
    xml: &'x mut Xml<'w>,
    tag: &'static str,
    attributes: &[(&str, &str)],
) -> quick_xml::ElementWriter<'x, &'w mut dyn Write> {
    attributes
        .iter()
        .fold(xml.create_element(tag), |element, (key, value)| element.with_attribute((*key, &*legal(value))))
}

/// Removes the characters that XML cannot hold, even escaped.
fn legal(text: &str) -> Cow<'_, str> {
    let is_illegal = |c: char| (c < ' ' && !"\t\n\r".contains(c)) || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(is_illegal) { text.replace(is_illegal, "").into() } else { text.into() }
}

pub fn details(result: &TestResult) -> String {
    let blame = result.accusation();
    let images = result.images.iter().flat_map(|images| [&images.expected, &images.actual, &images.diff]);
    let follows = result.follows.as_ref().map(|charts| format!("follows: {charts}"));
    let log = result.log.as_ref().map(|log| format!("log:\n{log}"));
    let lines = result.remark.iter().chain(&result.flake).chain(&follows).chain([&result.message]).chain(&blame);
    lines.chain(images.collect_vec()).chain(&log).filter(|line| !line.is_empty()).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(counts: &[(Status, usize)]) -> Vec<TestResult> {
        let result = |status, index| TestResult {
            message: "why".into(),
            name: format!("t{index}"),
            status,
            ..TestResult::default()
        };
        counts.iter().flat_map(|&(status, count)| (0..count).map(move |index| result(status, index))).collect()
    }

    fn texts(results: &[TestResult], room: usize) -> Vec<String> {
        entries(results, room).unwrap().into_iter().map(|entry| String::from_utf8(entry.xml).unwrap()).collect()
    }

    #[test]
    fn many_skips_are_one_entry_and_few_are_listed() {
        assert_eq!(texts(&results(&[(Status::Skip, 1000)]), MAX_LISTED_BYTES).len(), 1000);
        let many = texts(&results(&[(Status::Skip, 1001), (Status::Pass, 2)]), MAX_LISTED_BYTES);
        assert!(many.len() == 3 && many[2].contains("skipped: why") && many[2].contains("1001 tests"), "{many:?}");
    }

    #[test]
    fn failures_get_the_room_first_and_none_is_lost() {
        let all = texts(&results(&[(Status::Pass, 50), (Status::Fail, 30)]), 1);
        let [listed, passes, failures] = &all[..] else { panic!("{all:?}") };
        assert!(listed.contains("\"t0\"") && listed.contains("<failure"));
        assert!(passes.contains("<system-out>50 tests") && failures.contains("<failure message=\"29 tests"));
    }
}
