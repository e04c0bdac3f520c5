//! The `vsets` command.

fn main() -> std::process::ExitCode {
    vsets::run(std::env::args_os()).into()
}
