//! How often the interval of `vsets_sis::estimate` holds the true count, over many seeds.
//!
//! The estimator gets each graph whole, so that no reduction can spare it the sampling.

mod kinds;

use std::f64::consts::LN_10;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use rand::seq::SliceRandom;
use vsets_benches::{Instance, Options, Table, seconds, verdict};
use vsets_counting::{Answer, Method, Question, Rational, Sets, Weights, count, ln_of};
use vsets_graph_core::generators::{
    Model, complete, complete_bipartite, cycle, disjoint_union, edgeless, gnm, gnp, grid, join,
    king, knight, model, path, product, queen, regular, torus, tree,
};
use vsets_graph_core::random::stream;
use vsets_graph_core::{Control, Graph};
use vsets_sis::Family;
use vsets_sis::log_space::ln_sum;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    options: Options,
    /// The runs on each graph. The traps of the suites "phases" and "kinds" get a tenth as many.
    #[arg(long, default_value_t = 100)]
    seeds: u64,
}

/// A weighted graph, and the logarithm of its count.
struct Known {
    graph: Graph,
    weights: Vec<u64>,
    ln_count: f64,
}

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

#[rustfmt::skip]
const PHASES: &[Row] = &[
    ("camouflaged24-in-1500", || counted(generated("camouflaged1500"))),
    ("crowded17-in-400-at-10", || weighted(generated("crowded400"), |_| 10)),
    ("crowded17-in-400-uneven", || weighted(generated("crowded400"), |v| 4 + v * 7 % 11)),
    ("heavy-decoys", || weighted(generated("camouflaged1500"), |v| if v % 50 == 49 { 20 } else { 1 })),
    ("thirty-classes", || counted(generated("colourable600"))),
    ("thirty-classes-uneven", || weighted(generated("colourable600"), |v| 2 + v % 7)),
    ("planted-triangles", planted_triangles),
    ("masked-by-biclique", || bridged(generated("camouflaged1500"), complete_bipartite(60, 60))),
    ("masked-by-lattice", || bridged(generated("camouflaged1500"), grid(400, 8))),
    ("two-colourable-parts", || bridged(colour_classes(4), colour_classes(5))),
    ("five-switches", || blown_up(&switches(5), |v| [25, 25, 1][v % 3])),
    ("forty-switches", || blown_up(&switches(40), |v| [6, 6, 1][v % 3])),
    ("twelve-stiff-switches", || blown_up(&switches(12), |v| [30, 30, 1][v % 3])),
    ("blown-up-cycle", || blown_up(&cycle(21), |_| 50)),
    ("blown-up-random", || blown_up(&gnp(50, 0.3, 1), |v| 38 + v % 3)),
    ("torus12-at-30", || weighted(torus(12, 12), |_| 30)),
    ("odd-torus11-at-30", || weighted(torus(11, 11), |_| 30)),
    ("thin-torus-at-8", || weighted(torus(150, 8), |_| 8)),
    ("thin-grid-at-20", || weighted(grid(80, 14), |_| 20)),
    ("grid18-uneven", || weighted(grid(18, 18), |v| 5 + v * v % 37)),
    ("hexagons12-at-40", || weighted(generated("triangular12"), |_| 40)),
    ("king16-at-50", || weighted(king(16, 16), |_| 50)),
];

