//! GoogleTest, with GoogleMock.

use super::super::includes::{all_included, includes};
use super::adapter::{Adapter, Library, has_test_macro};
use super::build::{build, build_plain};
use super::framework::{harnessed, plain};
use crate::languages::build::BuildResult;
use crate::languages::suite::{self, Framework, Packages};
use crate::model::{Files, Run, TestStatus};

pub static GOOGLETEST: Framework = Framework {
    recognizes: |path, code| {
        includes(path, code, |name| name.starts_with("gtest/") || is_mock(name))
    },
    packages: |files, _| {
        let apt = ["libgtest-dev"].into_iter().chain(uses_mocks(files).then_some("libgmock-dev"));
        Packages { apt: apt.collect(), ..Packages::default() }
    },
    ..harnessed("GoogleTest", &PLAIN, |context| build(context, &ADAPTER))
};

static PLAIN: Framework = plain("plain GoogleTest", "cpp", |it| build_plain(it, &ADAPTER));

static ADAPTER: Adapter = Adapter {
    library,
    macros: &["ASSERT_", "EXPECT_", "GTEST_", "TEST", "FAIL", "ADD_FAILURE"],
    is_program: has_test_macro,
    prepare: |source, _| source.text().to_owned(),
    arguments: "",
    plain: ("--gtest_output=xml:{results}", read_plain),
};

const PRELUDE: &str = "int whymark_run_all_tests();\n#define RUN_ALL_TESTS whymark_run_all_tests\n";

/// Leaves out the headers of death tests and matchers. GCC instantiates their templates anew for
/// each source, even from a precompiled header, which is a fifth of the time for 40 tests.
const WITHOUT_MATCHERS: &str = "#define GOOGLETEST_INCLUDE_GTEST_GTEST_DEATH_TEST_H_
#define GOOGLETEST_INCLUDE_GTEST_GTEST_MATCHERS_H_
namespace testing { namespace internal { class DefaultDeathTestFactory; } }
";

/// It only saves a try that would fail, or that would pass over an `#ifdef EXPECT_DEATH`.
fn may_need_matchers(files: &Files) -> bool {
    let signs = ["DEATH", "ASSERT_EXIT", "EXPECT_EXIT", "Matcher"];
    let mut texts = files.values().map(|saved| String::from_utf8_lossy(saved));
    uses_mocks(files) || texts.any(|code| signs.iter().any(|sign| code.contains(sign)))
}

fn is_mock(header: &str) -> bool {
    header.starts_with("gmock/")
}

fn uses_mocks(files: &Files) -> bool {
    all_included(files).iter().any(|name| is_mock(name))
}

fn library(files: &Files) -> BuildResult<Library> {
    let (header, advice, link_flags) = match uses_mocks(files) {
        true => ("gmock/gmock.h", "run `sudo apt install libgmock-dev`", "-lgmock -lgtest"),
        false => ("gtest/gtest.h", "run `sudo apt install libgtest-dev`", "-lgtest"),
    };
    Ok(Ok(Library {
        title: "GoogleTest",
        installed: Some((header, advice)),
        prelude: format!("#include <{header}>\n{PRELUDE}"),
        shortcut: (!may_need_matchers(files)).then_some(WITHOUT_MATCHERS),
        source: ("googletest.cpp", include_str!("googletest.cpp").into()),
        link_flags,
        ..Library::default()
    }))
}

fn read_plain(path: &str, report: &str) -> Run {
    let results = suite::read_junit_xml(report).into_iter();
    let named = results.map(|it| (it.test.id.replace("::", "."), it.status == TestStatus::Passed));
    suite::verdicts_in(path, named)
}
