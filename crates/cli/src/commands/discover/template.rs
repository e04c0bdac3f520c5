//! How the chosen names get into the command.

use std::ffi::OsString;
use std::path::Path;

const NAMES: &str = "{items}";
const FILE: &str = "{items-file}";
const SHELLS: [&str; 6] = ["sh", "ash", "bash", "dash", "ksh", "zsh"];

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

    /// Fails with the reason unless `command` would get each of `names`, whole and as text.
    pub fn check(&self, command: &[String], names: &[String]) -> Result<(), String> {
        let (separator, script) = (self.separator, shell_script(command));
        let is_in_script = script.is_some_and(|at| pieces(&command[at]).contains(&Piece::Names));
        let is_code = |c: char| !c.is_alphanumeric() && !"-_.,:/@=+%".contains(c);
        for name in names {
            let cause = if self.joins_names() && name.contains(separator) {
                format!("holds the separator {separator:?}; give another --separator")
            } else if self.needs_file() && name.contains(['\n', '\r']) {
                format!("holds a line break, so {FILE} cannot list it")
            } else if is_in_script && name.contains(is_code) {
                format!("would become code in the script; use \"$1\" there, and add: sh {NAMES}")
            } else {
                continue;
            };
            return Err(format!("the item {name:?} {cause}"));
        }
        let ignores_zero = |at: usize| !command[at].contains("$0") && !command[at].contains("${0");
        if self.appends() && script.is_some_and(|at| at + 1 == command.len() && ignores_zero(at)) {
            return Err("the shell would take the first item for $0, and leave it out of \"$@\"; \
                        add the word sh after the script"
                .into());
        }
        Ok(())
    }

    fn appends(&self) -> bool {
        !self.joins_names() && !self.needs_file()
    }

    fn joins_names(&self) -> bool {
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
        let appended = if self.appends() { names } else { &[] };
        filled.chain(appended.iter().map(OsString::from)).collect()
    }
}

/// The position of the script in a command such as `env A=1 bash -ec SCRIPT`.
fn shell_script(command: &[String]) -> Option<usize> {
    let is_shell = |word: &String| {
        Path::new(word).file_name().is_some_and(|name| SHELLS.iter().any(|shell| name == *shell))
    };
    let shell = command.iter().position(is_shell)?;
    let mut takes_script = false;
    for at in shell + 1..command.len() {
        let (before, word) = (&command[at - 1], &command[at]);
        if word.starts_with('-') {
            takes_script |= !word.starts_with("--") && word.contains('c');
        } else if !(before.starts_with('-') && before.ends_with('o')) {
            // The first word that is neither an option nor, as in `-o pipefail`, the value of one.
            return takes_script.then_some(at);
        }
    }
    None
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
