//! Whether the cells that were taken for vertices look like names.
//!
//! Cells that do not are a fault of the reading. Names that may be one vertex or none are a doubt,
//! which only the user can settle, so that check comes last.

use rustc_hash::FxHashSet;

use crate::io::error::ErrorKind::{Ambiguous, Malformed};
use crate::io::error::Result;
use crate::io::names::lookalikes;
use crate::io::table::{is_digits, is_missing};
use crate::io::text::{real, shown};

pub const AS_WRITTEN: &str = "give --exact-names";

/// Refuses the syntax of other formats. Where a header vouches for the names, few things are syntax.
pub fn expect_names(names: &[String], vouched: bool, line_of: impl Fn(&str) -> u64) -> Result<()> {
    let is_syntax = |name: &str| {
        let count = |marks: &[u8]| name.bytes().filter(|byte| marks.contains(byte)).count();
        match vouched {
            true => name.starts_with(['(', '[', '{']) && count(b")]}") == 0,
            false if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => false,
            false if name.starts_with("http") && !name.ends_with([',', ';']) => false,
            false => {
                count(b"([{") != count(b")]}")
                    || name.bytes().all(|byte| byte.is_ascii_punctuation())
                    || name.ends_with([',', ';', ':'])
                    || ["=", "--", "->", ": ", "\""].iter().any(|mark| name.contains(mark))
            }
        }
    };
    let is_measure = |name: &str| {
        let is_fraction = name.contains('.') && real(name).is_some_and(|it| it.fract() != 0.0);
        !vouched && (is_fraction || is_clock_time(name))
    };
    let fault = |name: &String, what: &str| {
        Err(Malformed.at(line_of(name), format!("{} looks like {what}", shown(name))))
    };
    if let Some(name) = names.iter().find(|name| name.contains('\x1b')) {
        return fault(name, "the colour codes of a terminal: save the file without them");
    } else if let Some(name) = names.iter().find(|name| is_syntax(name)) {
        return fault(name, "the brackets or punctuation of another format, not like a vertex");
    } else if let Some(name) = glued(names) {
        return fault(name, "a list, or has stray punctuation: use one separator throughout");
    } else if let Some(name) = names.iter().find(|name| is_measure(name)) {
        return fault(name, "a weight, a time or a coordinate, not like a vertex");
    }
    Ok(())
}

/// Refuses what stands for a missing value, among the names that are `in_doubt`.
pub fn expect_no_placeholder(
    names: &[String],
    in_doubt: impl Fn(&String) -> bool,
    line_of: impl Fn(&str) -> u64,
) -> Result<()> {
    let lone_negative = || names.iter().all(|name| name == "-1" || is_digits(name));
    let placeholder = |name: &&String| is_missing(name) || (*name == "-1" && lone_negative());
    names.iter().filter(placeholder).find(|name| in_doubt(name)).map_or(Ok(()), |name| {
        let cause = format!("may be a missing value (delete it) or a vertex ({AS_WRITTEN})");
        Err(Ambiguous.at(line_of(name), format!("{} {cause}", shown(name))))
    })
}

/// Refuses placeholders, and in a spreadsheet two names that look alike.
pub fn expect_one_spelling(
    names: &[String],
    separated: bool,
    line_of: impl Fn(&str) -> u64,
) -> Result<()> {
    expect_no_placeholder(names, |_| true, &line_of)?;
    let numbers = || names.iter().all(|name| is_digits(name));
    if let Some([first, second]) = (separated || numbers()).then(|| lookalikes(names)).flatten() {
        let (one, two, line) = (shown(first), shown(second), line_of(first));
        return Err(Ambiguous.at(line_of(second), format!(
            "{two} and {one} (line {line}) may be one vertex (spell them alike) or two ({AS_WRITTEN})"
        )));
    }
    Ok(())
}

/// Whether `name` has a time such as `12:00:01` in it, as the lines of a log do.
fn is_clock_time(name: &str) -> bool {
    let is_time =
        |part: &[u8]| matches!(part, [b'0'..=b'2', _, b':', b'0'..=b'5', _, b':', b'0'..=b'5', _]);
    name.matches(':').count() == 2 && name.as_bytes().windows(8).any(is_time)
}

/// A name that is other names with punctuation, as `2;` and `ann,bob` are.
fn glued(names: &[String]) -> Option<&String> {
    const MARKS: [char; 4] = [',', ';', ':', '|'];
    fn parts<'a>(name: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
        name.split(marks).map(str::trim).filter(|part| !part.is_empty())
    }
    let mut compound = names.iter().filter(|name| name.contains(MARKS) || name.contains(' '));
    compound.clone().next()?;
    if names.iter().any(|name| is_digits(name)) {
        let is_numbers =
            |name: &&String| parts(name, &[',', ';', ':', '|', ' ', '[', ']']).all(is_digits);
        if let Some(name) = compound.clone().find(is_numbers) {
            return Some(name);
        }
    }
    let known: FxHashSet<_> = names.iter().map(String::as_str).collect();
    let is_names = |name: &&String| {
        name.contains(MARKS) && parts(name, &MARKS).all(|part| known.contains(part))
    };
    // In a large graph, a few names such as "Paris, Texas" split into others by chance.
    let first = compound.find(is_names)?;
    (20 * (1 + compound.filter(is_names).count()) >= names.len()).then_some(first)
}
