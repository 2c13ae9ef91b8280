fn descend(depth: u64) -> u64 {
    std::hint::black_box(descend(depth + 1)) + 1 /* overflow */
}

fn main() {
    let what = std::io::read_to_string(std::io::stdin()).unwrap();
    let cells = vec![0; what.len()];
    match what.trim() {
        "overflow" => println!("{}", descend(0)),
        "index" => println!("{}", cells[99]), /* index */
        "null" => println!("{}", cells.get(99).unwrap()), /* null */
        _ => println!("ok"),
    }
}
