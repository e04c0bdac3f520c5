//! Counts, sets and edges in readable output.

use vsets_graph_core::Labels;

use crate::output::shown;

/// A count with its noun.
pub fn counted(count: u64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// A set of labels, as in `{1, 2}`.
pub fn braced(labels: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let words: Vec<_> = labels.into_iter().map(|it| shown(it.as_ref()).into_owned()).collect();
    format!("{{{}}}", words.join(", "))
}

/// An edge, as in `1-2`. An end with a hyphen of its own is quoted.
pub fn edge((u, v): (usize, usize), labels: &Labels) -> String {
    let end = |v| match labels.get(v) {
        label if label.contains('-') => format!("{label:?}"),
        label => shown(&label).into_owned(),
    };
    format!("{}-{}", end(u), end(v))
}
