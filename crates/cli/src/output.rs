//! Writing results to standard output and to files.

use std::borrow::Cow;
use std::fs::File;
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
    if is_stdout(path) {
        return to_stdout(write);
    }
    replace(path, write).map_err(|error| Failure::input(format!("{}: {error}", path.display())))
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write_all = |file: &mut dyn Write| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let path = match destination(path)? {
        Destination::File(path) => path,
        Destination::Descriptor(2) => return write_all(&mut io::stderr().lock()),
        Destination::Descriptor(_) => {
            return write_all(&mut File::options().append(true).open(path)?);
        }
    };
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a named pipe would destroy it.
        return write_all(&mut File::create(path)?);
    }
    let folder = path.parent().unwrap_or(&path);
    let draft = tempfile::Builder::new().make_in(folder, |draft| {
        let mut drafts = drafts();
        File::create_new(draft).inspect(|_| drafts.push(draft.into()))
    })?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    write_all(&mut draft.as_file())?;
    // Otherwise a power cut could leave the new name on an empty file.
    sync(draft.as_file())?;
    draft.persist(&path)?;
    // Not every system can open a folder, and the old file or the new one is whole either way.
    let _ = File::open(folder).and_then(|folder| sync(&folder));
    Ok(())
}

/// Waits until what was written to `file` is on the disk, if its file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
    #[cfg(test)]
    tests::SYNCED.with_borrow_mut(|sizes| sizes.extend(file.metadata().map(|found| found.len())));
    file.sync_all().or_else(|error| match error.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// Whether `path` is `-`, or another name of standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-") || matches!(destination(path), Ok(Destination::Descriptor(1)))
}

enum Destination {
    /// It may not exist yet.
    File(PathBuf),
    /// A file that the shell has opened, as `/dev/stdout` is. It may hold earlier output.
    Descriptor(u32),
}

/// Where `path` leads, through any symbolic links.
fn destination(path: &Path) -> io::Result<Destination> {
    const MOST_LINKS: usize = 40;
    let descriptors = Path::new("/dev/fd").canonicalize().ok();
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let folder = path.parent().unwrap_or(&path).canonicalize()?;
        let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
        match (number.filter(|_| descriptors.as_ref() == Some(&folder)), path.read_link()) {
            (Some(number), _) => return Ok(Destination::Descriptor(number)),
            (None, Ok(target)) => path = folder.join(target),
            (None, Err(_)) => return Ok(Destination::File(path)),
        }
    }
    Err(io::Error::other("the symbolic links go round in a circle"))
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
pub mod tests {
    use std::cell::RefCell;

    use super::*;

    /// One test discards the drafts of every thread.
    static ALL_DRAFTS: Mutex<()> = Mutex::new(());

    thread_local! {
        /// The size of each file that this thread has synced.
        pub static SYNCED: RefCell<Vec<u64>> = const { RefCell::new(Vec::new()) };
    }

    #[test]
    fn a_file_is_synced_once_it_is_whole() {
        let _alone = ALL_DRAFTS.lock();
        let folder = tempfile::tempdir().unwrap();
        to_file(&folder.path().join("new"), |out| out.write_all(b"whole")).unwrap();
        assert_eq!(SYNCED.take().first(), Some(&5));
    }

    #[test]
    fn a_file_that_is_abandoned_half_way_leaves_nothing_behind() {
        let _alone = ALL_DRAFTS.lock();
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
