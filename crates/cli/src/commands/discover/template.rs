//! How the chosen names get into the command.

use std::ffi::OsString;
use std::path::Path;

const NAMES: &str = "{items}";
const FILE: &str = "{items-file}";

/// The arguments of the command, cut at their placeholders.
pub struct Template<'a> {
    arguments: Vec<Vec<Piece<'a>>>,
    separator: &'a str,
}

#[derive(PartialEq)]
enum Piece<'a> {
    Text(&'a str),
    Names,
    File,
}

impl<'a> Template<'a> {
    pub fn new(arguments: &'a [String], separator: &'a str) -> Self {
        Self { arguments: arguments.iter().map(|argument| pieces(argument)).collect(), separator }
    }

    pub fn joins_names(&self) -> bool {
        self.arguments.iter().flatten().any(|piece| *piece == Piece::Names)
    }

    pub fn needs_file(&self) -> bool {
        self.arguments.iter().flatten().any(|piece| *piece == Piece::File)
    }

    /// The arguments for one test. `file` lists the names, if that is needed.
    pub fn fill(&self, names: &[&str], file: &Path) -> Vec<OsString> {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => OsString::from(text),
            Piece::Names => names.join(self.separator).into(),
            Piece::File => file.into(),
        };
        let filled = self.arguments.iter().map(|pieces| pieces.iter().map(text).collect());
        let appended = if self.joins_names() || self.needs_file() { &[] } else { names };
        filled.chain(appended.iter().map(OsString::from)).collect()
    }
}

fn pieces(argument: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    // `${items}` is a variable of the user's script.
    for (at, _) in argument.match_indices('{').filter(|&(at, _)| !argument[..at].ends_with('$')) {
        for (placeholder, piece) in [(NAMES, Piece::Names), (FILE, Piece::File)] {
            if argument[at..].starts_with(placeholder) {
                pieces.extend([Piece::Text(&argument[done..at]), piece]);
                done = at + placeholder.len();
            }
        }
    }
    pieces.push(Piece::Text(&argument[done..]));
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fill(arguments: &[&str]) -> Vec<OsString> {
        let arguments: Vec<_> = arguments.iter().map(|&argument| argument.to_owned()).collect();
        Template::new(&arguments, "+").fill(&["a b", "{items-file}"], Path::new("list"))
    }

    #[test]
    fn names_stay_text_and_scripts_keep_their_braces() {
        assert_eq!(fill(&["{} ${items}"]), ["{} ${items}", "a b", "{items-file}"]);
        assert_eq!(fill(&["-x={items};{items-file}", ""]), ["-x=a b+{items-file};list", ""]);
    }
}
