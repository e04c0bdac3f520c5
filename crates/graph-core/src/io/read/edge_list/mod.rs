//! Edge lists: SNAP, KONECT, and tables of names. Ids are labels, and only those seen exist,
//! unless a comment declares the number of vertices.

mod declared;
mod doubts;
mod header;
mod ids;
mod named;
mod numeric;
pub mod sized;

use declared::Declared;

use crate::io::ReadOptions;
use crate::io::draft::Draft;
use crate::io::error::Result;
use crate::io::text::line_at;

/// Whether the comments at the top are those of SNAP or KONECT.
pub fn announces_itself(text: &[u8]) -> bool {
    Declared::find(text).is_some()
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    let declared = Declared::find(text);
    let promised = declared.as_ref().and_then(|declared| declared.edges);
    // The promised number of rows may show that a row of words is an edge.
    let stands = |draft: &Draft| promised.is_none() || draft.dropped.heading_rows == 0;
    let draft = match numeric::read(text, options).filter(stands) {
        Some(draft) => draft,
        None => named::read(text, options, promised)?,
    };
    match declared {
        Some(declared) => declared.apply(draft, line_at(text, text.len())),
        None => Ok(draft),
    }
}
