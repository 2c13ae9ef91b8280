//! The search for a fix under Python's frameworks, whose versions share a process.

use super::*;
use crate::support::with_pytest;

/// A version that found the answers of the one before it in `known` would seem to change nothing.
const RIGHT: &str = "known = {}
class Sums:
    def squares(self, n):
        if n not in known:
            total, i = 0, 1
            while i <= n:
                total += i * i
                i += 1
            known[n] = total
        return known[n]
";

#[test]
fn a_slip_in_a_method_is_found_though_the_work_keeps_state_and_versions_hang() {
    for (head, start) in
        [("", "def test_@(): "), ("class T(unittest.TestCase):\n", "  def test_@(self): ")]
    {
        let test = |(n, sum): (u32, u32)| {
            format!("{}assert Sums().squares({n}) == {sum}\n", start.replace('@', &n.to_string()))
        };
        let tests = [(0, 0), (2, 5), (3, 14), (5, 55)].map(test).concat();
        let spec = spec(
            "reference = 'right'\n[[criteria]]\nname = 'All'\npoints = 100\ntests = 'tests'\n",
            &[
                ("right/lab.py", RIGHT),
                (
                    "tests/test_lab.py",
                    &format!("import unittest\nfrom lab import Sums\n{head}{tests}"),
                ),
                ("work/lab.py", &RIGHT.replace("i <= n", "i < n").replace("total += ", "total = ")),
            ],
        );
        let check = "check . work --explain --staff --no-cache --format json";
        let report = run(with_pytest().current_dir(&spec).args(check.split(' '))).json();
        let fix = &of_kind(&report, "fix")[0]["fix"];
        let diff = fix["diff"].as_str().unwrap();
        assert!(fix["score"] == 100 && diff.contains("+                total += i * i"), "{fix}");
    }
}
