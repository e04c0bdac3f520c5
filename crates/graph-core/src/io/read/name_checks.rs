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
            // The colours of a terminal.
            _ if name.contains('\x1b') => true,
            true => name.starts_with(['(', '[', '{']) && count(b")]}") == 0,
            false if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) => false,
            false => {
                count(b"([{") != count(b")]}")
                    || name.bytes().all(|byte| byte.is_ascii_punctuation())
                    || name.ends_with([',', ';', ':'])
                    || ["=", "--", "->", ": ", "\""].iter().any(|mark| name.contains(mark))
            }
        }
    };
    let is_measure = |name: &str| {
        !vouched && name.contains('.') && real(name).is_some_and(|it| it.fract() != 0.0)
    };
    let fault = |name: &String, what: &str| {
        Err(Malformed.at(line_of(name), format!("{} looks like {what}", shown(name))))
    };
    if let Some(name) = names.iter().find(|name| is_syntax(name)) {
        return fault(name, "the brackets or punctuation of another format, not like a vertex");
    } else if let Some(name) = glued(names) {
        return fault(name, "a list, or has stray punctuation: use one separator throughout");
    } else if let Some(name) = names.iter().find(|name| is_measure(name)) {
        return fault(name, "a weight or a coordinate, not like a vertex");
    }
    Ok(())
}

/// Refuses what stands for a missing value, and in a spreadsheet two names that look alike.
pub fn expect_one_spelling(
    names: &[String],
    separated: bool,
    line_of: impl Fn(&str) -> u64,
) -> Result<()> {
    let lone_negative = || names.iter().all(|name| name == "-1" || is_digits(name));
    let placeholder = |name: &&String| is_missing(name) || (*name == "-1" && lone_negative());
    if let Some(name) = names.iter().find(placeholder) {
        let cause = format!("may be a missing value (delete its rows) or a vertex ({AS_WRITTEN})");
        return Err(Ambiguous.at(line_of(name), format!("{} {cause}", shown(name))));
    }
    let numbers = || names.iter().all(|name| is_digits(name));
    if let Some([first, second]) = (separated || numbers()).then(|| lookalikes(names)).flatten() {
        let (one, two, line) = (shown(first), shown(second), line_of(first));
        return Err(Ambiguous.at(line_of(second), format!(
            "{two} and {one} (line {line}) may be one vertex (spell them alike) or two ({AS_WRITTEN})"
        )));
    }
    Ok(())
}

/// A name that is other names with punctuation, as `2;` and `ann,bob` are.
fn glued(names: &[String]) -> Option<&String> {
    const MARKS: [char; 3] = [',', ';', ':'];
    fn parts<'a>(name: &'a str, marks: &'a [char]) -> impl Iterator<Item = &'a str> {
        name.split(marks).map(str::trim).filter(|part| !part.is_empty())
    }
    let mut compound = names.iter().filter(|name| name.contains(MARKS) || name.contains(' '));
    compound.clone().next()?;
    if names.iter().any(|name| is_digits(name)) {
        let is_numbers = |name: &&String| parts(name, &[',', ';', ':', ' ']).all(is_digits);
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
