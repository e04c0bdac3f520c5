//! Queries against their bounds as n and k grow, and the speed targets of `vsets learn`.

use std::fs::File;
use std::io::BufWriter;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use vsets_benches::{Options, Run, Table, megabytes, run, scratch_folder, seconds, verdict, vsets};
use vsets_graph_core::Concept::{Cover, DominatingSet, FeedbackSet, IndependentSet};
use vsets_graph_core::generators::{edgeless, gnm, gnp, grid, planted_cover};
use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::{Control, Family, Graph, Labels};
use vsets_learning::learners::{self, Order};
use vsets_learning::oracle::{Counted, Counts, Limited};
use vsets_learning::{Adversary, Algorithm, Bounds, Error, Strategy, Teacher};

const MAX_QUERIES: u64 = 1_000_000;

type Tabulate = fn() -> Result<()>;

fn main() -> Result<()> {
    let options = Options::parse();
    let tables: [(&str, Tabulate); 6] = [
        ("learning-targets", targets),
        ("all-covers", all_covers),
        ("k-covers", k_covers),
        ("k-independent-sets", k_independent_sets),
        ("monotone", monotone),
        ("k-dominating-sets", k_dominating_sets),
    ];
    tables.into_iter().filter(|(name, _)| options.wants(name)).try_for_each(|(_, table)| table())
}

/// The queries of one game, or `None` if they exceed the limit.
fn play(
    graph: &Graph,
    family: Family,
    algorithm: Algorithm,
    strategy: Strategy,
) -> Result<Option<(Counts, Bounds)>> {
    let control = Control::default();
    let teacher = Teacher::new(graph, family, strategy, 1)?;
    let mut oracle = Counted::new(Limited::new(teacher, MAX_QUERIES, &control));
    let learned = match algorithm.run(family, &mut oracle, &control) {
        Err(Error::QueryLimit(_)) => return Ok(None),
        other => other?,
    };
    let bounds = algorithm.bounds(family, graph.vertex_count(), Some(&learned));
    Ok(bounds.map(|bounds| (oracle.counts(), bounds)))
}

fn cell(game: &Option<(Counts, Bounds)>, show: impl Fn(Counts, &Bounds) -> String) -> String {
    game.as_ref().map_or(format!("over {MAX_QUERIES}"), |(counts, bounds)| show(*counts, bounds))
}

fn equivalence(game: &Option<(Counts, Bounds)>) -> String {
    cell(game, |counts, _| counts.equivalence.to_string())
}

/// The default learner's equivalence queries for each strategy, and then its bound.
fn against_each_teacher(graph: &Graph, family: Family) -> Result<[String; 4]> {
    let [helpful, random, adversarial] =
        Strategy::ALL.map(|strategy| play(graph, family, Algorithm::best_for(family), strategy));
    let helpful = helpful?;
    let bound = cell(&helpful, |_, bounds| bounds.equivalence.value.to_string());
    Ok([equivalence(&helpful), equivalence(&random?), equivalence(&adversarial?), bound])
}

fn targets() -> Result<()> {
    let header = ["Task", "Equivalence", "Membership", "Time", "Memory", "Target", "Verdict"];
    let table = Table::new("`vsets learn` against the random teacher", &header);
    let save = |name: &str, graph: Graph| -> Result<_> {
        let path = scratch_folder()?.join(name);
        let labels = Labels::consecutive(1, graph.vertex_count());
        Writer::new(Format::Pace, &graph, &labels)?.write(BufWriter::new(File::create(&path)?))?;
        Ok(path)
    };
    let sparse = save("learning-sparse.gr", gnm(1000, 5000, 1))?;
    let learn = |path: &Path, args: &[&str]| -> Result<_> {
        let done = run(vsets(&["learn", "--json"]).arg(path).args(args), Duration::from_secs(60))?;
        anyhow::ensure!(done.succeeded(), "vsets learn failed: {}", done.stderr);
        let json = done.json()?;
        let count = |name: &str| json[name].as_u64().unwrap_or(u64::MAX);
        Ok((count("equivalence_queries"), count("membership_queries"), done))
    };
    let covers = learn(&sparse, &[])?;
    let paper = learn(&sparse, &["--of", "dominating-sets", "--algorithm", "theorem-2.3"])?;
    let splitting = learn(&sparse, &["--of", "dominating-sets"])?;
    let saves = 4 * splitting.1 <= paper.1;
    let row = |name: &str,
               (equivalence, membership, done): &(u64, u64, Run),
               target,
               met: Option<bool>| {
        let (time, memory) = (seconds(done.seconds), megabytes(done.peak_bytes));
        table.row(&[
            &name,
            equivalence,
            membership,
            &time,
            &memory,
            &target,
            &met.map_or("", verdict),
        ]);
    };
    row("Covers of G(1000, 5000)", &covers, "2 s", Some(covers.2.seconds < 2.0));
    row("Its dominating sets, Theorem 2.3", &paper, "", None);
    let met = saves && splitting.2.seconds < 2.0;
    row("Its dominating sets, splitting", &splitting, "2 s, 4x fewer membership", Some(met));
    for planted in [10, 5] {
        let path = save("learning-planted.gr", planted_cover(100_000, planted, 0.3, 1))?;
        let game = learn(&path, &["--size", "10"])?;
        let met = game.2.seconds < 2.0 && game.2.peak_bytes < 200_000_000;
        row(&format!("10-covers, n = 100000, {planted} planted"), &game, "2 s, 200 MB", Some(met));
    }
    for n in [20, 2000] {
        let path = save("learning-planted.gr", planted_cover(n, 3, 0.3, 1))?;
        for (algorithm, target, bound) in
            [("tree", "2^24 queries", 1 << 24), ("elimination", "11 queries", 11)]
        {
            let game = learn(&path, &["--size", "3", "--algorithm", algorithm])?;
            row(&format!("3-covers, n = {n}, {algorithm}"), &game, target, Some(game.0 <= bound));
        }
    }
    Ok(())
}

