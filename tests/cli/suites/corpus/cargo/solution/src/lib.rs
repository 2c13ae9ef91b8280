pub fn add(a: isize, b: isize) -> isize { a + b }
pub fn half(n: isize) -> isize { n / 2 }
pub fn triple(n: isize) -> isize { n * 3 }
pub fn negate(n: isize) -> isize { 0 - n }
pub fn square(n: isize) -> isize { n * n }
pub fn is_small(n: isize) -> bool { n < 10 }
