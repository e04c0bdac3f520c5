//! Edge lists: SNAP, KONECT, and tables of names. Ids are labels, and only those seen exist,
//! unless a comment declares the number of vertices.

mod columns;
mod declared;
mod evidence;
pub mod header;
mod named;
mod numeric;
mod row_checks;

use declared::Declared;

use crate::io::draft::Draft;
use crate::io::error::Result;
use crate::io::table::unwrapped;
use crate::io::text::line_at;
use crate::io::{Format, ReadOptions};

/// Whether the comments at the top are those of SNAP or KONECT.
pub fn announces_itself(text: &[u8]) -> bool {
    Declared::find(text).is_some()
}

pub fn read(text: &[u8], options: &ReadOptions) -> Result<Draft> {
    let (declared, tuples) = (Declared::find(text), unwrapped(text));
    let text = tuples.as_deref().unwrap_or(text);
    let mut options = options.clone();
    if declared.is_some() {
        options.format = Some(Format::EdgeList);
    } else if tuples.is_some() {
        options.header.get_or_insert(false);
    }
    let promised = declared.as_ref().and_then(|declared| declared.edges);
    // The promised number of rows may show that a row of words is an edge.
    let stands = |draft: &Draft| promised.is_none() || draft.dropped.heading_rows == 0;
    let mut draft = match numeric::read(text, &options).filter(stands) {
        Some(draft) => draft,
        None => named::read(text, &options, promised)?.0,
    };
    if let Some(declared) = declared {
        draft = declared.apply(draft, line_at(text, text.len()))?;
    }
    draft.drop_zeros_of_a_full_table();
    Ok(draft)
}
