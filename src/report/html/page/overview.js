// The whole run: filters, findings, the matrix and the list of tests.

/** @type {(filter: Filter) => Child} */
function overview(filter) {
  const body = h("div");
  const tally = h("span.quiet", {id: "tally", role: "status"});
  const draw = () => {
    const tests = testsMatching(filter);
    tally.textContent = tests.length < allTests.length ? `${counted(tests.length, "test")} shown` : "";
    if (!tests.length) return fill(body, h("p", {}, "No test matches."));
    const list = section("tests", "Tests", "the worst first", testTable(tests, 50));
    return fill(body, findings(tests, filter), matrix(tests, filter), list);
  };
  const change = ({target}) => {
    filter[target.name] = target.value;
    history.replaceState(null, "", linkTo(filter));
    draw();
  };
  draw();
  return [totals(), filters(filter, change, tally), body];
}

/** @type {() => Child} */
function totals() {
  const unexpected = testsMatching({status: "unexpected"}).length;
  const byStatus = groupBy(allTests, test => causeOf(test).status);
  const all = counted(allTests.length, "test");
  const verdict = unexpected ? `${counted(unexpected, "unexpected result")} in ${all}` : `${all}, ${summary.problems.length ? "but the run failed" : "as expected"}`;
  const chip = status =>
    h("a", {href: linkTo({status})}, badge(status, `${digits.format(byStatus.get(status).length)} ${status}`));
  return [
    h("h1", {tabindex: -1}, verdict),
    summary.undrawn && h("p", {id: "undrawn"}, h("strong", {}, summary.undrawn)),
    summary.problems.map(problem => h("p", {}, badge("error", "run"), " ", problem)),
    h("div.row", {}, summary.statuses.filter(status => byStatus.has(status)).reverse().map(chip)),
    byStatus.has("warn") &&
      h("div.quiet", {}, "warn: wrong on purpose, or perhaps meant. lucky: invalid, but the picture is right on this device."),
    byStatus.has("built") &&
      h("div.quiet", {}, "built: the pipeline builds, and some sample in it is converted, unless it says that it cannot tell."),
    summary.notes.map(note => h("div.quiet", {}, note)),
  ];
}

/** @type {(filter: Filter, oninput: (event: Event) => void, tally: HTMLElement) => HTMLElement} */
function filters(filter, oninput, tally) {
  const choice = (name, values) => {
    const options = values.filter(Boolean).map(value => h("option", {value}, value));
    const select = h("select", {name, "aria-label": name, oninput}, h("option", {value: ""}, `Any ${name}`), options);
    return Object.assign(select, {value: filter[name] ?? ""});
  };
  const narrowing = (name, text) =>
    h("a.tag", {href: linkTo({...filter, [name]: ""}), "aria-label": `Remove the filter ${text}`}, `${text} ×`);
  const placeholder = "Search names, faults, rules and blame  ( / )";
  return h("div.row", {role: "search"},
    h("input", {type: "search", name: "q", value: filter.q ?? "", "aria-label": "Search", placeholder, oninput}),
    choice("status", ["unexpected", ...summary.statuses.filter(it => it !== "built" || summary.undrawn).reverse()]),
    choice("compiler", [...new Set(summary.builds.map(build => build.compiler))].sort()),
    summary.devices.length > 1 && choice("device", summary.devices),
    filter.case && narrowing("case", filter.case),
    filter.finding && narrowing("finding", "one finding"),
    tally);
}

/** Straight to a lone test, or else to the list. @type {(tests: number[], filter: Filter) => string} */
const linkToAll = (tests, filter) => (tests.length === 1 ? linkToTest(tests[0]) : linkTo(filter));

/** @type {(tests: number[], noun: string, keyOf: (test: number) => string) => string} */
function spread(tests, noun, keyOf) {
  const names = [...new Set(tests.map(keyOf))];
  return names.length > (noun === "case" ? 1 : 4) ? counted(names.length, noun) : names.join(", ");
}

/** One row for each cause. @type {(tests: number[], filter: Filter) => Child} */
function findings(tests, filter) {
  const isFinding = test => !["pass", "built"].includes(causeOf(test).headline) || outcomeOf(test).baseline_outcome;
  const groups = [...groupBy(tests.filter(isFinding), test => columns.outcome[test]).values()];
  groups.sort((a, b) => weightOf(b[0]) - weightOf(a[0]) || b.length - a.length);
  const row = alike => {
    const {about, blame, rules} = causeOf(alike[0]);
    const where = [spread(alike, "case", caseOf), spread(alike, "compiler", test => buildOf(test).compiler)];
    if (summary.devices.length > 1) where.push(spread(alike, "device", deviceOf));
    const href = linkToAll(alike, {...filter, finding: String(columns.outcome[alike[0]])});
    return h("tr", {},
      h("td.tight", {}, h("a", {href: linkToTest(alike[0]), title: "Open an example"}, verdictOf(alike[0]))),
      h("td.number", {}, h("a", {href}, counted(alike.length, "test"))),
      h("td.tight", {}, blame),
      h("td", {}, about, h("div.quiet", {}, [...where, ...rules].filter(Boolean).join(" · "))));
  };
  const table = () => pagedTable(headings("Result", "", "Blame", "What and where"), groups, 8, row);
  return groups.length > 0 && section("findings", "Findings", "tests with one cause are one row", table());
}

/** Case by device and compiler. @type {(tests: number[], filter: Filter) => Child} */
function matrix(tests, filter) {
  const compilerOf = test => buildOf(test).compiler;
  const devices = [...groupBy(tests, deviceOf)].map(([device, own]) => [device, [...new Set(own.map(compilerOf))].sort()]);
  const rows = [...groupBy(tests, caseOf)].map(([name, own]) => ({name, own, weight: weightOf(worstOf(own))}));
  rows.sort((a, b) => b.weight - a.weight);
  const cell = (own, narrower) => {
    if (!own) return h("td.quiet", {"aria-label": "no test"}, "·");
    const worst = worstOf(own);
    const ran = own.filter(test => causeOf(test).status !== "skip").length;
    const alike = own.filter(test => causeOf(test).headline === causeOf(worst).headline).length;
    const link = {href: linkToAll(own, {...filter, ...narrower}), title: counted(own.length, "test")};
    return h("td", {}, h("a", link, verdictOf(worst, alike < ran ? ` ${alike}/${ran}` : "")));
  };
  const row = ({name, own}) => {
    const byDevice = groupBy(own, deviceOf);
    const cells = devices.map(([device, compilers]) => {
      const byCompiler = groupBy(byDevice.get(device) ?? [], compilerOf);
      return compilers.map(compiler => cell(byCompiler.get(compiler), {case: name, compiler, device}));
    });
    return h("tr", {}, h("th", {scope: "row"}, h("a.mono", {href: linkTo({...filter, case: name})}, name)), cells);
  };
  const deviceHeading = ([device, {length}]) => h("th", {colspan: length, scope: "colgroup"}, device);
  const head = [
    summary.devices.length > 1 && h("tr", {}, h("td"), devices.map(deviceHeading)),
    headings("Case", ...devices.flatMap(([, compilers]) => compilers)),
  ];
  return section("matrix", "Matrix", "each cell shows its worst test", pagedTable(head, rows, 30, row));
}
