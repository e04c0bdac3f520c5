//! Discovery against simulated commands, with brute force as the judge.

use std::num::NonZeroUsize;

use rand::RngExt;
use rand::seq::IteratorRandom;
use vsets_graph_core::{Concept, Control, Graph, VertexSet, generators, random};
use vsets_learning::Error;
use vsets_learning::discover::{self, Doubt, Goal, Options, Report};
use vsets_learning::oracle::{Counted, Limited, Predicate};

fn options(jobs: usize, seed: u64) -> Options {
    let mut options = Options::default();
    (options.jobs, options.seed) = (NonZeroUsize::new(jobs).unwrap(), seed);
    options
}

fn run(n: usize, options: &Options, mut works: impl FnMut(&VertexSet) -> bool) -> Report {
    let oracle = Predicate::new(n, |set| {
        assert!(!set.is_empty());
        Ok(works(set))
    });
    let control = Control::default();
    discover::run(&mut Limited::new(oracle, 50_000, &control), options, &control)
}

fn avoids(conflicts: &[Vec<usize>], set: &VertexSet) -> bool {
    !conflicts.iter().any(|conflict| conflict.iter().all(|&v| set.contains(v)))
}

fn edge_list(graph: &Graph) -> Vec<Vec<usize>> {
    graph.edges().map(|(u, v)| vec![u, v]).collect()
}

fn bare_queries(hidden: &Graph, jobs: usize, seed: u64) -> u64 {
    let holds = |set: &VertexSet| Ok(Concept::IndependentSet.holds(hidden, set));
    let mut oracle = Counted::new(Predicate::new(hidden.vertex_count(), holds));
    let jobs = NonZeroUsize::new(jobs).unwrap();
    assert_eq!(&discover::graph(&mut oracle, jobs, seed, &Control::default()).unwrap(), hidden);
    oracle.counts().membership
}

#[test]
fn the_bare_learner_is_exact_within_its_bound_on_any_graph() {
    let looped = |seed| {
        let graph = generators::gnp(9, 0.4, seed);
        let loops = seed as usize % 10;
        let edges = graph.edges().filter(|&(u, v)| u.min(v) >= loops);
        Graph::from_edges(9, edges.chain((0..loops).map(|v| (v, v))))
    };
    let graphs = (0..=5)
        .flat_map(generators::all_graphs)
        .chain((0..60).map(looped))
        .chain((1..=40).map(|step| generators::gnp(24, step as f64 / 40.0, step)))
        .chain([generators::star(40), generators::complete_bipartite(15, 15)]);
    for (seed, graph) in graphs.enumerate() {
        let n = graph.vertex_count() as u64;
        for jobs in [1, 5] {
            assert!(bare_queries(&graph, jobs, seed as u64) <= n * (n + 1) / 2 + 2, "{graph:?}");
        }
    }
}

#[test]
fn random_graphs_take_little_more_than_the_information_bound() {
    const BOUND: f64 = 701.0;
    let (mut bare, mut checked, mut rounds) = (0, 0, 0);
    for seed in 0..10 {
        let hidden = generators::gnm(100, 100, seed);
        bare += bare_queries(&hidden, 1, seed);
        let [alone, together] = [1, 8].map(|jobs| {
            run(100, &options(jobs, seed), |set| Concept::IndependentSet.holds(&hidden, set))
        });
        assert_eq!((&alone.graph, &together.conflicts), (&hidden, &edge_list(&hidden)));
        (checked, rounds) = (checked + alone.tests, rounds + together.rounds);
    }
    assert!(bare as f64 <= 10.0 * 1.05 * BOUND, "{bare}");
    assert!(checked as f64 <= 10.0 * 1.25 * BOUND, "{checked}");
    assert!(6 * rounds <= checked, "{rounds} rounds for {checked} tests");
}

