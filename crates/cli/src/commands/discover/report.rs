//! What the run established, as text, as JSON and as an exit code.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};
use vsets_graph_core::{Concept, VertexSet};
use vsets_learning::Error;
use vsets_learning::discover::{Answers, Doubt, Report};
use vsets_learning::report::DiscoveryReport;

use super::answer::Tally;
use super::items::{Items, listed};
use super::{Args, Find, OnTimeout};
use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::wording::counted;

/// The words that differ between the two questions.
struct Wording {
    /// The working sets, in the graph file.
    concept: Concept,
    noun: &'static str,
    nouns: &'static str,
    /// Over the findings of one item, of two, and of more.
    headings: [&'static str; 3],
    between: &'static str,
    assumption: &'static str,
    singles: &'static str,
}

const CONFLICTS: Wording = Wording {
    concept: Concept::IndependentSet,
    noun: "conflict",
    nouns: "conflicts",
    headings: ["Items that fail alone", "Pairs that conflict", "Larger conflicts"],
    between: " + ",
    assumption: "adding items never repairs a failure",
    singles: "items that fail alone",
};

const NEEDS: Wording = Wording {
    concept: Concept::Cover,
    noun: "needed group",
    nouns: "needed groups",
    headings: [
        "Items that are needed",
        "Pairs of which one is needed",
        "Larger groups of which one is needed",
    ],
    between: " or ",
    assumption: "removing items never repairs a failure",
    singles: "items that are always needed",
};

pub struct Findings<'a> {
    pub args: &'a Args,
    pub items: &'a Items,
    pub report: &'a Report,
    pub tally: Tally,
}

