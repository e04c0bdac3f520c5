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
        #[cfg(unix)]
        Destination::Descriptor(number) => return write_all(&mut duplicate(path, number)?),
        #[cfg(not(unix))]
        Destination::Descriptor(_) => path.into(),
    };
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a named pipe would destroy it.
        return write_all(&mut File::create(path)?);
    } else if existing.as_ref().is_some_and(|found| found.permissions().readonly()) {
        // A rename asks only the folder for permission.
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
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

/// The descriptor that `path` names. Opened anew, it would have a position of its own, and the
/// shell's next write would land on ours.
#[cfg(unix)]
#[allow(unsafe_code)]
fn duplicate(path: &Path, number: i32) -> io::Result<File> {
    path.metadata()?;
    // SAFETY: its name exists, so it is open, and it is borrowed only to be duplicated.
    let descriptor = unsafe { std::os::fd::BorrowedFd::borrow_raw(number) };
    descriptor.try_clone_to_owned().map(File::from)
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
    Descriptor(i32),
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
    #[cfg(unix)]
    fn a_descriptor_keeps_its_position_and_its_mode() {
        let name = |file: &File| format!("/dev/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
        let mut log = tempfile::NamedTempFile::new().unwrap();
        to_file(name(log.as_file()).as_ref(), |out| out.write_all(b"first, ")).unwrap();
        log.write_all(b"second").unwrap();
        let for_reading = File::open(&log).unwrap();
        assert!(to_file(name(&for_reading).as_ref(), |out| out.write_all(b"!")).is_err());
        assert_eq!(std::fs::read(&log).unwrap(), b"first, second");
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let kept = tempfile::NamedTempFile::new().unwrap();
        let mut permissions = kept.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        kept.as_file().set_permissions(permissions).unwrap();
        assert!(to_file(kept.path(), |out| out.write_all(b"new")).is_err());
        assert_eq!(std::fs::read(&kept).unwrap(), b"");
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