/// A random small command with conflicts of up to four items, pins and requirements.
struct Case {
    n: usize,
    hidden: Vec<Vec<usize>>,
    options: Options,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut random = random::stream(seed, &[]);
        let n = random.random_range(1..=8);
        let mut options = options(random.random_range(1..=4), seed);
        options.goal = if random.random() { Goal::Conflicts } else { Goal::Needs };
        let mut item = || random.random_range(0..n);
        if seed.is_multiple_of(3) {
            options.requirements = (0..item()).map(|_| (item(), item())).collect();
        }
        if seed.is_multiple_of(5) {
            options.pinned = vec![item()];
        }
        let count = random.random_range(0..5);
        let conflict = |_| {
            let size = [1, 2, 2, 2, 3, 3, 4][random.random_range(0..7)];
            (0..n).sample(&mut random, size)
        };
        Self { n, hidden: (0..count).map(conflict).collect(), options }
    }

    fn works(&self, set: &VertexSet) -> bool {
        match self.options.goal {
            Goal::Conflicts => avoids(&self.hidden, set),
            Goal::Needs => avoids(&self.hidden, &set.complement()),
        }
    }

    fn is_valid(&self, set: &VertexSet) -> bool {
        self.options.pinned.iter().all(|&v| set.contains(v))
            && self.options.requirements.iter().all(|&(a, b)| !set.contains(a) || set.contains(b))
    }

    /// The valid sets with `items` on or, for needs, off: the nearest first.
    fn sets_with(&self, items: &[usize]) -> Vec<VertexSet> {
        let on = self.options.goal == Goal::Conflicts;
        let fits = |set: &VertexSet| items.iter().all(|&v| set.contains(v) == on);
        let mut sets: Vec<_> =
            VertexSet::all_subsets(self.n).filter(|set| self.is_valid(set) && fits(set)).collect();
        sets.sort_by_key(|set| if on { set.len() } else { self.n - set.len() });
        sets
    }
}

#[test]
fn every_finding_is_minimal_and_no_pair_is_missed() {
    for seed in 0..3000 {
        let case = Case::new(seed);
        let mut asked = Vec::new();
        let report = run(case.n, &case.options, |set| {
            assert!(case.is_valid(set), "seed {seed}");
            asked.push(set.clone());
            case.works(set)
        });
        assert_eq!(asked[0], VertexSet::full(case.n));
        assert_eq!(report.tests, asked.len() as u64);
        let valid = case.sets_with(&[]);
        if let Some(doubt) = report.doubt {
            assert!(matches!(doubt, Doubt::NothingWorks | Doubt::BaselineFails(_)), "seed {seed}");
            assert!(valid.iter().all(|set| set.is_empty() || !case.works(set)), "seed {seed}");
            continue;
        }
        let is_within = |inner: &VertexSet, outer: &VertexSet| match case.options.goal {
            Goal::Conflicts => inner.is_subset(outer),
            Goal::Needs => outer.is_subset(inner),
        };
        let found: Vec<_> = report.conflicts.iter().map(|c| case.sets_with(c).remove(0)).collect();
        for set in &found {
            assert!(!case.works(set) && asked.contains(set), "seed {seed}");
            let mut parts = valid.iter().filter(|&part| part != set && is_within(part, set));
            assert!(parts.all(|part| case.works(part)), "seed {seed}");
        }
        for (u, v) in (0..case.n).flat_map(|u| (0..=u).map(move |v| (u, v))) {
            let sets = case.sets_with(&[u, v]);
            let Some(set) = sets.first().filter(|set| !set.is_empty()) else { continue };
            let graph = &report.graph;
            let is_listed = found.iter().any(|conflict| is_within(conflict, set));
            let is_drawn = graph.has_loop(u) || graph.has_loop(v) || u != v && graph.has_edge(u, v);
            assert_eq!([is_listed, is_drawn], [!case.works(set); 2], "seed {seed}");
        }
    }
}

#[test]
fn flaky_answers_are_outvoted() {
    let mut right = 0;
    for seed in 0..100 {
        let mut hidden = edge_list(&generators::gnm(50, 50, seed));
        let mut noise = random::stream(seed, &[7]);
        let report = run(50, &options(1 + seed as usize % 2 * 3, seed), |set| {
            avoids(&hidden, set) != noise.random_bool(0.02)
        });
        hidden.sort();
        assert!(report.conflicts.iter().all(|conflict| hidden.contains(conflict)), "seed {seed}");
        right += u32::from(report.conflicts == hidden && report.tests <= 4 * 297);
    }
    assert!(right >= 95, "{right}");
}

