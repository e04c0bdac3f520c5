//! Reading and writing graph files.
//!
//! [`read_file`] and [`read`] give the one graph of a file, and [`open_file`] and [`open`] also
//! stream files of many graphs. They undo compression and tell the [`Format`] by content and
//! extension. No reader invents or loses a vertex. A reading is accepted only if it explains the
//! whole file, and where two do and give different graphs, the result is an
//! [`ErrorKind::Ambiguous`] that names both, and [`ReadOptions`] settles it.
//!
//! ```
//! use vsets_graph_core::io::{self, Format, ReadOptions, Writer};
//!
//! let loaded = io::read(&b"p edge 4 2\ne 1 2\ne 2 3\n"[..], &ReadOptions::default())?;
//! assert_eq!((loaded.format, loaded.graph.vertex_count()), (Format::Dimacs, 4));
//!
//! let mut text = Vec::new();
//! Writer::new(Format::Pace, &loaded.graph, &loaded.labels)?.write(&mut text)?;
//! assert_eq!(text, b"p tw 4 2\n1 2\n2 3\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod error;
mod format;
pub mod limits;
mod lists;
mod names;
mod read;
mod source;
mod stream;
mod table;
mod text;
mod vertex_weights;
mod workbook;
mod write;
mod zeros;

use std::io::Read;
use std::path::Path;

pub use draft::{Dropped, Loaded};
pub use error::{ErrorKind, ReadError};
pub use format::Format;
pub use lists::{Items, PairWeightRow, WeightRow, read_items, read_pair_weights, read_weights};
use source::Source;
pub use stream::{Batch, GraphStream};
pub use vertex_weights::{LiteralWeights, VertexWeights};
pub use write::{Compression, WriteError, Writer};

/// What the caller knows about a file. By default everything is told by content.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The format to read, whatever the content looks like.
    pub format: Option<Format>,
    /// The format that the file's extension names. It outweighs the shape of the content, but not
    /// its keywords. [`open_file`] fills it in.
    pub hint: Option<Format>,
    /// Whether an edge list has a header row.
    pub header: Option<bool>,
    /// The two columns of an edge list that hold the ends, by name or by number from 1.
    pub columns: Option<[String; 2]>,
    /// Whether names that look alike, such as `Ann` and `ANN`, are known to be distinct vertices.
    pub exact_names: bool,
    /// The sheet to read, in a workbook that has several.
    pub sheet: Option<String>,
}

/// What a file holds.
pub enum Contents<'a> {
    /// One graph.
    One(Loaded),
    /// Many graphs, in graph6, sparse6 or planar_code.
    Many(GraphStream<'a>),
}

impl Contents<'_> {
    /// The only graph. A second one is an [`ErrorKind::ManyGraphs`].
    pub fn into_only(self) -> Result<Loaded, ReadError> {
        match self {
            Self::One(loaded) => Ok(loaded),
            Self::Many(stream) => stream.into_only(),
        }
    }
}

/// Reads the one graph in the file at `path`.
pub fn read_file(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded, ReadError> {
    open_file(path, options)?.into_only()
}

/// Reads the one graph in `input`.
pub fn read(input: impl Read + Send, options: &ReadOptions) -> Result<Loaded, ReadError> {
    open(input, options)?.into_only()
}

/// Reads all of `input`, with compression and byte-order marks undone as they are for a graph.
pub fn read_bytes(input: impl Read + Send) -> Result<Vec<u8>, ReadError> {
    Source::new(input)?.into_bytes()
}

/// Opens a file of one graph or many.
pub fn open_file(
    path: impl AsRef<Path>,
    options: &ReadOptions,
) -> Result<Contents<'static>, ReadError> {
    let path = path.as_ref();
    // Anything may be saved as text.
    let is_text = format::extension(path).is_some_and(|it| it.eq_ignore_ascii_case("txt"));
    let hint = options.hint.or_else(|| Format::from_path(path).filter(|_| !is_text));
    let options = ReadOptions { hint, ..options.clone() };
    match read::contents(Source::open(path)?, &options, read::foreign::by_extension(path))? {
        // Looking ahead in a named pipe could block.
        Contents::Many(stream) if path.is_file() => stream.unless_single(),
        contents => Ok(contents),
    }
}

/// Opens a stream of one graph or many.
///
/// Their formats always give [`Contents::Many`], since waiting to see whether a second graph
/// follows would hold back the first.
pub fn open<'a>(
    input: impl Read + Send + 'a,
    options: &ReadOptions,
) -> Result<Contents<'a>, ReadError> {
    read::contents(Source::new(input)?, options, None)
}
