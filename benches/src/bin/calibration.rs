//! How often the interval of `vsets_sis::estimate` holds the true count, over many seeds.
//!
//! The estimator gets each graph whole, so that no reduction can spare it the sampling.

use std::f64::consts::LN_10;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use vsets_benches::{Options, Table, verdict};
use vsets_counting::{Answer, Method, Question, Sets, count, ln_of};
use vsets_graph_core::generators::{
    Model, complete, complete_bipartite, cycle, disjoint_union, edgeless, gnm, gnp, grid, join,
    king, knight, model, path, product, queen, regular, shuffled, torus, tree,
};
use vsets_graph_core::{Control, Graph};
use vsets_sis::log_space::ln_sum;

const SEEDS: u64 = 100;
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// A graph, and the logarithm of its count.
type Known = (Graph, f64);
type Row = (&'static str, fn() -> Known);

#[rustfmt::skip]
const ORDINARY: &[Row] = &[
    ("path500", || counted(path(500))),
    ("cycle301", || counted(cycle(301))),
    ("tree400", || counted(tree(400, 1))),
    ("ladder150", || counted(grid(150, 2))),
    ("grid40x8", || counted(grid(40, 8))),
    ("torus9x7", || counted(torus(9, 7))),
    ("king12", || counted(king(12, 12))),
    ("knight7", || counted(knight(7, 7))),
    ("queen10", || counted(queen(10, 10))),
    ("rook8", || counted(product(&complete(8), &complete(8)))),
    ("prism-of-cliques", || counted(product(&cycle(15), &complete(5)))),
    ("cubic80", || counted(regular(80, 3, 1))),
    ("regular6-60", || counted(regular(60, 6, 1))),
    ("regular20-80", || counted(regular(80, 20, 1))),
    ("random60-120", || counted(gnm(60, 120, 1))),
    ("random70-500", || counted(gnm(70, 500, 1))),
    ("random150-half", || counted(gnp(150, 0.5, 1))),
    ("random300-dense", || counted(gnp(300, 0.7, 1))),
    ("random500-dense", || counted(gnp(500, 0.85, 1))),
    ("model1-other", || counted(model(Model::One, 2))),
    ("dense-beside-sparse", || counted(disjoint_union(&gnp(100, 0.6, 1), &grid(10, 10)))),
    ("bipartite20-20", || counted(bipartite(20, 20, 0.2))),
];

#[rustfmt::skip]
const TRAPS: &[Row] = &[
    ("cliques-or-loose", || near_join(&[cliques(30, 10), edgeless(108)])),
    ("cliques-or-few-loose", || near_join(&[cliques(30, 10), edgeless(99)])),
    ("triangles-or-loose", || near_join(&[cliques(60, 3), edgeless(121)])),
    ("king-or-path", || near_join(&[king(12, 12), path(95)])),
    ("dense-or-loose", || near_join(&[gnp(150, 0.5, 1), edgeless(20)])),
    ("three-phases", || near_join(&[cliques(20, 10), path(99), edgeless(69)])),
    ("trap-beside-grid", || beside(near_join(&[cliques(20, 10), edgeless(69)]), counted(grid(40, 8)))),
    ("two-traps", || beside(near_join(&[cliques(12, 10), edgeless(42)]), near_join(&[cliques(30, 3), edgeless(59)]))),
    ("planted40-in-600", || planted(600, &[(0, 40)])),
    ("planted23-in-200", || planted(200, &[(0, 23)])),
    ("planted-overlapping", || planted(300, &[(0, 30), (20, 49)])),
    ("planted-three", || planted(300, &[(0, 28), (28, 56), (56, 84)])),
    ("lopsided18-20", || counted(complete_bipartite(18, 20))),
    ("lopsided14-600", || counted(bipartite(14, 600, 0.1))),
    ("lopsided16-30", || counted(bipartite(16, 30, 0.9))),
    ("hubs", || near_join(&[king(8, 8), edgeless(26)])),
];

fn main() -> Result<()> {
    let options = Options::parse();
    let heads =
        ["Graph", "Runs", "Refused", "Covered", "Lower bound holds", "SD of z", "Largest z"];
    let rows = |rows: &'static [Row], suite: &'static str| {
        let wanted = rows
            .iter()
            .filter(|row| options.wants(row.0) || options.wants(suite))
            .collect::<Vec<_>>();
        wanted.into_iter().map(|(name, build)| (name.to_string(), build()))
    };
    let published = |suites: &[&str]| -> Result<Vec<(String, Known)>> {
        let exact = options.instances(suites)?.into_iter().filter(|it| it.log10_error == Some(0.0));
        exact
            .map(|it| Ok((it.name.clone(), (it.graph()?, it.log10.unwrap_or_default() * LN_10))))
            .collect()
    };

    let table = Table::new("Calibration at 99% confidence", &heads);
    let mut all = Score::default();
    for (name, known) in
        published(&["quick", "exact", "estimate"])?.into_iter().chain(rows(ORDINARY, "ordinary"))
    {
        let score = Score::measure(&known, all.runs)?;
        score.print(&table, &name);
        all.add(score);
    }
    all.print(&table, &format!("all {} graphs", all.runs / SEEDS));

    let table = Table::new("Traps", &heads);
    let (mut traps, mut least_safe) = (Score::default(), 100.0);
    for (name, known) in published(&["trap"])?.into_iter().chain(rows(TRAPS, "trap")) {
        let score = Score::measure(&known, traps.runs)?;
        score.print(&table, &name);
        least_safe = score.percent(score.covered + score.refused).min(least_safe);
        traps.add(score);
    }
    traps.print(&table, &format!("all {} traps", traps.runs / SEEDS));

    let table = Table::new("Targets", &["Measure", "Target", "Found", "Verdict"]);
    let target = |measure: &str, target: &str, found: f64, met: bool| {
        table.row(&[&measure, &target, &format!("{found:.2}"), &verdict(met)]);
    };
    if all.runs > 0 {
        let (covered, deviation) = (all.percent(all.covered), all.deviation());
        target("Covered, %", "98 or more", covered, covered >= 98.0);
        target("Largest z", "5 or less", all.largest(), all.largest() <= 5.0);
        target("SD of z", "0.7 to 1.3", deviation, (0.7..=1.3).contains(&deviation));
        target("Refused, %", "0", all.percent(all.refused), all.refused == 0);
    }
    if traps.runs > 0 {
        target("Worst trap, covered or refused, %", "98 or more", least_safe, least_safe >= 98.0);
    }
    Ok(())
}

#[derive(Default)]
struct Score {
    runs: u64,
    refused: u64,
    covered: u64,
    bounded: u64,
    z_scores: Vec<f64>,
}

impl Score {
    fn measure((graph, ln_count): &Known, first_seed: u64) -> Result<Self> {
        let graph = shuffled(graph, first_seed);
        let unweighted = vec![0.0; graph.vertex_count()];
        let mut score = Self { runs: SEEDS, ..Self::default() };
        for seed in first_seed..first_seed + SEEDS {
            let options = vsets_sis::Options { seed, ..Default::default() };
            let control = Control::default().with_time_limit(TIME_LIMIT);
            let Ok(estimate) =
                vsets_sis::estimate(&graph, &unweighted, &options, &control)?.estimate
            else {
                score.refused += 1;
                continue;
            };
            anyhow::ensure!(estimate.samples > 0, "a graph that needs no samples proves nothing");
            let [low, high] = estimate.ln_interval;
            score.covered += u64::from((low..=high).contains(ln_count));
            score.bounded += u64::from(estimate.ln_lower_bound <= *ln_count);
            score.z_scores.push((estimate.ln_value - ln_count) / estimate.relative_error);
        }
        Ok(score)
    }

    fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.refused += other.refused;
        self.covered += other.covered;
        self.bounded += other.bounded;
        self.z_scores.extend(other.z_scores);
    }

    fn percent(&self, runs: u64) -> f64 {
        100.0 * runs as f64 / self.runs as f64
    }

    /// Taken about zero, so that a bias counts against it.
    fn deviation(&self) -> f64 {
        (self.z_scores.iter().map(|z| z * z).sum::<f64>() / self.z_scores.len() as f64).sqrt()
    }

    fn largest(&self) -> f64 {
        self.z_scores.iter().fold(0.0, |largest, z| z.abs().max(largest))
    }

    fn print(&self, table: &Table, name: &str) {
        let [deviation, largest] = [self.deviation(), self.largest()].map(|z| format!("{z:.2}"));
        table.row(&[
            &name,
            &self.runs,
            &self.refused,
            &self.covered,
            &self.bounded,
            &deviation,
            &largest,
        ]);
    }
}

