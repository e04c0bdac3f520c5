//! Writing graph files, compressed if their names say so.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use vsets_graph_core::Control;
use vsets_graph_core::io::Compression;

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;

/// Writes the whole file, or after a failure or an interruption leaves things as they were.
pub fn save(
    path: &Path,
    session: &Session,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Outcome {
    let control = &session.control;
    let compression = Compression::from_path(path);
    // The check comes before the compressor, which can work for a second without writing.
    let checked = |out: &mut dyn Write| {
        let mut out = BufWriter::new(Interruptible { out, control });
        write(&mut out)?;
        out.into_inner()?;
        Ok(())
    };
    output::to_file(path, |out| compression.write(out, checked))
        .map_err(|failure| control.check().err().map_or(failure, Failure::from))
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
