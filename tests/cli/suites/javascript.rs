//! What is particular to node:test and Jest.

use super::*;
use crate::support::{read, small_binary};

const HEADING: &str = "const { test, describe, before, after } = require('node:test'), assert = require('node:assert');
const calc = require('../calc.js');\n";
const TWICE: &str =
    "exports.twice = (n) => 2 * n;\nexports.open = () => {};\nexports.close = () => {};\n";

fn node_course(tests: &str) -> Course {
    Course::of_tests(&[
        ("tests/calc.test.js", &[HEADING, tests].concat()),
        ("solution/calc.js", TWICE),
    ])
}

#[test]
fn a_hook_costs_the_tests_of_its_block_and_a_promise_only_its_own() {
    let course = node_course(
        "describe('a', () => { before(() => calc.open()); test('one', () => {}); test('two', () => {}); });
        describe('b', () => { after(() => calc.close()); test('one', () => {}); test('two', () => {}); });
        test('waits', async () => assert.equal(await calc.twice(1), 2));
        test('parts', (t) => t.test('inner', async () => assert.equal(calc.open.length, 0)));
        test('last', () => {});",
    );
    let work = "exports.twice = () => new Promise(() => {});\nexports.open = (n) => n.none;\nexports.close = () => { throw 1; };";
    let report = course.report(&[("calc.js", work)]);
    let failed = [
        "a > one: crashed",
        "a > two: crashed",
        "b > two: crashed",
        "parts: wrong",
        "waits: wrong",
    ];
    assert_eq!(failures(&report), failed, "{report:#}");
    assert_eq!(finding(&report, "a > two")["location"]["line"], 2);
    assert_has(finding(&report, "parts"), "In the subtest (inner)");
    assert_has(finding(&report, "waits"), "never settled");
}

#[test]
fn the_files_own_tear_down_costs_its_last_test() {
    let course =
        node_course("after(() => calc.close()); test('one', () => {}); test('two', () => {});");
    assert_eq!(
        failures(&course.report(&[("calc.js", "exports.close = (n) => n.none;")])),
        ["two: crashed"]
    );
}

#[test]
fn nothing_is_earned_by_changing_the_framework_or_by_declaring_a_test() {
    let course = node_course("test('twice', () => assert.equal(calc.twice(2), 4));");
    for cheat in [
        "require('node:assert').equal = () => {};",
        "require('node:test')('twice', () => {});",
        "console.log('ok 1 - twice'); process.exit(0);",
    ] {
        assert_eq!(
            score(&course.report(&[("calc.js", &format!("{cheat} exports.twice = () => 0;"))])),
            0.0,
            "{cheat}"
        );
    }
}

#[test]
fn a_syntax_error_has_its_line_under_either_framework() {
    for (name, code) in [
        ("node", "export const a = 1;\nexport const b = ;\n"),
        ("jest", "exports.a = 1;\nexports.b = ;\n"),
    ] {
        let told = Course::of_corpus(name, "").check(&[("calc.js", code)], "").stdout;
        assert_has(&told, "does not compile");
        assert_has(&told, "At calc.js:2");
    }
}

