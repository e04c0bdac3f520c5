//! Workbooks of Excel and LibreOffice. A sheet is read as the CSV that it would be saved as.

use std::io::{Cursor, Write};

use calamine::{Data, Reader};

use super::error::ErrorKind::{Ambiguous, Malformed};
use super::error::{ReadError, Result};
use super::text::shown;

/// Whether `start` is that of a zip archive, or of Excel's older container.
pub(super) fn recognise(start: &[u8]) -> bool {
    matches!(start, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..])
}

/// The sheet of that name, or else the only one with cells. Each row keeps its number as a line.
pub(super) fn to_csv(bytes: &[u8], sheet: Option<&str>) -> Result<Vec<u8>> {
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Malformed.because("this is a zip archive, or a workbook that is damaged or locked: unpack it, or save it as CSV")
    })?;
    let names = book.sheet_names();
    let mut sheets = Vec::new();
    for name in names.iter().filter(|name| sheet.is_none_or(|wanted| *name == wanted)) {
        let cells = book.worksheet_range(name);
        let cells =
            cells.map_err(|error| Malformed.because(format!("sheet {}: {error}", shown(name))))?;
        sheets.extend(cells.used_cells().next().is_some().then_some((name, cells)));
    }
    let listed = |names: Vec<&String>| names.into_iter().map(shown).collect::<Vec<_>>().join(", ");
    let cells = match (&sheets[..], sheet) {
        ([(_, cells)], _) => cells,
        ([], None) => return Err(ReadError::empty()),
        ([], Some(wanted)) => {
            let (wanted, all) = (shown(wanted), listed(names.iter().collect()));
            return Err(
                Malformed.because(format!("no sheet {wanted} has cells; the sheets are {all}"))
            );
        }
        _ => {
            let filled = listed(sheets.iter().map(|&(name, _)| name).collect());
            return Err(Ambiguous.because(format!(
                "the sheets {filled} all have cells, and only one can be read: if one holds everything, save it alone or name it with --sheet"
            )));
        }
    };
    let mut text = vec![b'\n'; cells.start().map_or(0, |(row, _)| row as usize)];
    for row in cells.rows() {
        for cell in row {
            match cell {
                // A comment stays one.
                Data::String(words)
                    if words.starts_with("# ") && !words.contains(['"', '\n', ',']) =>
                {
                    write!(text, "{words},")
                }
                Data::String(words) => write!(text, "\"{}\",", words.replace('"', "\"\"")),
                Data::Error(error) => write!(text, "\"{error}\","),
                other => write!(text, "{other},"),
            }?;
        }
        text.push(b'\n');
    }
    Ok(text)
}
