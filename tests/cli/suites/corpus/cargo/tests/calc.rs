use calc::{add, half, is_small, negate, square, triple};

#[test]
fn adds() { assert_eq!(add(2, 3), 5); }
#[test]
fn halves() { assert_eq!(half(8), 4); }
#[test]
fn triples() { assert_eq!(triple(2), 6); }
#[test]
fn negates() { assert_eq!(negate(2), -2); }
#[test]
fn squares() { assert_eq!(square(3), 9); }
#[test]
#[ignore]
fn later() { panic!() }

mod small {
    #[test]
    #[should_panic(expected = "large")]
    fn ten() { assert!(super::is_small(10), "large") }
    #[test]
    fn nine() -> Result<(), String> { super::is_small(9).then_some(()).ok_or("no".into()) }
}