impl Findings<'_> {
    fn wording(&self) -> &'static Wording {
        if self.args.find == Find::Needs { &NEEDS } else { &CONFLICTS }
    }

    /// How the command ends. `complaint` quotes the last failing test.
    pub fn verdict(&self, complaint: &str) -> Outcome {
        let Some(doubt) = &self.report.doubt else { return Ok(()) };
        let broken = "so the command itself looks broken";
        Err(Failure::NoAnswer(match doubt {
            Doubt::Stopped(Error::Stopped(stopped)) => return Err((*stopped).into()),
            Doubt::NothingWorks => format!("every item fails alone, {broken}{complaint}"),
            Doubt::BaselineFails(_) if self.args.find == Find::Needs => format!(
                "the test fails with every item on, so either the command is broken or items \
                 conflict, which --find conflicts looks for{complaint}"
            ),
            Doubt::BaselineFails(_) => {
                format!("the pinned items fail by themselves, {broken} or they conflict{complaint}")
            }
            Doubt::NotMonotone { fails, works } => format!(
                "the search assumes that {}, and repeated tests show otherwise:{}{}\n\
                 They differ in: {}\n\
                 If one item depends on another, say so with --requires or --pin.",
                self.wording().assumption,
                self.evidence(fails),
                self.evidence(works),
                self.difference(&fails.set, &works.set)
            ),
            Doubt::Flaky(answers) => {
                format!("the test is too flaky to settle by repeats:{}", self.evidence(answers))
            }
            other => other.to_string(),
        }))
    }

    fn evidence(&self, Answers { set, passes, failures }: &Answers) -> String {
        let names = listed(&self.items.names, set.iter(), " ");
        format!("\n  worked {passes} and failed {failures} times: {names}")
    }

    fn difference(&self, one: &VertexSet, other: &VertexSet) -> String {
        let items = (0..one.universe()).filter(|&item| one.contains(item) != other.contains(item));
        listed(&self.items.names, items, " ")
    }

    pub fn print(&self, graph: Option<&Path>, session: &Session) -> Outcome {
        let mut json = self.json(graph);
        json["seconds"] = session.seconds().into();
        session.print(&json, |out| {
            self.write_lists(out)?;
            self.write_scope(out)?;
            graph.map_or(Ok(()), |path| self.write_next_steps(out, path))
        })
    }

    fn json(&self, graph: Option<&Path>) -> Value {
        let (names, goal) = (&self.items.names, self.args.find.goal());
        let mut json = json!(DiscoveryReport::new(self.report, goal, names.len(), |at| &names[at]));
        json["tests"] = self.tally.tests.into();
        json["tests_from_journal"] = self.tally.from_journal.into();
        json["timeouts"] = self.tally.timeouts.into();
        json["graph"] = json!(graph.map(Path::to_string_lossy));
        json
    }

    fn write_lists(&self, out: &mut dyn Write) -> io::Result<()> {
        let (report, wording, names) = (self.report, self.wording(), &self.items.names);
        write!(
            out,
            "Found {} among {} in {}",
            counted(report.conflicts.len() as u64, wording.noun, wording.nouns),
            counted(names.len() as u64, "item", "items"),
            counted(self.tally.tests, "test", "tests")
        )?;
        if self.args.jobs.get() > 1 {
            write!(out, " and {}", counted(report.rounds, "round", "rounds"))?;
        }
        writeln!(out, ".")?;
        let kind = |set: &Vec<usize>| set.len().min(3) - 1;
        let groups = report.conflicts.chunk_by(|a, b| kind(a) == kind(b));
        let groups = groups.map(|sets| (wording.headings[kind(&sets[0])], sets));
        let lists_suspects = !matches!(report.doubt, Some(Doubt::NothingWorks));
        let suspects = (lists_suspects && !report.unconfirmed.is_empty())
            .then_some(("Suspected, but not confirmed", &report.unconfirmed[..]));
        for (heading, sets) in groups.chain(suspects) {
            writeln!(out, "\n{heading}:")?;
            for set in sets {
                writeln!(out, "  {}", listed(names, set.iter().copied(), wording.between))?;
            }
        }
        writeln!(out)
    }

    /// What the lists do and do not establish.
    fn write_scope(&self, out: &mut dyn Write) -> io::Result<()> {
        let (report, Wording { noun, assumption, .. }) = (self.report, self.wording());
        match report.doubt {
            None => writeln!(
                out,
                "If {assumption}, this is every {noun} of one or two items.\n\
                 Larger ones are listed only where a test ran into them: there may be more."
            )?,
            Some(Doubt::Stopped(_)) if self.args.journal.is_some() => {
                writeln!(out, "The search did not finish. Run the same command to resume it.")?;
            }
            Some(_) => writeln!(out, "The search did not finish, so the list is incomplete.")?,
        }
        if !report.pinned.is_empty() {
            let pinned = listed(&self.items.names, report.pinned.iter().copied(), " ");
            writeln!(out, "These were on in every test: {pinned}")?;
            if self.args.find == Find::Conflicts && !report.conflicts.is_empty() {
                writeln!(out, "They may have a part in any conflict, and are not listed in it.")?;
            }
        } else if self.args.find == Find::Needs {
            writeln!(out, "No test ran with every item off.")?;
        }
        if !self.items.requirements.is_empty() {
            writeln!(out, "An item was only ever on together with what it requires.")?;
        }
        if report.unexplained > 0 {
            let failures = counted(report.unexplained as u64, "more failure", "more failures");
            writeln!(
                out,
                "--max-larger left {failures} unexplained, and cut the last pass short."
            )?;
        }
        if report.outvoted > 0 {
            let answers = counted(report.outvoted, "answer", "answers");
            writeln!(out, "The test is flaky: repeats outvoted {answers}.")?;
        }
        if self.tally.timeouts > 0 {
            let meaning =
                if self.args.on_timeout == OnTimeout::Pass { "working" } else { "failing" };
            writeln!(
                out,
                "{} timed out, and counted as {meaning}.",
                counted(self.tally.timeouts, "test", "tests")
            )?;
        }
        Ok(())
    }

    fn write_next_steps(&self, out: &mut dyn Write, path: &Path) -> io::Result<()> {
        let (report, wording) = (self.report, self.wording());
        // A name that starts with a hyphen would be taken for an option.
        let dot = if path.to_string_lossy().starts_with('-') { "./" } else { "" };
        let name = format!("{dot}{}", path.display());
        let file = shlex::try_quote(&name).map_err(io::Error::other)?;
        writeln!(out, "\nThe graph is in {file}.")?;
        if report.graph.loops().len() > 0 {
            writeln!(out, "It leaves out the {}.", wording.singles)?;
        }
        if !report.pinned.is_empty() {
            writeln!(out, "It leaves out the items that are always on.")?;
        }
        let has_larger = report.conflicts.iter().any(|set| set.len() > 2) || report.unexplained > 0;
        if has_larger {
            writeln!(out, "It leaves out the larger {}, so some of its sets fail.", wording.nouns)?;
        }
        if !self.items.requirements.is_empty() {
            writeln!(out, "It leaves out the requirements, so some of its sets break them.")?;
        }
        let total = match has_larger || !self.items.requirements.is_empty() {
            true => "at most this many configurations work",
            false => "how many configurations work",
        };
        let steps = [
            ("count", "", total),
            ("sample", " -n 10", "random ones"),
            ("teach", "", "a small regression suite"),
        ];
        for (command, extra, purpose) in steps {
            let of = wording.concept.name();
            writeln!(out, "  vsets {command} {file} --of {of}{extra}  # {purpose}")?;
        }
        Ok(())
    }
}
