//! `junit.xml`: one suite for each device, in which a test fails exactly when it turns the run red.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use itertools::Itertools;
use quick_xml::events::{BytesDecl, BytesText, Event};

use chromacheck_engine::results::{BaselineOutcome, Results, Status, TestResult};

use super::table::headline;

type Xml<'a> = quick_xml::Writer<&'a mut dyn Write>;

/// The child elements of a test that does not simply pass.
const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

/// Streams test by test, since a whole document of a large run would take more memory than the run.
pub fn write(out: &mut dyn Write, results: &Results) -> Result<()> {
    let stopped = results.run.stopped.iter().map(|reason| ("every test has a result", reason));
    let complaints = stopped.chain(results.run.teardown.first().map(|text| ("the device closes cleanly", text)));
    let complaints = complaints.collect_vec();
    let by_device = results.results.iter().into_group_map_by(|result| result.device.as_str());
    let outcomes = results.results.iter().map(outcome).chain(complaints.iter().map(|_| Some(ERROR)));
    let mut xml = Xml::new_with_indent(out, b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    group(&mut xml, "testsuites", "chromacheck", outcomes, |xml| {
        for (device, tests) in by_device.into_iter().sorted_by_key(|(device, _)| *device) {
            group(xml, "testsuite", device, tests.iter().map(|result| outcome(result)), |xml| {
                write_properties(xml, results, device)?;
                tests.iter().try_for_each(|result| write_test(xml, result))
            })?;
        }
        complaints.iter().try_for_each(|(name, message)| {
            group(xml, "testsuite", "run", [Some(ERROR)].into_iter(), |xml| {
                let error = |xml: &mut Xml| element(xml, ERROR, &[("message", message)]).write_empty().map(drop);
                element(xml, "testcase", &[("name", name)]).write_inner_content(error).map(drop)
            })
        })
    })?;
    Ok(writeln!(xml.into_inner())?)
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
    let is_notable = result.status > Status::Pass || result.baseline_outcome() != BaselineOutcome::Expected;
    if outcome(result).is_none() && !is_notable {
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
        if is_notable {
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
    let blame = result.blame.zip(result.evidence.as_ref()).map(|(blame, evidence)| format!("{blame}: {evidence}"));
    let images = result.images.iter().flat_map(|images| [&images.expected, &images.actual, &images.diff]);
    let lines = result.remark.iter().chain(&result.flake).chain([&result.message]).chain(&blame).chain(images);
    lines.filter(|line| !line.is_empty()).join("\n")
}