fn main() -> Result<()> {
    let Arguments { options, seeds } = Arguments::parse();
    let heads = [
        "Graph",
        "Runs",
        "Refused",
        "Covered",
        "Lower bound holds",
        "SD of z",
        "Largest z",
        "Time",
    ];
    let rows = |rows: &'static [Row], suite: &'static str| {
        let wanted = rows
            .iter()
            .filter(|row| options.wants(row.0) || options.wants(suite))
            .collect::<Vec<_>>();
        wanted.into_iter().map(|(name, build)| (name.to_string(), build()))
    };
    let published = |suites: &[&str]| -> Result<Vec<(String, Known)>> {
        let exact = options.instances(suites)?.into_iter().filter(|it| it.log10_error == Some(0.0));
        let known = |it: Instance| {
            Ok((it.name.clone(), Known::unit(it.graph()?, it.log10.unwrap_or_default() * LN_10)))
        };
        exact.map(known).collect()
    };

    let table = Table::new("Calibration at 99% confidence", &heads);
    let mut all = Score::default();
    for (name, known) in
        published(&["quick", "exact", "estimate"])?.into_iter().chain(rows(ORDINARY, "ordinary"))
    {
        let score = Score::measure(&known, all.runs..all.runs + seeds)?;
        score.print(&table, &name);
        all.add(score);
    }
    all.print(&table, &format!("all {} graphs", all.runs / seeds));

    let table = Table::new("Traps", &heads);
    let mut traps = Score::default();
    let quick = published(&["trap"])?.into_iter().chain(rows(TRAPS, "trap")).map(|it| (it, seeds));
    for ((name, known), seeds) in
        quick.chain(rows(PHASES, "phases").map(|it| (it, seeds.div_ceil(10))))
    {
        let score = Score::measure(&known, traps.runs..traps.runs + seeds)?;
        score.print(&table, &name);
        traps.add(score);
    }
    traps.print(&table, "all traps");

    let mut kinds = Vec::new();
    for (of, rows) in kinds::suites() {
        let kind = of.concept().name();
        let table = Table::new(kind, &heads);
        let mut sum = Score::default();
        for (name, is_trap, build) in rows {
            if ["kinds", kind, &format!("{kind}/{name}")].iter().any(|it| options.wants(it)) {
                let kinds::Grouped { graph, ln_weights, rule, ln_count } = build(of);
                let seeds = sum.runs..sum.runs + if is_trap { seeds.div_ceil(10) } else { seeds };
                let family = Family { graph: &graph, ln_weights: &ln_weights, rule };
                let score = Score::of_family(family, ln_count, seeds)?;
                score.print(&table, name);
                sum.add(score);
            }
        }
        sum.print(&table, "all");
        kinds.extend((sum.runs > 0).then_some((kind, sum)));
    }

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
        let safe = traps.percent(traps.covered + traps.refused);
        target("Traps covered or refused, %", "98 or more", safe, safe >= 98.0);
        target("Largest z of a trap", "5 or less", traps.largest(), traps.largest() <= 5.0);
    }
    for (kind, score) in kinds {
        let covered = 100.0 * score.covered as f64 / (score.runs - score.refused) as f64;
        target(&format!("Answers covered, {kind}, %"), "98 or more", covered, covered >= 98.0);
        target(&format!("Largest z, {kind}"), "5 or less", score.largest(), score.largest() <= 5.0);
    }
    Ok(())
}

#[derive(Default)]
struct Score {
    runs: u64,
    refused: u64,
    covered: u64,
    bounded: u64,
    seconds: f64,
    z_scores: Vec<f64>,
}

impl Score {
    fn measure(Known { graph, weights, ln_count }: &Known, seeds: Range<u64>) -> Result<Self> {
        let mut order: Vec<_> = graph.vertices().collect();
        order.shuffle(&mut stream(seeds.start, &[]));
        let graph = graph.induced(&order);
        let ln_weights: Vec<_> = order.iter().map(|&v| (weights[v] as f64).ln()).collect();
        Self::of_family(Family::independent_sets(&graph, &ln_weights), *ln_count, seeds)
    }

    fn of_family(family: Family<'_>, ln_count: f64, seeds: Range<u64>) -> Result<Self> {
        let mut score = Self { runs: seeds.end - seeds.start, ..Self::default() };
        let start = Instant::now();
        for seed in seeds {
            let options = vsets_sis::Options { seed, ..Default::default() };
            let control = Control::default().with_time_limit(TIME_LIMIT);
            let Ok(estimate) = family.estimate(&options, &control)?.estimate else {
                score.refused += 1;
                continue;
            };
            anyhow::ensure!(estimate.samples > 0, "a graph that needs no samples proves nothing");
            let [low, high] = estimate.ln_interval;
            score.covered += u64::from((low..=high).contains(&ln_count));
            score.bounded += u64::from(estimate.ln_lower_bound <= ln_count);
            score.z_scores.push((estimate.ln_value - ln_count) / estimate.relative_error);
        }
        Ok(Self { seconds: start.elapsed().as_secs_f64(), ..score })
    }

    fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.seconds += other.seconds;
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
            &seconds(self.seconds / self.runs as f64),
        ]);
    }
}

impl Known {
    fn unit(graph: Graph, ln_count: f64) -> Self {
        Self { weights: vec![1; graph.vertex_count()], graph, ln_count }
    }
}

fn counted(graph: Graph) -> Known {
    weighted(graph, |_| 1)
}

