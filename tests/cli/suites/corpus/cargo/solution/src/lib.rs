pub fn add(a: i32, b: i32) -> i32 { a + b }
pub fn half(n: i32) -> i32 { n / 2 }
pub fn triple(n: i32) -> i32 { n * 3 }
pub fn negate(n: i32) -> i32 { 0 - n }
pub fn square(n: i32) -> i32 { n * n }
pub fn is_small(n: i32) -> bool { n < 10 }
