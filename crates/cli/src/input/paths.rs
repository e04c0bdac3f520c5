//! The files that a command names, with `-` for a standard stream.

use std::io;
use std::path::Path;

use crate::failure::{Failure, Outcome};

/// How messages name the file at `path`.
pub fn file_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Opens the file at `path`, or standard input for `-`.
pub fn open(path: &Path) -> Outcome<Box<dyn io::Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    match std::fs::File::open(path) {
        Ok(file) => Ok(Box::new(file)),
        Err(error) => Err(Failure::input(format!("{}: {error}", path.display()))),
    }
}

/// Fails if two of the `files` that a command reads and writes are one, since writing would lose it.
pub fn check_distinct<'a>(files: impl IntoIterator<Item = Option<&'a Path>>) -> Outcome {
    let mut seen = Vec::new();
    // Devices and pipes lose nothing.
    let is_file = |path: &&Path| *path != Path::new("-") && (path.is_file() || !path.exists());
    for path in files.into_iter().flatten().filter(is_file) {
        let place = path.canonicalize().or_else(|_| std::path::absolute(path));
        let place = place.unwrap_or_else(|_| path.into());
        if seen.contains(&place) {
            let name = path.display();
            return Err(Failure::input(format!("{name} is named twice, and would be overwritten")));
        }
        seen.push(place);
    }
    Ok(())
}
