//! The names of the items, and what the user has declared about them.

use vsets_graph_core::io::read_items;

use super::Args;
use crate::failure::{Failure, Outcome};
use crate::input;
use crate::output::shown;
use crate::session::Session;

pub struct Items {
    pub names: Vec<String>,
    /// Sorted, like `requirements`, so that the order of the flags does not matter to a journal.
    pub pinned: Vec<usize>,
    pub requirements: Vec<(usize, usize)>,
}

impl Items {
    pub fn read(args: &Args, session: &Session) -> Outcome<Self> {
        let (path, file) = (&args.items, input::file_name(&args.items));
        let is_spreadsheet = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv"));
        let list = read_items(input::open(path)?, is_spreadsheet);
        let list = list.map_err(|error| Failure::Input(error.in_file(&file)))?;
        list.notes.iter().for_each(|note| session.note(format_args!("{file}: {note}")));

        let look_up = |flag: &str, names: &[String]| -> Outcome<Vec<usize>> {
            let position = |name: &String| {
                let unknown = || Failure::input(format!("{flag}: {file} has no item {name:?}"));
                list.names.iter().position(|known| known == name).ok_or_else(unknown)
            };
            names.iter().map(position).collect()
        };
        let mut pinned = look_up("--pin", &args.pin)?;
        let ends = look_up("--requires", &args.requires)?;
        let mut requirements: Vec<_> = ends.chunks(2).map(|ends| (ends[0], ends[1])).collect();
        pinned.sort_unstable();
        pinned.dedup();
        requirements.sort_unstable();
        requirements.dedup();
        Ok(Self { names: list.names, pinned, requirements })
    }
}

/// The names of `items`, with `between` them.
pub fn listed(names: &[String], items: impl IntoIterator<Item = usize>, between: &str) -> String {
    items.into_iter().map(|item| shown(&names[item])).collect::<Vec<_>>().join(between)
}
