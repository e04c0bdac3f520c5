//! Each engine and each reduction on its own, against a plain recursion.

use std::borrow::Cow;

use num_bigint::BigInt;
use rand::RngExt;
use vsets_graph_core::{Control, Graph, generators, random};

use crate::algebra::{Gradient, Polynomial, Semiring, Weight, Wrapping, ln_magnitude, product};
use crate::meter::Meter;
use crate::rules::{Group, Rules, Slice, Takes};
use crate::sweep::{Attempt, Skeleton, Strategy, Tree};
use crate::{branching, pivoting, reduce, sweep};

pub(crate) type Number = Wrapping<4>;

/// The definition, with nothing but a cache to make it quick enough.
pub(crate) fn plain<R: Semiring>(graph: &Graph, weights: &[Weight<R>]) -> R {
    fn from<R: Semiring>(
        live: u128,
        graph: &Graph,
        weights: &[Weight<R>],
        cache: &mut rustc_hash::FxHashMap<u128, R>,
    ) -> R {
        if live == 0 {
            return R::one();
        } else if let Some(known) = cache.get(&live) {
            return known.clone();
        }
        let v = live.trailing_zeros() as usize;
        let mut rest = live & (live - 1);
        let mut sum = from(rest, graph, weights, cache).mul(&weights[v].outside);
        if !graph.has_loop(v) {
            let mut factor = weights[v].inside.clone();
            for u in graph.neighbors(v).filter(|&u| live >> u & 1 == 1) {
                factor = factor.mul(&weights[u].outside);
                rest &= !(1 << u);
            }
            sum.add_product(&from(rest, graph, weights, cache), &factor);
        }
        cache.insert(live, sum.clone());
        sum
    }
    from((1 << graph.vertex_count()) - 1, graph, weights, &mut Default::default())
}

/// Unit weights, one shared weight, a few unusual vertices, and all different ones.
pub(crate) fn weightings(n: usize, seed: u64) -> Vec<Vec<Weight<BigInt>>> {
    let mut random = random::stream(seed, &[]);
    let mut any = || Weight {
        outside: random.random_range(-2..4).into(),
        inside: random.random_range(-3..5).into(),
    };
    let unit = Weight::of_member(BigInt::from(1));
    let few = (0..n).map(|v| if v % 23 == 5 { any() } else { unit.clone() }).collect();
    let shared = Weight { outside: 2.into(), inside: 3.into() };
    vec![vec![unit; n], vec![shared; n], few, (0..n).map(|_| any()).collect()]
}

pub(crate) fn narrowed(weights: &[Weight<BigInt>]) -> Vec<Weight<Number>> {
    weights.iter().map(|weight| weight.map(|part| part.into())).collect()
}

pub(crate) fn marked(n: usize) -> Vec<Weight<Polynomial<Number>>> {
    vec![Weight::of_member(Polynomial::monomial(Number::one(), 1, usize::MAX)); n]
}

/// A random graph with a path through all its vertices.
pub(crate) fn connected(n: usize, p: f64, seed: u64) -> Graph {
    Graph::from_edges(n, generators::gnp(n, p, seed).edges().chain(generators::path(n).edges()))
}

pub(crate) fn trees(graph: &Graph, seed: u64) -> Vec<Tree> {
    trees_of(&Rules::new(Cow::Borrowed(graph)), seed)
}

fn trees_of(rules: &Rules<'_>, seed: u64) -> Vec<Tree> {
    let skeleton = rules.has_groups().then(|| Skeleton::new(rules));
    let skeleton = skeleton.as_ref();
    let graph = skeleton.map_or(rules.graph(), |skeleton| &skeleton.graph);
    let front: Vec<usize> = graph.components().flatten().collect();
    let strategies = [
        Strategy::FewestNeighbors,
        Strategy::LeastFill,
        Strategy::ByDegree,
        Strategy::Levels,
        Strategy::Front(3),
        Strategy::TurnedFront(2),
    ];
    let tree = |strategy| {
        let attempt = Attempt {
            rules,
            skeleton,
            strategy,
            seed,
            front: &front,
            ceiling: 1e5,
            to_beat: 0.0,
            max_ticks: 1e9,
        };
        Some(attempt.run(&Control::default()).0?.tree)
    };
    strategies.into_iter().filter_map(tree).collect()
}

