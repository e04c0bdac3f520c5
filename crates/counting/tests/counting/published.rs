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
fn a_long_strip_is_counted_exactly_under_any_labelling() {
    // The transfer matrix of kings, over the columns with no two side by side.
    let (rows, columns) = (8, 3000);
    let masks: Vec<u32> = (0..1 << rows).filter(|mask| mask & mask << 1 == 0).collect();
    let mut counts = vec![BigInt::from(1); masks.len()];
    for _ in 1..columns {
        let before = |&mask: &u32| {
            let attacked = mask | mask << 1 | mask >> 1;
            masks
                .iter()
                .zip(&counts)
                .filter(|&(other, _)| other & attacked == 0)
                .map(|(_, count)| count)
                .sum()
        };
        counts = masks.iter().map(before).collect();
    }
    let expected: BigInt = counts.iter().sum();
    for seed in 0..3 {
        let graph = shuffled(&king(rows, columns), seed);
        let count = exact_count(&Question::new(&graph, Sets::Covers), &Options::default());
        assert_eq!(count.to_integer(), expected);
    }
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
fn hubs_with_thousands_of_leaves_keep_their_weights() {
    // A cycle of four hubs, each with its own leaves.
    let leaves = 3000;
    let spokes = (0..4 * leaves).map(|leaf| (leaf % 4, 4 + leaf));
    let graph = Graph::from_edges(4 + 4 * leaves, cycle(4).edges().chain(spokes));
    let weights = Weights::Fugacity(fraction(2, 1));
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    let free = BigInt::from(3).pow(leaves as u32);
    let expected = free.pow(4) + free.pow(3) * (4 * 2) + free.pow(2) * (2 * 4);
    assert_eq!(exact_count(&question, &by(Method::Exact)).to_integer(), expected);

    let chances = marginals(&question, &by(Method::Exact), &Control::default());
    assert!(chances.unwrap().exact().unwrap()[4..].iter().all(|p| (p - 2.0 / 3.0).abs() < 1e-11));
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

/// Row `n` of Pascal's triangle.
fn binomials(n: usize) -> Vec<BigInt> {
    let next = |ways: &mut BigInt, k: usize| {
        let next = &*ways * (n - k) / (k + 1);
        Some(std::mem::replace(ways, next))
    };
    (0..=n).scan(BigInt::from(1), next).collect()
}

#[test]
fn long_polynomials_are_binomial() {
    let (n, fugacity) = (600, fraction(-3, 10));
    let (graph, weights) =
        (product(&edgeless(n), &complete(3)), Weights::Fugacity(fugacity.clone()));
    let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
    let counts = count_by_size(&question, &by(Method::Exact), &Control::default());
    let each = fugacity * BigInt::from(3);
    let expected = (0..).zip(binomials(n)).map(|(k, ways)| each.pow(k) * ways);
    assert_eq!(counts.unwrap().exact(), Some(expected.collect()));
}

#[test]
fn one_size_of_huge_stars_is_a_sum_of_binomials() {
    let of_size = |graph: &Graph, of, size| {
        let answer = count_of_size(
            &Question::new(graph, of),
            size,
            &Options::default(),
            &Control::default(),
        );
        answer.unwrap().exact().unwrap().to_integer()
    };
    let (one, both) = (binomials(12_000), binomials(24_000));
    assert_eq!(of_size(&star(24_001), Sets::Covers, 12_001), both[12_000]);

    // Two stars with their centres joined, beside a pentagon.
    let stars = product(&edgeless(2), &star(12_001));
    let centres: Vec<usize> = stars.vertices().filter(|&v| stars.degree(v) > 1).collect();
    let joined = Graph::from_edges(24_002, stars.edges().chain([(centres[0], centres[1])]));
    let graph = disjoint_union(&joined, &cycle(5));
    let in_stars = |k: usize| &both[k] + one.get(k - 1).map_or(BigInt::ZERO, |ways| ways * 2);
    for size in [5000, 12_002, 20_000] {
        let expected = in_stars(size) + (in_stars(size - 1) + in_stars(size - 2)) * 5;
        assert_eq!(of_size(&graph, Sets::IndependentSets, size), expected);
    }
}

#[test]
fn the_cliques_of_a_large_wheel_do_not_read_the_hub_for_each_spoke() {
    let n = 200_000;
    let wheel = join(&edgeless(1), &cycle(n));
    let counts = count_by_size(
        &Question::new(&wheel, Sets::Cliques),
        &Options::default(),
        &Control::default(),
    );
    let expected = [1, n + 1, 2 * n, n].map(|count| fraction(count as i64, 1));
    assert_eq!(counts.unwrap().exact().unwrap(), expected);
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
