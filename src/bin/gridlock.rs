/// Before `main`, Rust's runtime puts a writable `/dev/null` in the place of a closed standard
/// stream, and a plan would vanish without a word. One that is read-only makes the write fail.
#[cfg(unix)]
#[ctor::ctor]
fn keep_closed_streams_unwritable() {
    use std::os::fd::AsRawFd;
    while let Some(stand_in) =
        std::fs::File::open("/dev/null").ok().filter(|file| file.as_raw_fd() <= 2)
    {
        std::mem::forget(stand_in);
    }
}

fn main() -> std::process::ExitCode {
    gridlock::run_command_line()
}