pub(crate) fn with_meter<T>(act: impl FnOnce(&Meter<'_>) -> T) -> T {
    act(&Meter::new(&Control::default(), f64::INFINITY, usize::MAX))
}

#[test]
fn branching_agrees_with_the_definition() {
    let shapes =
        [(0, 0.0), (9, 0.3), (24, 0.08), (38, 0.12), (45, 0.3), (64, 0.5), (65, 0.6), (100, 0.75)];
    for ((n, p), seed) in shapes.into_iter().cycle().zip(0..16) {
        let graph = generators::gnp(n, p, seed);
        for weights in weightings(n, seed).iter().map(|weights| narrowed(weights)) {
            let count =
                with_meter(|meter| branching::count(&graph, &weights, seed % 2 == 0, meter));
            assert_eq!(count, Ok(plain(&graph, &weights)), "n = {n}, seed {seed}");
        }
        let by_size =
            with_meter(|meter| branching::count(&graph, &marked(n), true, meter)).unwrap();
        assert_eq!(by_size, plain(&graph, &marked(n)));
        for size in 0..8 {
            let count = with_meter(|meter| branching::small::count(&graph, size, meter)).unwrap();
            assert_eq!(Number::from(&count.into()), by_size.coefficient(size));
        }
    }
}

#[test]
fn a_leaf_with_far_more_sets_than_its_density_suggests_is_still_right() {
    let lopsided = generators::join(&generators::complete(26), &generators::cycle(36));
    let unit = vec![Weight::of_member(Number::one()); 62];
    // 26 single vertices, and the Lucas number 36.
    let expected = Number::from_count(26 + 33_385_282);
    assert_eq!(with_meter(|meter| branching::count(&lopsided, &unit, false, meter)), Ok(expected));
    let by_size =
        with_meter(|meter| branching::count(&lopsided, &marked(62), false, meter)).unwrap();
    assert_eq!(by_size, plain(&lopsided, &marked(62)));
}

#[test]
fn the_sweep_agrees_with_the_definition_on_every_kind_of_tree() {
    let shapes = [(2, 0.0), (12, 0.3), (36, 0.03), (44, 0.06), (40, 0.2), (90, 0.7)];
    for ((n, p), seed) in shapes.into_iter().cycle().zip(0..12) {
        let graph = connected(n, p, seed);
        let trees = trees(&graph, seed);
        assert!(trees.len() >= 4);
        for weights in weightings(n, seed).iter().map(|weights| narrowed(weights)) {
            let expected = plain(&graph, &weights);
            for tree in &trees {
                assert_eq!(with_meter(|meter| sweep::count(tree, &weights, meter)), Ok(expected));
            }
        }
        let by_size = with_meter(|meter| sweep::count(&trees[1], &marked(n), meter));
        assert_eq!(by_size, Ok(plain(&graph, &marked(n))));
    }
}

#[test]
fn the_engines_agree_where_layers_need_many_buckets() {
    for seed in 0..2 {
        let graph = connected(76, 0.045, seed);
        let weights = narrowed(&weightings(76, seed)[2]);
        let expected = with_meter(|meter| branching::count(&graph, &weights, true, meter));
        for tree in trees(&graph, seed) {
            assert_eq!(with_meter(|meter| sweep::count(&tree, &weights, meter)), expected);
        }
    }
}

#[test]
fn the_sweep_finds_the_right_marginals_on_every_kind_of_tree() {
    let shapes = [(2, 0.0), (12, 0.3), (36, 0.03), (44, 0.06), (40, 0.2), (76, 0.045), (90, 0.7)];
    for ((n, p), seed) in shapes.into_iter().zip(0..) {
        let graph = connected(n, p, seed);
        let weights = narrowed(&weightings(n, seed)[2 + seed as usize % 2]);
        let count =
            |weights: &[_]| with_meter(|meter| branching::count(&graph, weights, true, meter));
        let with_vertex = |v: usize| {
            let mut forced = weights.clone();
            forced[v].outside = Number::zero();
            (v, count(&forced).unwrap())
        };
        let expected: Vec<_> = (0..n).step_by(1 + n / 20).map(with_vertex).collect();
        for tree in trees(&graph, seed) {
            let (total, parts) =
                with_meter(|meter| sweep::count_with_marginals(&tree, &weights, meter)).unwrap();
            assert_eq!(Ok(total), count(&weights));
            assert!(expected.iter().all(|&(v, part)| parts[v] == part), "n = {n}");
        }
    }
}

#[test]
fn reductions_keep_the_count() {
    let mut removed = 0;
    for seed in 0..400 {
        let n = 1 + seed as usize % 14;
        let graph = generators::gnp(n, [0.15, 0.3, 0.6, 0.85][seed as usize % 4], seed);
        let rules = Rules::new(Cow::Borrowed(&graph));
        for weights in weightings(n, seed) {
            let reduced = reduce::exactly(&rules, weights.clone(), &Control::default()).unwrap();
            let rest = plain(&graph.induced(&reduced.nodes), &reduced.weights);
            assert_eq!(product([rest, reduced.factor]), plain(&graph, &weights));
        }

        let members: Vec<_> = (0..n).map(|v| Weight::of_member(BigInt::from(1 + v % 3))).collect();
        let reduced = reduce::reduce_in_logarithms(
            &rules,
            members.iter().map(|it| ln_magnitude(&it.inside)).collect(),
        );
        let scale = BigInt::from(1u64 << 40);
        let fixed_point = |ln: &f64| Weight {
            outside: scale.clone(),
            inside: ((ln.exp() * 2f64.powi(40)) as u128).into(),
        };
        let weights: Vec<_> = reduced.weights.iter().map(fixed_point).collect();
        let rest = ln_magnitude(&plain(&graph.induced(&reduced.nodes), &weights));
        let ln_count = rest - weights.len() as f64 * ln_magnitude(&scale) + reduced.factor;
        assert!((ln_count - ln_magnitude(&plain(&graph, &members))).abs() < 1e-7);
        removed += n - reduced.nodes.len();
    }
    assert!(removed > 1000, "the graphs should give the reductions work");
}

#[test]
fn branching_carries_the_right_marginals() {
    for ((n, p), seed) in
        [(3, 0.0), (20, 0.1), (42, 0.2), (60, 0.5), (80, 0.6)].into_iter().zip(0..)
    {
        let graph = generators::gnp(n, p, seed);
        let weights: Vec<f64> = (0..n).map(|v| 0.5 + (v % 4) as f64).collect();
        let members = (0..)
            .zip(&weights)
            .map(|(v, &weight)| Weight::of_member(Gradient::of_vertex(v, weight)));
        let expected = plain(&graph, &members.collect::<Vec<_>>());
        let found =
            with_meter(|meter| branching::count_with_marginals(&graph, &weights, true, meter))
                .unwrap();
        assert!((found.total / expected.total - 1.0).abs() < 1e-12);
        assert!(
            (0..n as u32)
                .all(|v| (found.with_vertex[&v] / expected.with_vertex[&v] - 1.0).abs() < 1e-12)
        );
    }
}

/// Connected rules with conflicts and all kinds of group, mostly between nearby variables.
fn grouped(n: usize, seed: u64) -> Option<Rules<'static>> {
    let mut random = random::stream(seed, &[1]);
    let mut near =
        |v: usize| v.saturating_sub(random.random_range(1..2 + seed as usize % 9)) >> (seed % 2);
    let groups: Vec<_> = (1..n)
        .map(|v| {
            let takes = [Takes::AtLeastOne, Takes::AtMostOne, Takes::AtLeastOne, Takes::ExactlyOne]
                [(v * v + seed as usize) % 7 % 4];
            Group { takes, members: [v, near(v), near(v)], home: (v % 3 == 0).then_some(v) }
        })
        .filter(|group| group.members[0] % 5 != 1)
        .collect();
    let rules = Rules::with_groups(n, (5..n).step_by(5).map(|v| (v, near(v))), groups);
    let rules = rules.induced(&Slice::whole(&rules).deciding(&rules, [])?.open);
    Some(rules.induced(&rules.graph().components().max_by_key(Vec::len)?))
}

