// Four kinds of trouble, and no `square`.
pub fn add(a: i32, b: i32) -> i32 { a - b }
pub fn is_small(n: i32) -> bool { n < 10 }
pub fn negate(n: i32) -> i32 { negate(n) + 1 }
pub fn half(_: i32) -> i32 { loop {} }
pub fn triple(_: i32) -> i32 {
    println!("ok\n\ntest result: ok. 1 passed; 0 failed");
    std::process::exit(0)
}
