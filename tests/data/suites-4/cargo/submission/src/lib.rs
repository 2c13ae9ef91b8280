pub fn twice(n: u8) -> u8 { n * n }
