//! The public calls against brute force, closed forms and published values.

mod brute_force;
mod engines;
mod estimates;
mod find;
mod kinds;
mod limits;
mod marginals;
mod optimal;
mod published;
mod sampling;
mod shards;
mod weights;

use num_bigint::BigInt;
use rand::RngExt;
use vsets_counting::{Method, Options, Question, Rational, Sets, Weights};
use vsets_graph_core::{Control, Graph, VertexSet, generators, random};

fn by(method: Method) -> Options {
    Options { method, ..Options::default() }
}

fn exact_count(question: &Question<'_>, options: &Options) -> Rational {
    vsets_counting::count(question, options, &Control::default()).unwrap().exact().unwrap()
}

fn covers(graph: &Graph) -> BigInt {
    exact_count(&Question::new(graph, Sets::Covers), &by(Method::Exact)).to_integer()
}

fn fraction(numerator: i64, denominator: i64) -> Rational {
    Rational::new(numerator.into(), denominator.into())
}

/// A small graph, often with loops, and weights of every kind from `least` up.
fn small_case(seed: u64, of: Sets, most_members: usize, least: i64) -> (Graph, Weights) {
    let mut random = random::stream(seed, &[7]);
    let n = random.random_range(0..=most_members);
    let simple = generators::gnp(n, random.random_range(0.1..0.8), seed);
    let simple = match of.concept().is_of_edges() {
        true => Graph::from_edges(
            n.div_ceil(2) + 1,
            simple.edges().filter(|&(_, v)| v <= n.div_ceil(2)).take(most_members),
        ),
        false => simple,
    };
    let (n, members) = (simple.vertex_count(), of.concept().universe(&simple));
    let loops: Vec<_> = (0..n).filter(|_| random.random_bool(0.08)).map(|v| (v, v)).collect();
    let mut weight = || fraction(random.random_range(least..5), random.random_range(1..4));
    let weights = match seed % 3 {
        _ if seed % 7 == 6 => {
            Weights::InAndOut((0..members).map(|_| [weight(), weight()]).collect())
        }
        0 => Weights::Unit,
        1 => Weights::Fugacity(weight()),
        _ => Weights::PerVertex((0..members).map(|_| weight()).collect()),
    };
    (Graph::from_edges(n, simple.edges().chain(loops)), weights)
}

fn weight_of(set: &VertexSet, weights: &Weights) -> Rational {
    (0..set.universe()).map(|v| weights.of(v)[usize::from(!set.contains(v))]).product()
}

/// Every set of the question with its weight, straight from the definition.
fn all_sets(question: &Question<'_>) -> Vec<(VertexSet, Rational)> {
    let Question { graph, of, weights, .. } = question;
    let sets = VertexSet::all_subsets(of.concept().universe(graph))
        .filter(|set| of.concept().holds(graph, set));
    sets.map(|set| (set.clone(), weight_of(&set, weights))).collect()
}