fn weighted(graph: Graph, weight: impl Fn(u64) -> u64) -> Known {
    let weights: Vec<_> = (0..graph.vertex_count() as u64).map(weight).collect();
    let ratios = weights.iter().map(|&weight| Rational::from_integer(weight.into()));
    let ratios = Weights::PerVertex(ratios.collect());
    let options = vsets_counting::Options { method: Method::Exact, ..Default::default() };
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&ratios);
    let exact = count(&question, &options, &Control::default()).ok().and_then(Answer::exact);
    let ln_count = ln_of(&exact.expect("these graphs are within reach of an exact count"));
    Known { graph, weights, ln_count }
}

fn generated(name: &str) -> Graph {
    let graph = Options::default().instances(&[name]).and_then(|found| found[0].graph());
    graph.expect("it is one of the generated graphs")
}

/// Each vertex becomes `size` twins, which weigh together what one vertex of 2^`size` - 1 does.
fn blown_up(base: &Graph, size: impl Fn(usize) -> usize) -> Known {
    let owners: Vec<_> = base.vertices().flat_map(|v| vec![v; size(v)]).collect();
    let pairs = (0..owners.len()).flat_map(|v| (0..v).map(move |u| (u, v)));
    let edges = pairs.filter(|&(u, v)| base.has_edge(owners[u], owners[v]));
    let ln_count = weighted(base.clone(), |v| (1 << size(v as usize)) - 1).ln_count;
    Known::unit(Graph::from_edges(owners.len(), edges), ln_count)
}

/// A row of edges, each with a third vertex that links it to the next. Blown up, each edge has two
/// phases of its own.
fn switches(count: usize) -> Graph {
    let edges = (0..count).map(|i| 3 * i).flat_map(|v| [(v, v + 1), (v, v + 2), (v + 2, v + 3)]);
    Graph::from_edges(3 * count, edges.filter(|&(_, v)| v < 3 * count))
}

/// The two graphs, with an edge between their first vertices.
fn bridged(first: Graph, second: Graph) -> Known {
    let counts = |graph: &Graph| {
        let rest: Vec<_> = (1..graph.vertex_count()).filter(|&v| !graph.has_edge(0, v)).collect();
        [graph.clone(), graph.induced(&rest)].map(|graph| counted(graph).ln_count)
    };
    let ([a, a_in], [b, b_in]) = (counts(&first), counts(&second));
    let both = disjoint_union(&first, &second);
    let graph =
        Graph::from_edges(both.vertex_count(), both.edges().chain([(0, first.vertex_count())]));
    Known::unit(graph, a + b + (-(a_in + b_in - a - b).exp()).ln_1p())
}

/// Classes of 40 vertices, with 70% of the edges between them.
fn colour_classes(classes: usize) -> Graph {
    let random = gnp(40 * classes, 0.7, 1);
    Graph::from_edges(40 * classes, random.edges().filter(|(u, v)| u / 40 != v / 40))
}

/// A phase of many light sets: twelve triangles in a dense graph.
fn planted_triangles() -> Known {
    let triangles = cliques(12, 3);
    let random = gnp(800, 0.75, 1);
    counted(Graph::from_edges(
        800,
        random.edges().filter(|&(_, v)| v >= 36).chain(triangles.edges()),
    ))
}

fn cliques(count: usize, size: usize) -> Graph {
    product(&edgeless(count), &complete(size))
}

fn bipartite(left: usize, right: usize, p: f64) -> Graph {
    let random = gnp(left + right, p, 1);
    Graph::from_edges(left + right, random.edges().filter(|&(u, v)| u < left && v >= left))
}

fn beside(first: Known, second: Known) -> Known {
    Known::unit(disjoint_union(&first.graph, &second.graph), first.ln_count + second.ln_count)
}

/// The join of `sides`, less five disjoint edges. Each of those adds one set.
fn near_join(sides: &[Graph]) -> Known {
    let whole = sides.iter().fold(edgeless(0), |whole, side| join(&whole, side));
    let n = whole.vertex_count();
    let graph = Graph::from_edges(n, whole.edges().filter(|&(u, v)| u >= 5 || u + v != n - 1));
    let extra = (5 + 1 - sides.len()) as f64;
    let ln_counts = sides.iter().map(|side| counted(side.clone()).ln_count);
    Known::unit(graph, ln_sum(ln_counts.chain([extra.ln()]).collect::<Vec<_>>()))
}

/// G(n, 1/2) with no edge within any of the ranges of vertices.
fn planted(n: usize, ranges: &[(usize, usize)]) -> Known {
    let inside = |(u, v)| ranges.iter().any(|&(start, end)| start <= u && v < end);
    counted(Graph::from_edges(n, gnp(n, 0.5, 1).edges().filter(|&edge| !inside(edge))))
}