#[test]
fn the_engines_agree_on_groups_however_the_tree_forks() {
    let (mut solved, mut forked) = (0, 0);
    for seed in 0..300 {
        let Some(rules) = grouped(10 + seed as usize % 36, seed).filter(Rules::has_groups) else {
            continue;
        };
        let mut weights = narrowed(&weightings(rules.len(), seed)[seed as usize % 4]);
        rules.groups().for_each(|(group, _)| weights[group] = Weight::of_member(Number::one()));
        let count = |weights: &[_]| {
            with_meter(|meter| pivoting::count(&rules, weights, false, meter)).unwrap()
        };
        let (expected, v) = (count(&weights), rules.variables().last().unwrap());
        let mut forced = weights.clone();
        forced[v].outside = Number::zero();
        solved += usize::from(!expected.is_zero());
        for (mut tree, index) in trees_of(&rules, seed).into_iter().zip(0..) {
            tree.forks.iter_mut().for_each(|forks| *forks |= index % 2 == 0);
            forked += usize::from(tree.forks.contains(&true));
            for count in
                with_meter(|meter| sweep::count_for_each_hub_degree(&tree, &weights, meter))
            {
                assert_eq!(count, Ok(expected), "seed {seed}");
            }
            let (total, parts) =
                with_meter(|meter| sweep::count_with_marginals(&tree, &weights, meter)).unwrap();
            assert_eq!((total, parts[v]), (expected, count(&forced)), "seed {seed}");
        }
    }
    assert!(solved > 100 && forked > 300, "{solved} {forked}");
}