#[test]
fn no_single_wrong_answer_changes_the_result() {
    let hidden = [vec![3], vec![0, 5], vec![5, 9], vec![1, 2]];
    for hidden in [&hidden[..], &hidden[..1], &hidden[3..], &[]] {
        let clean = run(12, &options(1, 1), |set| avoids(hidden, set));
        for wrong in 1..=clean.tests {
            let mut count = 0;
            let report = run(12, &options(1, 1), |set| {
                count += 1;
                avoids(hidden, set) != (count == wrong)
            });
            assert!(report.doubt.is_none(), "answer {wrong}: {report:?}");
            assert_eq!(report.conflicts, clean.conflicts, "answer {wrong}");
        }
    }
}

#[test]
fn a_set_that_fails_twice_by_chance_is_no_larger_conflict() {
    let mut runs = 0;
    let report = run(6, &options(1, 1), |set| {
        runs += u32::from(set.len() == 6);
        set.len() < 6 || runs > 3
    });
    assert!(report.doubt.is_none() && report.conflicts.is_empty(), "{report:?}");
}

#[test]
fn a_coin_is_never_trusted() {
    for seed in 0..50 {
        let mut coin = random::stream(seed, &[]);
        let doubt = run(20, &options(1, seed), |_| coin.random()).doubt;
        assert!(matches!(doubt, Some(Doubt::Flaky(_) | Doubt::NotMonotone { .. })), "{doubt:?}");
    }
}

#[test]
fn a_breach_of_the_assumption_is_named() {
    let commands: [fn(&VertexSet) -> bool; 3] = [
        |set| !set.contains(4) || set.contains(11),
        |set| !(set.contains(4) && set.contains(9)) || set.contains(11),
        |set| (!set.contains(4) || set.contains(11)) && !(set.contains(0) && set.contains(1)),
    ];
    for works in commands {
        let caught = (0..40).filter(|&seed| match run(20, &options(1, seed), works).doubt {
            Some(Doubt::NotMonotone { fails, works: passes }) => {
                assert!(fails.set.is_subset(&passes.set) && fails.failures >= 4);
                !works(&fails.set) && works(&passes.set)
            }
            _ => false,
        });
        assert!(caught.count() >= 37);
    }
}

#[test]
fn a_broken_command_costs_about_one_test_an_item() {
    let report = run(200, &options(1, 1), |_| false);
    assert!(matches!(report.doubt, Some(Doubt::NothingWorks)) && report.conflicts.is_empty());
    assert!(report.tests < 210, "{}", report.tests);
}

#[test]
fn endless_larger_conflicts_are_cut_off() {
    let mut options = options(1, 1);
    options.max_larger = 5;
    let report = run(30, &options, |set| set.len() < 6 && avoids(&[vec![2, 3]], set));
    assert!(report.doubt.is_none() && report.unexplained > 0);
    assert_eq!(report.conflicts[0], [2, 3]);
    assert!(report.conflicts[1..].iter().map(Vec::len).eq([6; 5]));
}

#[test]
fn suspects_are_tested_again_and_save_most_of_the_search() {
    let mut hidden = edge_list(&generators::gnm(100, 100, 1));
    let mut options = options(1, 1);
    options.suspects = hidden.clone();
    hidden.drain(..10);
    assert!(run(100, &options, |set| avoids(&hidden, set)).tests < 300);
    hidden.push(vec![98, 99]);
    assert_eq!(run(100, &options, |set| avoids(&hidden, set)).conflicts, hidden);
}

#[test]
fn a_stopped_run_reports_what_it_knows_and_another_goes_on() {
    let hidden = edge_list(&generators::gnm(60, 60, 1));
    let mut known = Vec::new();
    let mut oracle = Predicate::new(60, |set| {
        if known.len() == 300 {
            return Err(Error::oracle("out of power"));
        }
        known.push((set.clone(), avoids(&hidden, set)));
        Ok(avoids(&hidden, set))
    });
    let first = discover::run(&mut oracle, &options(1, 1), &Control::default());
    assert!(matches!(first.doubt, Some(Doubt::Stopped(_))) && first.conflicts.len() > 20);
    assert!(first.conflicts.iter().all(|conflict| hidden.contains(conflict)));

    let mut options = options(4, 2);
    let unbroken = run(60, &options, |set| avoids(&hidden, set));
    options.known = known;
    let second = run(60, &options, |set| avoids(&hidden, set));
    assert_eq!(second.conflicts, hidden);
    assert!(second.tests < unbroken.tests + 30, "{}", second.tests);
}