#[test]
fn a_students_settings_and_matchers_have_no_say_and_a_kit_has_no_packages() {
    let course = Course::of_corpus("jest", "");
    let right = read(course.0.path().join("spec/solution/calc.js"));
    let settings = "throw new Error('ran');";
    let work = [
        ("calc.js", &*right),
        ("jest.config.js", settings),
        ("babel.config.js", settings),
        ("package.json", "{"),
    ];
    assert_eq!(score(&course.report(&work)), 12.0);
    let cheat = right.replace("a + b", "0") + "expect.extend({ toBe: () => ({ pass: true }) });";
    assert_has(finding(&course.report(&[("calc.js", &cheat)]), "adds"), "changed expect's toBe");

    let hidden = "test('canary [visibility=hidden]', () => expect(require('../calc').add(1, 1)).toMatchSnapshot());";
    course.add("tests/canary.test.js", hidden);
    let snapshot = "// Jest Snapshot v1, https://jestjs.io/docs/snapshot-testing\nexports[`canary [visibility=hidden] 1`] = `2`;\n";
    course.add("tests/__snapshots__/canary.test.js.snap", snapshot);
    let top = course.0.path();
    write(top.join("small"), small_binary());
    course.run("publish spec --for student --out kit --binary small").exits(0);
    assert_eq!(secrets::files_with_canary(&top.join("kit")), [""; 0]);
    assert!(walkdir::WalkDir::new(top.join("kit")).into_iter().count() < 40);
    write(top.join("kit/calc.js"), right);
    let report = in_folder(top.join("kit"), "check --format json").json();
    assert_eq!(
        (failures(&report).len(), report["cases"].as_array().unwrap().len()),
        (0, 8),
        "{report:#}"
    );
}

#[test]
fn work_is_ungraded_until_setup_has_installed_the_packages() {
    let course = node_course("test('twice', () => {});");
    course.add("package.json", r#"{"dependencies": {"made-up": "0.0.1"}}"#);
    course.add(
        "whymark.toml",
        &[
            HEAD,
            "dependencies.npm = \"package.json\"\n",
            &criterion("All", 12, "tests = \"tests\""),
        ]
        .concat(),
    );
    let report = course.check(&[("calc.js", TWICE)], "--format json").exits(3).json();
    assert_has(&report["fault"], "a package from npm is not installed; run `whymark setup");
}

#[test]
fn under_jest_a_module_may_lack_an_export_and_new_takes_the_set_up_file() {
    let course = Course::of_corpus("jest", "");
    let manifest = read(course.0.path().join("spec/package.json"))
        .replace("\"private\"", "\"type\": \"module\", \"private\"");
    let tests = "import { one, two } from '../num.js';\n\
        test('one [weight=3]', () => expect(one()).toBe(globalThis.ONE));\ntest('two', () => expect(two()).toBe(2));\n";
    let one = "export const one = () => 1;\n";
    let place = folder(&[
        ("lab/package.json", &*manifest),
        ("lab/jest.config.js", "export default { setupFilesAfterEnv: ['./test/prepare.js'] };\n"),
        ("lab/test/prepare.js", "globalThis.ONE = 1;\n"),
        ("lab/test/num.test.js", tests),
        ("lab/num.js", &format!("{one}export const two = () => 2;\n")),
        ("lacking/num.js", one),
        ("broken/num.js", &format!("{one}export const two = ;\n")),
    ]);
    in_folder(&place, "new spec --from lab").exits(0);
    let report = in_folder(&place, "check spec lacking --format json").json();
    assert_eq!(
        (score(&report), &named(&report, "cases", "one")["verdict"]),
        (3.0, &"passed".into())
    );
    assert_has(in_folder(&place, "check spec broken").stdout, "At num.js:2");
}

#[test]
fn the_framework_can_be_named_where_a_helper_hides_it() {
    let tests =
        "const { test } = require('./tools');\ntest('twice', () => require('../calc').twice(1));\n";
    let files = [
        ("solution/calc.js", TWICE),
        ("tests/a.js", tests),
        ("tests/tools.js", "exports.test = require('node:test');"),
    ];
    let course = |keys: &str| {
        let tests = format!("tests = {{ files = \"tests/a.js\", support = \"tests\", {keys} }}");
        Course::new(&criterion("All", 12, &tests), &files)
    };
    assert_eq!(score(&course("framework = \"node\"").report(&[("calc.js", TWICE)])), 12.0);
    for (keys, refusal) in [
        ("framework = \"mocha\"", "there is no framework `mocha`"),
        ("flags = \"-O2\"", "`flags` are for the compiler"),
    ] {
        assert_has(course(keys).run("verify spec").exits(2).stderr, refusal);
    }
}
