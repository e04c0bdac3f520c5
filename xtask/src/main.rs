//! Development tasks, run as `cargo xtask TASK`.

mod bench;
mod fixtures;

use std::path::Path;

use anyhow::{Result, bail};

const USAGE: &str = "\
cargo xtask bench [LAYER or TABLE] [--tables-only] [OPTION...]
    Runs the criterion benchmarks and prints the comparison tables. The options go to the
    tables: --suite FILE, --only NAMES, --baseline PATH.
cargo xtask fixtures [--check]
    Writes fixtures/, or checks that it is current.";

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["-h" | "--help"] | [_, "-h" | "--help"] => {
            println!("{USAGE}");
            Ok(())
        }
        ["bench", ref rest @ ..] => bench::run(rest),
        ["fixtures"] => fixtures::write(),
        ["fixtures", "--check"] => fixtures::check(),
        _ => bail!("usage:\n{USAGE}"),
    }
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}