fn all_covers() -> Result<()> {
    let header = ["n", "Helpful", "Random", "Adversarial", "C(n,2) + 1"];
    let table = Table::new("Equivalence queries for the covers of G(n, 5n)", &header);
    for n in [30, 100, 300, 1000] {
        let [helpful, random, adversarial, bound] =
            against_each_teacher(&gnm(n, 5 * n, 1), Family::all(Cover))?;
        table.row(&[&n, &helpful, &random, &adversarial, &bound]);
    }
    Ok(())
}

fn k_covers() -> Result<()> {
    let table = Table::new(
        "Equivalence queries for k-covers, with k/2 planted vertices and about k edges",
        &[
            "k",
            "n",
            "Helpful",
            "Random",
            "Adversarial",
            "Adversary",
            "C(k+2,2) + 1",
            "Tree, breadth-first",
            "Tree, depth-first",
            "2^(k 2^k)",
        ],
    );
    for (k, n) in [1, 2, 3, 4, 6, 10].into_iter().flat_map(|k| [(k, 20), (k, 2000)]) {
        let graph = planted_cover(n, k / 2, 2.0 / n as f64, 1);
        let family = Family::of_size(Cover, k);
        let [helpful, random, adversarial, bound] = against_each_teacher(&graph, family)?;
        let mut adversary = Counted::new(Adversary::new(n, k)?);
        learners::elimination(family, &mut adversary, &Control::default())?;
        let forced = adversary.counts().equivalence;
        let tree = |order| match k {
            ..=4 => play(&graph, family, Algorithm::Tree(order), Strategy::Random)
                .map(|g| equivalence(&g)),
            _ => Ok(String::new()),
        };
        let (wide, deep) = (tree(Order::BreadthFirst)?, tree(Order::DepthFirst)?);
        let paper = format!("2^{}", k << k);
        table.row(&[
            &k,
            &n,
            &helpful,
            &random,
            &adversarial,
            &forced,
            &bound,
            &wide,
            &deep,
            &paper,
        ]);
    }
    Ok(())
}

fn k_independent_sets() -> Result<()> {
    let header = ["k", "n", "Helpful", "Random", "Adversarial", "C(n-k+2,2) + 1"];
    let table = Table::new("Equivalence queries for k-independent sets, with no edges", &header);
    for (k, n) in [3, 10].into_iter().flat_map(|k| [20, 60, 200].map(|n| (k, n))) {
        let [helpful, random, adversarial, bound] =
            against_each_teacher(&edgeless(n), Family::of_size(IndependentSet, k))?;
        table.row(&[&k, &n, &helpful, &random, &adversarial, &bound]);
    }
    Ok(())
}

fn monotone() -> Result<()> {
    let header = ["Sets", "Graph", "Clauses", "Splitting", "Its bound", "Theorem 2.3", "n^2"];
    let table = Table::new("Membership queries, against the random teacher", &header);
    let random = |concept, n, m| (concept, format!("G({n}, {m})"), gnm(n, m, 1));
    let games = [
        random(DominatingSet, 30, 150),
        random(DominatingSet, 100, 500),
        random(DominatingSet, 300, 1500),
        random(DominatingSet, 1000, 5000),
        (FeedbackSet, "4 x 4 grid".to_owned(), grid(4, 4)),
        (FeedbackSet, "6 x 6 grid".to_owned(), grid(6, 6)),
        random(FeedbackSet, 100, 110),
    ];
    let asked = |counts: Counts, _: &Bounds| counts.membership.to_string();
    let allowed =
        |_, bounds: &Bounds| bounds.membership.iter().map(|it| it.value.to_string()).collect();
    for (concept, name, graph) in games {
        let family = Family::all(concept);
        let game = play(&graph, family, Algorithm::Splitting, Strategy::Random)?;
        let clauses = cell(&game, |counts, _| (counts.equivalence - 1).to_string());
        let (mut paper, mut square) = Default::default();
        if concept == DominatingSet {
            let game = play(&graph, family, Algorithm::Neighborhoods, Strategy::Random)?;
            (paper, square) = (cell(&game, asked), cell(&game, allowed));
        }
        let (own, bound) = (cell(&game, asked), cell(&game, allowed));
        table.row(&[&concept.name(), &name, &clauses, &own, &bound, &paper, &square]);
    }
    Ok(())
}

fn k_dominating_sets() -> Result<()> {
    let header = ["k", "n", "Helpful", "Random", "Adversarial", "Brute force, C(n,k) + 1"];
    let table = Table::new("Queries of fitting for the k-dominating sets of G(n, 1/2)", &header);
    for (k, n) in [3, 4, 6, 8].into_iter().flat_map(|k| [20, 30, 40].map(|n| (k, n))) {
        let [helpful, random, adversarial, bound] =
            against_each_teacher(&gnp(n, 0.5, 1), Family::of_size(DominatingSet, k))?;
        table.row(&[&k, &n, &helpful, &random, &adversarial, &bound]);
    }
    Ok(())
}
