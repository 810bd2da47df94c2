fn main() -> std::io::Result<()> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let size = text.split_whitespace().count() / 2;
    let mut start = Vec::from_iter(text.bytes().filter(u8::is_ascii_digit));
    let target = start.split_off(size * size);
    for (cell, wanted) in target.iter().enumerate() {
        let later = (cell..).find(|&later| start[later] == *wanted).expect("equally many 1s");
        let below = later - later % size + cell % size;
        let flips = [("horizontal", later.min(below), later.max(below), 1), ("vertical", cell, below, size)];
        for (way, first, last, stride) in flips.into_iter().filter(|flip| flip.1 < flip.2) {
            println!("flip-{way} {} {} {} {}", first / size, first % size, last / size, last % size);
            for offset in (0..=(last - first) / 2).step_by(stride) {
                start.swap(first + offset, last - offset);
            }
        }
    }
    Ok(())
}
