use std::collections::HashMap;

use num_traits::{ToPrimitive, Zero};
use vsets_counting::{Error, Sampler, marginals};

use super::*;

fn draw(
    question: &Question<'_>,
    size: Option<usize>,
    options: &Options,
    count: usize,
) -> Result<Vec<VertexSet>, Error> {
    let mut sampler = Sampler::new(question, size, options, &Control::default())?;
    assert!(sampler.approximation().is_none());
    sampler.draw(count)
}

/// Pearson's statistic and its degrees of freedom. Rare sets share one class.
fn chi_square(drawn: &[VertexSet], sets: &[(VertexSet, Rational)]) -> (f64, f64) {
    let as_float =
        |weight: &Rational| weight.numer().to_f64().unwrap() / weight.denom().to_f64().unwrap();
    let total: f64 = sets.iter().map(|(_, weight)| as_float(weight)).sum();
    let mut seen: HashMap<&VertexSet, f64> = sets.iter().map(|(set, _)| (set, 0.0)).collect();
    drawn
        .iter()
        .for_each(|set| *seen.get_mut(set).expect("only sets of positive weight are drawn") += 1.0);
    let classes =
        sets.iter().map(|(set, weight)| (seen[set], as_float(weight) / total * drawn.len() as f64));
    let (mut common, rare): (Vec<_>, Vec<_>) = classes.partition(|&(_, expected)| expected >= 5.0);
    common.extend(rare.into_iter().reduce(|a, b| (a.0 + b.0, a.1 + b.1)));
    let statistic =
        common.iter().map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    (statistic, common.len() as f64 - 1.0)
}

fn assert_fits((statistic, freedom): (f64, f64)) {
    assert!(
        (statistic - freedom).abs() < 4.0 * (2.0 * freedom).sqrt(),
        "{statistic} on {freedom} degrees"
    );
}

#[test]
fn samples_of_all_kinds_pass_a_chi_square_test() {
    let mut pooled = (0.0, 0.0);
    for seed in 0..25 {
        for (of, size) in
            Sets::ALL.into_iter().flat_map(|of| [None, Some(2), Some(5)].map(|size| (of, size)))
        {
            let (graph, weights) = small_case(seed, of, if seed % 5 == 0 { 15 } else { 8 }, 0);
            let question = Question::new(&graph, of).weighted(&weights);
            let mut sets = all_sets(&question);
            sets.retain(|(set, weight)| {
                !weight.is_zero() && size.is_none_or(|size| set.len() == size)
            });
            let mut options = Options::default();
            options.estimate.seed = seed;
            match draw(&question, size, &options, 1500) {
                Ok(drawn) => {
                    let (statistic, freedom) = chi_square(&drawn, &sets);
                    pooled = (pooled.0 + statistic, pooled.1 + freedom);
                }
                Err(error) => assert!(error == Error::NoSets && sets.is_empty(), "{error}"),
            }
        }
    }
    assert_fits(pooled);
}

#[test]
fn a_size_that_no_fugacity_favours_is_still_uniform() {
    // Sets of 3 abound among the cliques, sets of 10 or more in the edgeless side, and of 4 nowhere.
    let cliques = generators::product(&generators::edgeless(3), &generators::complete(150));
    let graph = generators::join(&cliques, &generators::edgeless(9));
    let weights =
        Weights::PerVertex((0..459).map(|v| fraction(if v < 450 { 1000 } else { 1 }, 1)).collect());
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    let of_four = VertexSet::all_subsets(9).filter(|set| set.len() == 4);
    let sets: Vec<_> = of_four
        .map(|set| (VertexSet::from_vertices(459, set.iter().map(|v| 450 + v)), fraction(1, 1)))
        .collect();
    assert_fits(chi_square(&draw(&question, Some(4), &Options::default(), 3000).unwrap(), &sets));
}

#[test]
fn cliques_of_a_sparse_graph_are_uniform() {
    let graph = generators::king(9, 9);
    let pairs = graph.edges().map(|(u, v)| (VertexSet::from_vertices(81, [u, v]), fraction(1, 1)));
    let drawn =
        draw(&Question::new(&graph, Sets::Cliques), Some(2), &Options::default(), 5000).unwrap();
    assert_fits(chi_square(&drawn, &pairs.collect::<Vec<_>>()));
}

#[test]
fn samples_and_marginals_in_slices_match_those_of_the_whole() {
    let graph = generators::grid(11, 11);
    let question = Question::new(&graph, Sets::IndependentSets);
    let tight = Options { memory_limit: 1 << 20, ..by(Method::Exact) };
    let chances =
        |options| marginals(&question, options, &Control::default()).unwrap().exact().unwrap();
    let (whole, sliced) = (chances(&by(Method::Exact)), chances(&tight));
    let drawn = draw(&question, None, &tight, 20_000).unwrap();
    for v in graph.vertices() {
        assert!((whole[v] - sliced[v]).abs() < 1e-12);
        let share = drawn.iter().filter(|set| set.contains(v)).count() as f64 / 20_000.0;
        assert!((share - whole[v]).abs() < 4.5 * (whole[v] / 20_000.0).sqrt(), "vertex {v}");
    }
}

#[test]
fn a_second_batch_goes_on_where_the_first_ended() {
    let graph = generators::grid(6, 6);
    let question = Question::new(&graph, Sets::Covers);
    let mut sampler =
        Sampler::new(&question, None, &Options::default(), &Control::default()).unwrap();
    let in_two = [sampler.draw(3).unwrap(), sampler.draw(200).unwrap()].concat();
    assert_eq!(Ok(in_two), draw(&question, None, &Options::default(), 203));
}

#[test]
fn samples_of_a_dense_graph_have_its_distribution_of_sizes() {
    let graph = generators::gnp(130, 0.5, 2);
    let question = Question::new(&graph, Sets::IndependentSets);
    let counts = vsets_counting::count_by_size(&question, &Options::default(), &Control::default());
    let of_size = |size| VertexSet::from_vertices(130, 0..size);
    let classes: Vec<_> = (0..).map(of_size).zip(counts.unwrap().exact().unwrap()).collect();
    let mut sampler =
        Sampler::new(&question, None, &Options::default(), &Control::default()).unwrap();
    let drawn: Vec<_> = (0..150).flat_map(|_| sampler.draw(4).unwrap()).collect();
    assert!(drawn.iter().all(|set| Sets::IndependentSets.concept().holds(&graph, set)));
    assert_fits(chi_square(
        &drawn.iter().map(|set| of_size(set.len())).collect::<Vec<_>>(),
        &classes,
    ));
}
