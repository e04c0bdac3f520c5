//! Compressed output.

use std::io::{self, BufWriter, Write};
use std::path::Path;

/// How a file is compressed. Readers tell this by content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// Not at all.
    None,
    /// `.gz`.
    Gzip,
    /// `.xz`.
    Xz,
    /// `.bz2`.
    Bzip2,
}

impl Compression {
    /// The compression that a file's extension names.
    pub fn from_path(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gz") => Self::Gzip,
            Some("xz") => Self::Xz,
            Some("bz2") => Self::Bzip2,
            _ => Self::None,
        }
    }

    /// Runs `write` on a buffered stream that compresses into `out`, and ends the stream.
    pub fn write(
        self,
        out: impl Write,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self {
            Self::None => buffered(out, write)?,
            Self::Gzip => {
                buffered(flate2::write::GzEncoder::new(out, Default::default()), write)?.finish()?
            }
            Self::Xz => buffered(liblzma::write::XzEncoder::new(out, 6), write)?.finish()?,
            Self::Bzip2 => {
                buffered(bzip2::write::BzEncoder::new(out, Default::default()), write)?.finish()?
            }
        }
        .flush()
    }
}

fn buffered<W: Write>(
    out: W,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<W> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    write(&mut out)?;
    Ok(out.into_inner()?)
}
