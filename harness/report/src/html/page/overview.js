// The whole run, through a filter.

import { linkTo } from "./address.js";
import { testList } from "./badges.js";
import { causes, disagreementList } from "./causes.js";
import { controls } from "./controls.js";
import { fill, h, prose, section } from "./elements.js";
import { conditionsOf, misfits, testsMatching } from "./filter.js";
import { matrix } from "./matrix.js";
import { allTests, summary } from "./summary.js";
import { deviceTotals } from "./totals.js";
import { answer, verdict } from "./written.js";

/** Under a filter, the list of tests moves up. @type {(tests: Test[], filter: Filter) => Child} */
function sections(tests, filter) {
  const list = section("tests", "Tests", "", testList(tests, 50));
  if (summary.answer === "inspections") return list;
  const isFiltered = conditionsOf(filter).length > 0;
  return [
    causes("unexpected", tests, filter, 30),
    causes("known", tests, filter, 30),
    causes("warning", tests, filter, 12),
    isFiltered && list,
    summary.answer === "charts" && !isFiltered && answer,
    disagreementList("drivers", tests),
    disagreementList("compilers", tests),
    causes("unjudged", tests, filter, 3),
    summary.answer === "causes" && [allTests.length > 1 && matrix(tests, filter), !isFiltered && list],
  ];
}

/** `onRedraw` is told when a control has changed the sections. @type {(first: Filter, onRedraw: () => void) => Child} */
export function overview(first, onRedraw) {
  if (summary.answer === "screenshot") return [verdict, answer];
  let filter = first;
  const [totals, body] = [h("div"), h("div")];
  const bar = controls(first, (key, value) => {
    filter = { ...filter, [key]: value };
    history.replaceState(history.state, "", linkTo(filter));
    draw();
    onRedraw();
  });
  const draw = () => {
    const tests = testsMatching(filter);
    bar.update(filter, tests.length);
    fill(totals, deviceTotals(filter));
    fill(body, [
      misfits(filter).map((text) => h("p", { role: "alert" }, prose(text))),
      tests.length ? sections(tests, filter) : allTests.length > 0 && h("p", {}, "No test matches."),
    ]);
  };
  draw();
  if (summary.answer === "inspections") return [verdict, answer, h("hr"), totals, bar.element, body];
  return [verdict, totals, allTests.length > 1 && bar.element, body];
}
