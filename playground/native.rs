//! Answers the page's requests natively, one a line, so that `bench.mjs` times the same code on both.

use std::io::{self, BufRead};
use std::sync::LazyLock;
use std::time::Instant;

static BEGAN: LazyLock<Instant> = LazyLock::new(Instant::now);

fn main() -> io::Result<()> {
    for request in io::stdin().lock().lines() {
        let clock = || BEGAN.elapsed().as_secs_f64() * 1e3;
        println!("{}", gridlock_playground::reply(request?.as_bytes(), clock));
    }
    Ok(())
}
