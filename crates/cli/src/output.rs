//! Writing results to standard output and to files.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;

use crate::failure::{Failure, Outcome};

/// The temporary files that have been made. Those that were finished no longer exist.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the program while other threads are at work, and leaves no unfinished file.
pub fn abandon(failure: &Failure) -> ! {
    let _no_new_drafts = discard_drafts();
    std::process::exit(failure.report().into())
}

fn discard_drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    let drafts = drafts();
    for draft in drafts.iter() {
        let _ = std::fs::remove_file(draft);
    }
    drafts
}

/// Runs `write` on buffered standard output.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::input(format!("standard output: {error}")),
    })
}

/// Runs `write` on a file that appears whole or not at all. `-` is standard output.
pub fn to_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    if path == Path::new("-") {
        return to_stdout(write);
    }
    replace(path, write).map_err(|error| Failure::input(format!("{}: {error}", path.display())))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write_all = |file: &std::fs::File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a named pipe would destroy it.
        return write_all(&std::fs::File::create(path)?);
    }
    let path = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| {
        let mut drafts = drafts();
        std::fs::File::create_new(draft).inspect(|_| drafts.push(draft.into()))
    })?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    write_all(draft.as_file())?;
    draft.persist(&path)?;
    Ok(())
}

/// Writes `value` as one line of JSON.
pub fn json_line(out: &mut (impl Write + ?Sized), value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A label as one word: in quotes, with escapes, if it could be mistaken for anything else.
pub fn shown(label: &str) -> Cow<'_, str> {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !"\"#,{}".contains(c);
    match !label.is_empty() && label.chars().all(is_plain) {
        true => label.into(),
        false => format!("{label:?}").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_abandoned_half_way_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let files = || folder.path().read_dir().unwrap().count();
        to_file(&folder.path().join("finished"), |out| out.write_all(b"all")).unwrap();
        let outcome = to_file(&folder.path().join("unfinished"), |_| {
            assert_eq!(files(), 2);
            drop(discard_drafts());
            assert_eq!(files(), 1);
            Ok(())
        });
        assert!(outcome.is_err() && folder.path().join("finished").exists());
    }
}
