use vsets_counting::{
    Answer, MergeError, Scope, Shard, Share, count_by_size, ln_of, merge, merge_by_size,
};

use super::estimates::{assert_near, mixed_case};
use super::*;

fn shards(question: &Question<'_>, count: usize, options: &Options) -> Vec<Shard> {
    shards_of(question, Scope::Total, count, options)
}

fn shards_of(question: &Question<'_>, scope: Scope, count: usize, options: &Options) -> Vec<Shard> {
    let shard = |number: usize| {
        // Machines differ in memory, and that must not move the split.
        let options = Options { memory_limit: 1usize << (20 + number), ..options.clone() };
        Shard::new(
            question,
            scope,
            Share::new(number, count).unwrap(),
            &options,
            &Control::default(),
        )
        .unwrap()
    };
    (1..=count).map(shard).collect()
}

#[test]
fn exact_shards_merge_to_the_unsplit_count() {
    let (small, weights) = mixed_case();
    let hard = generators::disjoint_union(&generators::gnp(190, 0.5, 1), &generators::grid(15, 15));
    let both = generators::disjoint_union(&hard, &small);
    let sparse = generators::king(12, 12);
    let fugacity = Weights::Fugacity(fraction(-2, 3));
    let (lattice, dense) = (generators::grid(10, 10), generators::gnp(130, 0.5, 1));
    let questions = [
        Question::new(&lattice, Sets::DominatingSets),
        Question::new(&dense, Sets::MaximalCliques),
        Question::new(&sparse, Sets::MaximalCliques),
        Question::new(&small, Sets::MaximalMatchings).weighted(&fugacity),
        Question::new(&both, Sets::Covers),
        Question::new(&small, Sets::Covers).weighted(&weights),
        Question::new(&sparse, Sets::Cliques).weighted(&fugacity),
    ];
    for (question, count) in questions.iter().flat_map(|question| [(question, 1), (question, 5)]) {
        let mut shards = shards(question, count, &Options::default());
        shards.reverse();
        assert_eq!(
            merge(&shards).unwrap().exact(),
            Some(exact_count(question, &Options::default()))
        );
    }
}

#[test]
fn estimated_shards_merge_to_a_right_interval() {
    let (graph, weights) = mixed_case();
    let question = Question::new(&graph, Sets::Covers).weighted(&weights);
    for method in [Method::Estimate, Method::Sequential] {
        let Ok(Answer::Estimated(report)) = merge(&shards(&question, 4, &by(method))) else {
            panic!("no estimate")
        };
        assert_near(&report, &exact_count(&question, &Options::default()));
    }
}

#[test]
fn a_merged_estimate_allows_for_the_rounding_of_every_vertex() {
    // The factor is near one, so its size says nothing of how many floats went into it.
    let (n, weight) = (200_000, fraction(1, 1_000_000));
    let (graph, weights) = (generators::edgeless(n), Weights::Fugacity(weight));
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    let Ok(Answer::Estimated(report)) = merge(&shards(&question, 2, &by(Method::Estimate))) else {
        panic!("no estimate")
    };
    let [low, high] = report.estimate.unwrap().ln_interval;
    assert!((low..high).contains(&(n as f64 * 1e-6f64.ln_1p())) && high - low < 1e-4);
}

#[test]
fn foreign_repeated_and_missing_shards_are_refused() {
    let (graph, other) = (generators::grid(5, 5), generators::grid(5, 6));
    let ours = shards(&Question::new(&graph, Sets::Covers), 4, &Options::default());
    let with = |second: &Shard| merge(&[ours[0].clone(), second.clone()]);
    assert_eq!(with(&ours[2]), Err(MergeError::Missing(vec![2, 4])));
    assert_eq!(with(&ours[0]), Err(MergeError::Duplicate([0, 1])));
    let foreign = [
        shards(&Question::new(&other, Sets::Covers), 4, &Options::default()),
        shards(&Question::new(&graph, Sets::Cliques), 4, &Options::default()),
        shards(&Question::new(&graph, Sets::Covers), 3, &Options::default()),
        shards(&Question::new(&graph, Sets::Covers), 4, &by(Method::Estimate)),
    ];
    for shards in foreign {
        assert_eq!(with(&shards[1]), Err(MergeError::OtherJob(1)));
    }
}

#[test]
fn sizes_shard_like_totals() {
    let (small, weights) = mixed_case();
    let hard = generators::disjoint_union(&generators::gnp(150, 0.5, 1), &generators::grid(12, 12));
    let (sparse, fugacity) = (generators::king(12, 12), Weights::Fugacity(fraction(2, 3)));
    let questions = [
        Question::new(&hard, Sets::Covers).weighted(&fugacity),
        Question::new(&small, Sets::Covers).weighted(&weights),
        Question::new(&sparse, Sets::Cliques).weighted(&fugacity),
    ];
    let options = Options::default();
    for question in &questions {
        let counts =
            count_by_size(question, &options, &Control::default()).unwrap().exact().unwrap();
        let all = shards_of(question, Scope::BySize, 3, &options);
        assert_eq!(merge_by_size(&all).unwrap().exact().as_ref(), Some(&counts));
        for size in [2, counts.len() - 3, counts.len()] {
            let merged = merge(&shards_of(question, Scope::Size(size), 3, &options));
            assert_eq!(
                merged.unwrap().exact(),
                Some(counts.get(size).cloned().unwrap_or_default())
            );
        }
    }
}

#[test]
fn estimated_sizes_of_shards_are_pooled() {
    let (graph, weights) = mixed_case();
    let question = Question::new(&graph, Sets::Covers).weighted(&weights);
    let counts = count_by_size(&question, &Options::default(), &Control::default());
    let (counts, mut options) = (counts.unwrap().exact().unwrap(), by(Method::Estimate));
    options.estimate.relative_error = 0.02;
    let Ok(Answer::Estimated(found)) =
        merge_by_size(&shards_of(&question, Scope::BySize, 3, &options))
    else {
        panic!("no estimate")
    };
    assert!(found.sizes.len() > 10);
    for it in found.sizes {
        assert!((it.ln_value - ln_of(&counts[it.size])).abs() < 4.5 * it.relative_error + 1e-9);
    }
    let Ok(Answer::Estimated(report)) = merge(&shards_of(&question, Scope::Size(42), 3, &options))
    else {
        panic!("no estimate")
    };
    assert_near(&report, &counts[42]);
}
