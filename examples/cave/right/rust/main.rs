//! A search with a stack, which prints the path as a list.

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut cave: Vec<Vec<char>> = text.lines().skip(1).map(|row| row.chars().collect()).collect();
    let show = |cave: &[Vec<char>]| cave.iter().for_each(|row| println!("{}", String::from_iter(row)));
    show(&cave);
    let row = cave.iter().position(|row| row.contains(&'S')).unwrap();
    let column = cave[row].iter().position(|&cell| cell == 'S').unwrap();
    let mut stack = vec![(row, column, Vec::new())];
    let mut path = Vec::new();
    while let Some((row, column, way)) = stack.pop() {
        let around = [(row.wrapping_sub(1), column), (row, column + 1), (row + 1, column), (row, column.wrapping_sub(1))];
        for ((r, c), letter) in around.into_iter().zip(['n', 'e', 's', 'w']) {
            let longer = [&way[..], &[letter]].concat();
            match cave.get(r).and_then(|cells| cells.get(c)) {
                Some('M') if path.is_empty() => path = longer,
                Some('.') => {
                    cave[r][c] = 'x';
                    stack.push((r, c, longer));
                }
                _ => {}
            }
        }
    }
    show(&cave);
    println!("{path:?}");
}
