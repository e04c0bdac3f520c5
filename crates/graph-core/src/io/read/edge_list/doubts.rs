//! Tables that could be read as edges, but probably mean something else.

use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{self, Layout, recurs, share_a_name};
use crate::io::error::ErrorKind::Ambiguous;
use crate::io::error::Result;
use crate::io::names::{Names, composed, lookalikes};
use crate::io::table::{Row, is_digits, is_total};
use crate::io::text::{real, shown};
use crate::io::{Format, ReadOptions};

pub const AS_WRITTEN: &str = "give --exact-names";

/// What R, pandas, spreadsheets and databases write in a cell without a value.
const MISSING: &[&str] =
    &["NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N"];

/// Refuses the rows that spreadsheets have around their data: units above, and totals below.
pub fn expect_only_edges(data: &[Row], layout: &Layout, options: &ReadOptions) -> Result<()> {
    let (Some(&first), Some(&last)) = (data.first(), data.last()) else { return Ok(()) };
    let bracketed = layout.ends.iter().all(|&end| {
        first.cell(end).starts_with(['(', '[']) != last.cell(end).starts_with(['(', '['])
            || first.cell(end) == "-"
    });
    let units = layout.width.is_some()
        && options.header.is_none()
        && (bracketed || header::is_above_numbers(data, first));
    for (row, suspect, what) in
        [(first, units, "units"), (last, data.len() > 1 && is_total(last.cell(0)), "totals")]
    {
        if suspect && layout.ends.iter().all(|&end| !row.cell(end).is_empty()) {
            let mut others = data.iter().filter(|other| other.line() != row.line());
            let name = row.cell(layout.ends[0]);
            let is_vertex =
                others.any(|other| layout.ends.iter().any(|&end| other.cell(end) == name));
            if !is_vertex && (what == "totals" || !recurs(data, row, layout.ends)) {
                let cause = format!("may be a row of {what} (delete it) or an edge ({AS_WRITTEN})");
                return Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())));
            }
        }
    }
    Ok(())
}

/// Refuses a row whose further cells may be neighbours, or parts of a name with a separator in it.
pub fn expect_no_stray_names(
    row: Row,
    layout: &Layout,
    separated: bool,
    names: &Names,
) -> Result<()> {
    let further = row.cells().skip(layout.width.unwrap_or(layout.ends[1] + 1));
    let mut words = further
        .take_while(|cell| !cell.starts_with(['{', '#', '%']))
        .filter(|cell| !cell.is_empty() && real(cell).is_none());
    let numbered = || layout.ends.iter().all(|&end| real(row.cell(end)).is_some());
    let stray = match separated && layout.width.is_none() {
        true => words.any(|word| names.contains(word)),
        false => words.next().is_some() && !numbered(),
    };
    if stray {
        return Err(Ambiguous.at(row.line(), format!(
            "{} has more than two names: put quotes around a name with a space or comma in it, or give --columns 1,2 or --format {}",
            row.shown(), Format::AdjacencyList,
        )));
    }
    Ok(())
}

/// Refuses names that were split in the wrong place, and in a spreadsheet those that look alike.
pub fn expect_clean_names(
    names: &[String],
    data: &[Row],
    ends: [usize; 2],
    separated: bool,
) -> Result<()> {
    let line_of = |name: &str| {
        let row = data.iter().find(|row| ends.iter().any(|&end| composed(row.cell(end)) == name));
        row.map_or(1, |row| row.line())
    };
    let is_cut =
        |name: &&String| name.starts_with(['(', '[', '{']) && !name.contains([')', ']', '}']);
    if let Some(name) = names.iter().find(is_cut) {
        let cause = format!(
            "the name {} opens a bracket and does not close it: put quotes around whole names, remove the brackets, or {AS_WRITTEN}",
            shown(name)
        );
        return Err(Ambiguous.at(line_of(name), cause));
    }
    if let Some(name) = placeholder(names) {
        let cause = format!("may be a missing value (delete its rows) or a vertex ({AS_WRITTEN})");
        return Err(Ambiguous.at(line_of(name), format!("{} {cause}", shown(name))));
    }
    if let Some(name) = glued(names) {
        let cause = format!(
            "may be a list or have stray punctuation (write two names a line, with one separator throughout), or be one name ({AS_WRITTEN})"
        );
        return Err(Ambiguous.at(line_of(name), format!("{} {cause}", shown(name))));
    }
    let numbers = || names.iter().all(|name| is_digits(name));
    if let Some([first, second]) = (separated || numbers()).then(|| lookalikes(names)).flatten() {
        let (one, two) = (shown(first), shown(second));
        let cause = format!(
            "{two} and {one} (line {}) may be one vertex (spell them alike) or two ({AS_WRITTEN})",
            line_of(first)
        );
        return Err(Ambiguous.at(line_of(second), cause));
    }
    Ok(())
}

/// A name that stands for no vertex. `-1` does where it is the only negative number.
fn placeholder(names: &[String]) -> Option<&String> {
    let lone_negative = || names.iter().all(|name| name == "-1" || is_digits(name));
    names.iter().find(|&name| MISSING.contains(&&**name) || (name == "-1" && lone_negative()))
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

/// Refuses a line of text among edges: a program's last words below numbers, or `//a remark`.
pub fn expect_no_remarks(data: &[Row], ends: [usize; 2]) -> Result<()> {
    let slashed = |row: &Row, end: usize| row.cell(ends[end]).starts_with("//");
    let mut remark = data.iter().find(|row| slashed(row, 0)).filter(|_| {
        !data.iter().all(|row| slashed(row, 0)) && !data.iter().any(|row| slashed(row, 1))
    });
    let is_numeric = |row: &Row| ends.iter().all(|&end| real(row.cell(end)).is_some());
    if remark.is_none() && data.first().is_some_and(is_numeric) {
        let worded: Vec<_> = data.iter().filter(|row| !is_numeric(row)).collect();
        let mut uses = FxHashMap::<_, usize>::default();
        for name in worded.iter().flat_map(|row| ends.map(|end| row.cell(end))) {
            *uses.entry(name).or_default() += 1;
        }
        let is_lone_word = |name| real(name).is_none() && uses[name] == 1;
        let few = 3 * worded.len() <= data.len();
        remark = worded.into_iter().find(|row| few && is_lone_word(row.cell(ends[0])));
    }
    remark.map_or(Ok(()), |row| {
        let cause = format!("may be a remark (start it with \"# \") or an edge ({AS_WRITTEN})");
        Err(Ambiguous.at(row.line(), format!("{} {cause}", row.shown())))
    })
}

/// Refuses rows such as `edge 1 2` and `1 knows 2`, where one word fills a column of the ends.
pub fn expect_no_verb(data: &[Row]) -> Result<()> {
    let [first, _, ..] = data else { return Ok(()) };
    for (column, others) in [(0, [1, 2]), (1, [0, 2])] {
        let word = first.cell(column);
        if real(word).is_none()
            && data.iter().all(|row| row.cell(column) == word)
            && share_a_name(data, others)
        {
            let cause = format!(
                "{} is on every line, and may be a vertex (--columns 1,2) or not (--columns {},3)",
                shown(word),
                others[0] + 1
            );
            return Err(Ambiguous.at(first.line(), cause));
        }
    }
    Ok(())
}
