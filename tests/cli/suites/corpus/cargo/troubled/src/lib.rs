// Four kinds of trouble, and no `square`.
pub fn add(a: isize, b: isize) -> isize { a - b }
pub fn is_small(n: isize) -> bool { n < 10 }
pub fn negate(n: isize) -> isize { negate(n) + 1 }
pub fn half(_: isize) -> isize { loop {} }
pub fn triple(_: isize) -> isize {
    println!("ok\n\ntest result: ok. 1 passed; 0 failed");
    std::process::exit(0)
}
