//! What a cell stands for.

use crate::io::text::real;

/// Whether `text` is made of digits, and has some.
pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `cells` are the numbers in order from 0 or from 1, at least one.
pub fn counts_up<'a>(mut cells: impl Iterator<Item = &'a str>) -> bool {
    let first =
        cells.next().and_then(|cell| cell.parse::<usize>().ok()).filter(|&first| first <= 1);
    first.is_some_and(|first| cells.zip(first + 1..).all(|(cell, at)| cell.parse() == Ok(at)))
}

/// Whether these are the names that R, MATLAB and pandas give where there are none.
pub fn are_defaults<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    counts_up(names.map(|name| name.trim_start_matches("Var").trim_start_matches(['V', 'X'])))
}

/// The value of a cell of a matrix: a number, a truth value or a cross.
pub fn entry(cell: &str) -> Option<f64> {
    let is_any = |words: &[&str]| words.iter().any(|word| cell.eq_ignore_ascii_case(word));
    match cell.as_bytes() {
        b"0" => Some(0.0),
        b"1" => Some(1.0),
        // `01` is a name.
        [b'0', b'0'..=b'9', ..] => None,
        _ if is_any(&["true", "yes", "x"]) => Some(1.0),
        _ if is_any(&["false", "no"]) => Some(0.0),
        _ => real(cell),
    }
}

/// Whether `cell` is what R, pandas, spreadsheets and databases write where there is no value.
pub fn is_missing(cell: &str) -> bool {
    matches!(
        cell,
        "NA" | "<NA>"
            | "N/A"
            | "#N/A"
            | "#REF!"
            | "#VALUE!"
            | "#NAME?"
            | "NaN"
            | "nan"
            | "NULL"
            | "null"
            | "None"
            | "\\N"
    )
}

/// A header's cell in lower case, without spaces and punctuation.
pub fn keyword(cell: &str) -> String {
    cell.chars().take(64).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `cell` starts the row that a spreadsheet adds below its data.
pub fn is_total(cell: &str) -> bool {
    matches!(&*keyword(cell), "total" | "totals" | "grandtotal" | "sum")
}
