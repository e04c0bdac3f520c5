//! `vsets list`: every set.

use std::f64::consts::LN_10;
use std::io::{self, IsTerminal};
use std::time::Duration;

use vsets_counting::report::{CountReport, Finding};
use vsets_counting::{Lister, Method, Options, Question, Scope, Sets};

use crate::failure::Outcome;
use crate::input::GraphArgs;
use crate::members::SetWriter;
use crate::numbers::readable;
use crate::session::Session;
use crate::weights::WeightArgs;
use crate::{arguments, count_text, output, question_args};

/// Text is printed in pieces that grow to this size, so that the first sets come at once.
const MAX_PIECE_BYTES: usize = 1 << 16;
/// More sets flood a terminal.
const MAX_UNANNOUNCED: u64 = 1000;
/// The time to count them before a flood, and then to read their number.
const NOTICE: Duration = Duration::from_secs(2);

/// List every set, one on each line
///
/// Each set comes once, in no particular order, and the memory does not grow with the output. A
/// maximal set is one that can gain no member. It need not be a maximum one: --optimal lists those.
#[derive(clap::Args)]
pub struct Args {
    /// The kind of set
    #[arg(long, value_name = "KIND", value_parser = question_args::sets())]
    of: Sets,
    /// List only the sets of K members
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// List only the optimal sets: the smallest covers or dominating sets, or the largest of other kinds
    #[arg(long, conflicts_with = "size")]
    optimal: bool,
    #[command(flatten)]
    weights: WeightArgs,
    /// With --optimal, `auto` refuses work that is predicted to take over a minute, and `exact` goes on
    #[arg(long, default_value = "auto", value_parser = ["auto", "exact"], requires = "optimal")]
    method: String,
    /// Stop after N sets
    #[arg(short = 'n', long = "number", value_name = "N")]
    number: Option<u64>,
    /// Stop after this long, as 90s or 2h, with exit code 3
    #[arg(long, value_name = "TIME", value_parser = arguments::duration)]
    time_limit: Option<Duration>,
    #[command(flatten)]
    graph: GraphArgs,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let input = args.graph.load(session)?;
    let weights = args.weights.source(args.optimal)?.of(&input, args.of, &|_| ())?;
    let question = Question::new(&input.graph, args.of).weighted(&weights);
    let question = if args.optimal { question.optimal() } else { question };
    let method = if args.method == "exact" { Method::Exact } else { Method::Auto };
    let options = Options { method, time_limit: args.time_limit, ..Options::for_program(None) };
    if io::stdout().is_terminal() && args.number.is_none() && !session.quiet {
        // Weights that multiply do not change how many sets there are to list, unless one is zero.
        let counted = if args.optimal { question } else { Question::new(&input.graph, args.of) };
        announce(&counted, args.size, &options, session)?;
    }
    let mut lister = Lister::new(&question, args.size, &options, &session.control)?;
    let writer = SetWriter::new(&input, args.of, session.json.then_some(""));
    let print =
        |text: &[u8]| session.pause_progress(|| output::to_stdout(|out| out.write_all(text)));
    let (mut text, mut piece, mut outcome) = (Vec::new(), 1, Ok(()));
    for _ in 0..args.number.unwrap_or(u64::MAX) {
        match lister.next_set() {
            Ok(Some(set)) => writer.append(&mut text, set.iter().copied()),
            end => {
                outcome = end.map(drop);
                break;
            }
        }
        if text.len() >= piece {
            print(&text)?;
            text.clear();
            piece = MAX_PIECE_BYTES.min(2 * piece);
        }
    }
    print(&text)?;
    Ok(outcome?)
}

/// Says how many sets there are if they are many, and leaves time for Ctrl-C.
fn announce(
    question: &Question<'_>,
    size: Option<usize>,
    options: &Options,
    session: &Session,
) -> Outcome {
    let options = Options { time_limit: Some(NOTICE), ..options.clone() };
    let report = CountReport::new(
        question,
        size.map_or(Scope::Total, Scope::Size),
        &options,
        &session.control,
    )?;
    let ln_least = report.bounds().map_or(f64::NEG_INFINITY, |bounds| bounds.ln_lower);
    let amount = match (&report.finding, report.count()) {
        (Finding::Exact(..), _) if ln_least < (MAX_UNANNOUNCED as f64).ln() => return Ok(()),
        (Finding::Exact(..), Some(count)) if count.len() <= 30 => count,
        (Finding::Exact(..), _) => format!("about {}", readable(ln_least / LN_10, 3)),
        (_, Some(estimate)) => format!("about {estimate}"),
        _ => "an unknown number of".into(),
    };
    let noun = count_text::noun(&report.subject);
    session.note(format_args!(
        "there are {amount} {noun}; Ctrl-C stops, and -n N lists only the first N"
    ));
    for _ in 0..20 {
        session.control.check()?;
        std::thread::sleep(NOTICE / 20);
    }
    Ok(session.control.check()?)
}
