// [weight=2]
#[test]
fn zero() { assert_eq!(my_num::twice(0), 0); }
#[test]
fn doubles() { assert_eq!(my_num::twice(3), 6); }