fn counted(graph: Graph) -> Known {
    let ln_count = exact_ln_count(&graph);
    (graph, ln_count)
}

fn cliques(count: usize, size: usize) -> Graph {
    product(&edgeless(count), &complete(size))
}

fn bipartite(left: usize, right: usize, p: f64) -> Graph {
    let random = gnp(left + right, p, 1);
    Graph::from_edges(left + right, random.edges().filter(|&(u, v)| u < left && v >= left))
}

fn beside(first: Known, second: Known) -> Known {
    (disjoint_union(&first.0, &second.0), first.1 + second.1)
}

/// The join of `sides`, less five disjoint edges. Each of those adds one set.
fn near_join(sides: &[Graph]) -> Known {
    let whole = sides.iter().fold(edgeless(0), |whole, side| join(&whole, side));
    let n = whole.vertex_count();
    let graph = Graph::from_edges(n, whole.edges().filter(|&(u, v)| u >= 5 || u + v != n - 1));
    let extra = (5 + 1 - sides.len()) as f64;
    (graph, ln_sum(sides.iter().map(exact_ln_count).chain([extra.ln()]).collect::<Vec<_>>()))
}

/// G(n, 1/2) with no edge within any of the ranges of vertices.
fn planted(n: usize, ranges: &[(usize, usize)]) -> Known {
    let inside = |(u, v)| ranges.iter().any(|&(start, end)| start <= u && v < end);
    counted(Graph::from_edges(n, gnp(n, 0.5, 1).edges().filter(|&edge| !inside(edge))))
}

fn exact_ln_count(graph: &Graph) -> f64 {
    let options = vsets_counting::Options { method: Method::Exact, ..Default::default() };
    let answer = count(&Question::new(graph, Sets::Covers), &options, &Control::default());
    let exact = answer.ok().and_then(Answer::exact);
    ln_of(&exact.expect("these graphs are within reach of an exact count"))
}
