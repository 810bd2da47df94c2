fn main() -> std::process::ExitCode {
    gridlock::run_command_line()
}
