//! Writing files of graphs and examples, compressed if their names say so.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use vsets_graph_core::Control;
use vsets_graph_core::io::Compression;

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;

/// How long an interrupted command may go on writing what it knows.
const LAST_WRITE: Duration = Duration::from_millis(400);

/// Writes the whole file, or after a failure or an interruption leaves things as they were.
pub fn save(
    path: &Path,
    session: &Session,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    save_within(path, &session.control, write).map_err(|failure| blame_signal(failure, session))
}

/// Like [`save`], but after an earlier interruption it still writes a file that takes little time.
pub fn save_known(
    path: &Path,
    session: &Session,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    if session.control.check().is_ok() {
        return save(path, session, write);
    }
    save_within(path, &Control::default().with_time_limit(LAST_WRITE), write).map_err(|failure| {
        session.note(format_args!("{} was not saved", path.display()));
        blame_signal(failure, session)
    })
}

fn save_within(
    path: &Path,
    control: &Control,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    let compression = Compression::from_path(path);
    // The check comes before the compressor, which can work for a second without writing.
    let checked = |out: &mut dyn Write| {
        let mut out = BufWriter::new(Interruptible { out, control });
        write(&mut out)?;
        out.into_inner()?;
        Ok(())
    };
    output::to_file(path, |out| compression.write(out, checked))
}

fn blame_signal(failure: Failure, session: &Session) -> Failure {
    session.control.check().err().map_or(failure, Failure::from)
}

/// Fails once the user interrupts, so that the unfinished file is removed before the program ends.
struct Interruptible<'a> {
    out: &'a mut dyn Write,
    control: &'a Control,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
