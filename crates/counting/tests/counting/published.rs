use vsets_counting::{count_by_size, count_of_size, marginals};
use vsets_graph_core::generators::*;

use super::*;

#[test]
fn families_have_their_published_counts_under_any_labelling() {
    let published = [
        // OEIS A027624
        (hypercube(6), "19768832143"),
        // Liu, Gao, Cain, Lukin and Wang, arXiv:2205.03718
        (grid(16, 16), "18396766424410124752958806046933947217821482942"),
        // OEIS A063443
        (king(14, 14), "540156683236043677756331721"),
        // OEIS A287227
        (queen(9, 9), "915442"),
        // OEIS A141243
        (knight(7, 7), "394631712"),
        // OEIS A027683
        (torus(8, 8), "213256442503"),
        // OEIS A212270
        (product(&cycle(11), &path(11)), "5418730454986467701985"),
    ];
    for (graph, count) in published {
        assert_eq!(covers(&graph).to_string(), count);
        assert_eq!(covers(&shuffled(&graph, 1)).to_string(), count);
    }
}

#[test]
fn kings_on_a_chessboard_have_their_published_polynomial() {
    // Liu, Gao, Cain, Lukin and Wang, arXiv:2205.03718
    let published: [u64; 17] = [
        1, 64, 1806, 29708, 317471, 2326320, 12033330, 44601420, 119138166, 229095676, 314949564,
        305560392, 204883338, 91802548, 25952226, 4142000, 281571,
    ];
    let (board, options, control) = (king(8, 8), Options::default(), Control::default());
    let question = Question::new(&board, Sets::IndependentSets);
    let counts = count_by_size(&question, &options, &control).unwrap().exact().unwrap();
    assert_eq!(counts, published.map(|count| Rational::from_integer(count.into())));
    for size in [4, 11, 16] {
        let of_covers =
            count_of_size(&Question::new(&board, Sets::Covers), 64 - size, &options, &control);
        assert_eq!(of_covers.unwrap().exact().as_ref(), Some(&counts[size]));
    }
}

/// The `n`-th term of x(k + 1) = `factor` x(k) + x(k - 1).
fn recurrence(start: [u32; 2], factor: u32, n: usize) -> BigInt {
    let [term, _] = (0..n)
        .fold(start.map(BigInt::from), |[before, last], _| [last.clone(), last * factor + before]);
    term
}

#[test]
fn long_narrow_graphs_follow_their_recurrences() {
    let n = 40_000;
    assert_eq!(covers(&path(n)), recurrence([1, 2], 1, n));
    assert_eq!(covers(&cycle(n)), recurrence([2, 1], 1, n));
    assert_eq!(covers(&shuffled(&grid(2, n), 1)), recurrence([1, 3], 2, n));
    assert_eq!(covers(&star(n)), (BigInt::from(1) << (n - 1)) + 1);
    // The hubs of these need bits of their own.
    assert_eq!(covers(&join(&path(2), &cycle(n))), recurrence([2, 1], 1, n) + 2);
    assert_eq!(covers(&join(&cycle(5), &path(3000))), recurrence([1, 2], 1, 3000) + 10);
}

#[test]
fn a_random_tree_agrees_with_the_textbook_recursion() {
    let n = 30_000;
    let graph = tree(n, 3);
    let mut counts = vec![[BigInt::from(1), BigInt::from(1)]; n];
    // Each vertex's parent is its only earlier neighbour.
    for v in (1..n).rev() {
        let [outside, inside] = counts.pop().unwrap();
        let parent = &mut counts[graph.neighbors(v).next().unwrap()];
        parent[0] *= &outside + inside;
        parent[1] *= outside;
    }
    assert_eq!(covers(&graph), counts[0].iter().sum());
}

#[test]
fn two_phases_are_a_closed_form() {
    let cliques = product(&edgeless(60), &complete(10));
    let expected = BigInt::from(11).pow(60) + BigInt::from(2).pow(212) - 1;
    assert_eq!(covers(&join(&cliques, &edgeless(212))), expected);
}

#[test]
fn small_covers_of_a_large_graph_are_quick() {
    // Five stars and two edges: 4 least covers of 7 vertices, and 4 more with a second end.
    let graph =
        disjoint_union(&product(&edgeless(5), &star(4000)), &product(&edgeless(2), &path(2)));
    let question = Question::new(&graph, Sets::Covers);
    let of_size = |size| count_of_size(&question, size, &Options::default(), &Control::default());
    let counts = [6, 7, 8].map(|size| of_size(size).unwrap().exact().unwrap());
    assert_eq!(counts, [0, 4, 4 * 5 * 3999 + 4].map(|count| fraction(count, 1)));
}

#[test]
fn marginals_far_past_the_range_of_a_float() {
    let graph = cycle(5000);
    let chances = marginals(
        &Question::new(&graph, Sets::IndependentSets),
        &Options::default(),
        &Control::default(),
    );
    let limit = (5.0 - 5f64.sqrt()) / 10.0;
    assert!(chances.unwrap().exact().unwrap().iter().all(|chance| (chance - limit).abs() < 1e-11));
}
