//! JUnit 4 and JUnit 5.

use super::*;

const STACK: &str = "package lab;
public class Stack {
    private final java.util.ArrayList<Integer> items = new java.util.ArrayList<>();
    public void push(int item) { items.add(item); }
    public int pop() { return items.remove(items.size() - 1); }
    public int size() { return items.size(); }
    public String toString() { return items.toString(); }
}
";
const QUEUE: &str = "package lab;\npublic class Queue { public int size() { return 0; } }\n";
const JUNIT_4: &str = "import static org.junit.Assert.*;\nimport org.junit.*;";
const JUNIT_5: &str =
    "import static org.junit.jupiter.api.Assertions.*;\nimport org.junit.jupiter.api.*;";

fn course(imports: &str) -> Course {
    let (before, skip) =
        if imports == JUNIT_4 { ("Before", "Ignore") } else { ("BeforeEach", "Disabled") };
    let tests = format!(
        "package lab;\n{imports}
public class StackTest {{
    Stack stack;
    Queue queue;
    @{before} public void setUp() {{
        stack = new Stack();
        queue = new Queue();
    }}
    @Test public void pops() {{ stack.push(1); stack.push(2); assertEquals(2, stack.pop()); }}
    @Test public void counts() {{ stack.push(1); assertEquals(1, stack.size()); }}
    @Test public void prints() {{ stack.push(7); assertEquals(\"[7]\", stack.toString()); }}
    @Test public void queues() {{ assertEquals(0, queue.size()); }}
    @{skip} @Test public void later() {{ fail(); }}
}}"
    );
    Course::of_tests(&[
        ("solution/lab/Stack.java", STACK),
        ("solution/lab/Queue.java", QUEUE),
        ("tests/StackTest.java", &tests),
    ])
}

fn with_pop(course: &Course, body: &str) -> Value {
    let stack = STACK.replace("return items.remove(items.size() - 1);", body);
    course.report(&[("Stack.java", &stack), ("Queue.java", QUEUE)])
}

#[test]
fn a_wrong_value_a_hang_an_exit_or_a_crash_costs_one_test() {
    for (imports, assume) in
        [(JUNIT_4, "org.junit.Assume"), (JUNIT_5, "org.junit.jupiter.api.Assumptions")]
    {
        let course = course(imports);
        for (body, verdict, words) in [
            ("return items.get(0);", "wrong", "The test expected 2, but got 1."),
            ("while (true) { }", "timeout", "still running"),
            ("System.exit(0); return 2;", "crashed", "ended itself"),
            ("return items.get(5);", "crashed", "used an index outside"),
        ] {
            let report = with_pop(&course, body);
            assert_eq!(failures(&report), [format!("StackTest.pops: {verdict}")], "{body}");
            let finding = finding(&report, "StackTest.pops");
            assert_has(&finding["message"], words);
            // Windows has no signal that asks a program where it is.
            if cfg!(unix) || verdict != "timeout" {
                assert_eq!(finding["location"].to_string(), r#"{"file":"Stack.java","line":5}"#);
            }
            assert!(!finding.to_string().contains("org.junit"), "{finding}");
        }
        let report = with_pop(&course, &format!("{assume}.assumeTrue(false); return 2;"));
        assert_eq!(failures(&report), ["StackTest.pops: wrong"]);
    }
}

#[test]
fn what_is_missing_costs_the_tests_that_use_it() {
    for imports in [JUNIT_4, JUNIT_5] {
        let course = course(imports);
        let misnamed =
            STACK.replace("int pop()", "int Pop()").replace("int size()", "int size(int n)");
        let report = course.report(&[("Stack.java", &misnamed)]);
        assert_eq!(score(&report), 3.0);
        assert_has(
            finding(&report, "StackTest.pops"),
            "needs `public int pop()` in Stack, and you have no such method. Did you name it Pop?",
        );
        assert_has(finding(&report, "StackTest.counts"), "`public int size()`");
        assert_has(finding(&report, "StackTest.queues"), "needs the class Queue");
    }
    let course = course(JUNIT_4);
    let report = course.report(&[("Stack.java", STACK), ("Queue.java", &QUEUE.replace("0;", "0"))]);
    assert_eq!(failures(&report), ["StackTest.queues: wrong"]);
    assert_has(&report["notes"], "Queue.java:2: ';' expected");
    let report = course.report(&[("Stack.java", &STACK.replace("item);", "item)"))]);
    assert_eq!(report["build_error"]["location"]["line"], 4);
}

#[test]
fn packages_folders_and_classes_of_the_frameworks_names_do_not_matter() {
    let course = course(JUNIT_4);
    let (own, moved) =
        ("class StackTest { oops }", |code: &str, to: &str| code.replace("package lab;", to));
    let helper =
        "package me.util;\npublic class Zero { public static int of(me.Stack s) { return 0; } }";
    let uses_helper = moved(QUEUE, "package me; import me.util.Zero;")
        .replace("return 0", "return Zero.of(null)");
    for files in [
        &[
            ("Stack (1).java", &*moved(STACK, "")),
            ("Queue.java", &moved(QUEUE, "")),
            ("StackTest.java", own),
        ][..],
        &[
            ("p/src/me/Stack.java", &moved(STACK, "package me;")),
            ("p/src/me/Queue.java", &uses_helper),
            ("p/src/me/util/Zero.java", helper),
            ("p/Main.java", "broken"),
        ],
        &[("Stack.java", &format!("{STACK}class Test {{ }}")), ("Queue.java", QUEUE)],
    ] {
        assert_eq!(score(&course.report(files)), 12.0, "{files:?}");
    }
    let fake = "package org.junit;\npublic class Assert { public static void assertEquals(long a, long b) { } }";
    let stack =
        STACK.replace("return items.size();", "return org.junit.Assert.class == null ? 8 : 9;");
    let report = course.report(&[
        ("Stack.java", &stack),
        ("Queue.java", QUEUE),
        ("org/junit/Assert.java", fake),
    ]);
    assert_eq!(failures(&report), ["StackTest.counts: wrong"]);
}

#[test]
fn parameters_weights_and_visibility_are_read() {
    let annotation = "package com.example;\nimport java.lang.annotation.*;\n@Retention(RetentionPolicy.RUNTIME)\n\
        public @interface GradedTest { String name() default \"Unnamed test\"; double points() default 1; String visibility() default \"visible\"; }";
    let old = "import org.junit.*; import org.junit.runner.RunWith; import org.junit.runners.Parameterized; import com.example.GradedTest;
@RunWith(Parameterized.class) public class OldTest {
    @Parameterized.Parameters public static Object[] data() { return new Object[] {1, 2}; }
    @Parameterized.Parameter public int n;
    @Test(timeout = 5000) @GradedTest(points = 0.5, name = \"Doubles\") public void twice() { Assert.assertEquals(2 * n, Num.twice(n)); }
}";
    let new = "import org.junit.jupiter.api.*; import com.example.GradedTest; import java.util.stream.Stream;
class NewTest {
    @TestFactory @GradedTest(points = 2) Stream<DynamicTest> made() {
        return Stream.of(2, 3).map(n -> DynamicTest.dynamicTest(\"of \" + n, () -> Assertions.assertEquals(2 * n, Num.twice(n))));
    }
    @Nested class Inner {
        @Test @GradedTest(visibility = \"hidden\") void far() { Assertions.assertEquals(1836546, Num.twice(918273)); }
        @Test void unpaid() { }
    }
}";
    let right = "public class Num { public static int twice(int n) { return 2 * n; } }";
    let spec = criterion("All", 12, "tests = { files = \"tests/*.java\", support = \"support\" }");
    let course = Course::new(
        &spec,
        &[
            ("solution/Num.java", right),
            ("tests/OldTest.java", old),
            ("tests/NewTest.java", new),
            ("support/GradedTest.java", annotation),
        ],
    );
    let report = course.report(&[("Num.java", &right.replace("2 * n", "n + 2"))]);
    assert_eq!(
        failures(&report),
        ["NewTest.made[2]: wrong", "OldTest.twice[0]: wrong", "hidden-test-1: wrong"]
    );
    assert_eq!(score(&report), 5.0);
    assert_has(finding(&report, "OldTest.twice[0]"), "Doubles: The test expected 2, but got 3.");
    assert!(!report.to_string().contains("918273"));
    let only =
        course.check(&[("Num.java", right)], "--only 'NewTest.made[2]' --format json").json();
    assert_eq!(score(&only), 4.0);
}

#[test]
fn a_constructor_that_exits_for_one_test_costs_only_that() {
    let tests = "import org.junit.jupiter.api.*;
class BoxTest {
    @Nested class Small { Box box = new Box(1); @Test void opens() { } }
    @Nested class Large { Box box = new Box(9); @Test void opens() { } }
}";
    let course = Course::of_tests(&[
        ("solution/Box.java", "class Box { Box(int n) { } }"),
        ("tests/BoxTest.java", tests),
    ]);
    for (limit, failed) in [("n == 9", "Large"), ("n == 1", "Small")] {
        let report = course.report(&[(
            "Box.java",
            &format!("class Box {{ Box(int n) {{ if ({limit}) System.exit(0); }} }}"),
        )]);
        assert_eq!(failures(&report), [format!("BoxTest.{failed}.opens: crashed")]);
    }
}

#[test]
fn a_missing_method_of_an_interface_costs_the_tests_that_use_it() {
    let tests = "import org.junit.*;
public class BagTest {
    Bag<String> bag = new MyBag<>();
    @Test public void counts() { Assert.assertEquals(0, bag.size()); }
    @Test public void peeks() { Assert.assertNull(bag.peek()); }
}";
    let right = "class MyBag<E> implements Bag<E> { public int size() { return 0; } @Override public E peek() { return null; } }";
    let course = Course::of_tests(&[
        ("solution/MyBag.java", right),
        ("tests/BagTest.java", tests),
        ("tests/Bag.java", "interface Bag<T> { int size(); T peek(); }"),
    ]);
    let report = course.report(&[("MyBag.java", &right.replace("peek", "top"))]);
    assert_eq!(failures(&report), ["BagTest.peeks: wrong"]);
    assert_has(finding(&report, "BagTest.peeks"), "needs `peek` of Bag");
}

#[test]
fn junits_own_timeout_costs_one_test_though_the_loop_goes_on() {
    let tests = "import org.junit.*;
@FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING)
public class NumTest {
    @Test(timeout = 3000) public void a() { Num.count(); }
    @Test public void b() throws Exception { Thread.sleep(1500); }
}";
    let right = "class Num { static void count() { } }";
    let course = Course::of_tests(&[("solution/Num.java", right), ("tests/NumTest.java", tests)]);
    let loops =
        "try { Thread.sleep(9000); } catch (InterruptedException late) { while (true) { } }";
    let report = course.report(&[("Num.java", &right.replace("{ }", &format!("{{ {loops} }}")))]);
    assert_eq!(failures(&report), ["NumTest.a: timeout"]);
}
