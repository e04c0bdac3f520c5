//! Recipes and rows on their own, as small graphs would never be scheduled for them.

use vsets_graph_core::{Graph, generators};

use super::compiler::{compile, with_hubs_above};
use super::layer::Bucket;
use super::order::Tree;
use super::program::{Op, Program};
use super::recipe::Recipe;
use super::rows::{Recipes, Rows};
use super::{Sweep, count_with_marginals, keys};
use crate::algebra::{Semiring, Weight};
use crate::meter::{Halt, Meter};
use crate::rules::Rules;
use crate::tests::{Number, connected, marked, narrowed, plain, trees, weightings, with_meter};

/// The count of a program with no branch, by one recipe for each run of `length` decisions.
fn by_recipes<R: Semiring>(program: &Program, weights: &[Weight<R>], length: usize) -> R {
    let (mut keys, mut values, mut slots) = (vec![0], vec![R::one()], Vec::new());
    for start in (0..program.ops.len()).step_by(length) {
        let ops = start..program.ops.len().min(start + length);
        let recipe = Recipe::new(program, ops, keys.clone());
        let mut states: Vec<_> = keys.into_iter().zip(std::mem::take(&mut values)).collect();
        states.sort_by_key(|&(key, _)| recipe.input_slot(key));
        recipe.run(
            states.into_iter().map(|(_, value)| value),
            weights,
            &mut slots,
            &mut values,
            |_| {},
        );
        keys = recipe.outputs;
    }
    assert_eq!(keys, [0]);
    values.remove(0)
}

pub(crate) fn count_for_each_hub_degree(
    tree: &Tree,
    weights: &[Weight<Number>],
    meter: &Meter<'_>,
) -> [Result<Number, Halt>; 3] {
    [usize::MAX, 2, 0].map(|degree| {
        let program = &with_hubs_above(degree, tree).unwrap();
        let sweep = Sweep { program, weights, meter, keeps_trails: false };
        sweep.count_forward(0..program.ops.len(), &vec![0; program.words])
    })
}

fn has_no_branch(program: &Program) -> bool {
    program.ops.iter().all(|op| matches!(op, Op::Decide(_)))
}

#[test]
fn recipes_agree_with_the_definition() {
    let mut tried = 0;
    for ((n, p), seed) in
        [(9, 0.3), (26, 0.1), (30, 0.25), (40, 0.6)].into_iter().cycle().zip(0..12)
    {
        let graph = connected(n, p, seed);
        for program in trees(&graph, seed).iter().filter_map(compile).filter(has_no_branch) {
            let length = 1 + tried % 9;
            for weights in weightings(n, seed).iter().map(|weights| narrowed(weights)) {
                assert_eq!(by_recipes(&program, &weights, length), plain(&graph, &weights));
            }
            assert_eq!(by_recipes(&program, &marked(n), length), plain(&graph, &marked(n)));
            tried += 1;
        }
    }
    assert!(tried > 30);
}

#[test]
fn a_recipe_is_never_used_on_a_row_that_it_does_not_fit() {
    let program = compile(&trees(&generators::complete(3), 1)[0]).unwrap();
    let weights = vec![Weight::of_member(Number::one()); 3];
    let rows_of = |patterns: [u64; 2]| -> Vec<u64> {
        (0..500).flat_map(|row| patterns.map(|pattern| row << 2 | pattern)).collect()
    };
    let (keys, others) = (rows_of([0, 1]), rows_of([0, 2]));
    with_meter(|meter| {
        let rows = || Rows::new(&keys, 3, meter).unwrap();
        let sweep = Sweep { program: &program, weights: &weights, meter, keeps_trails: false };
        let recipes = Recipes::new([(&keys[..], &rows())].into_iter(), 0..1, &sweep);
        let recipes = recipes.unwrap().expect("the rows are all alike");
        assert!(rows().arrange(&keys, &recipes).is_some());
        // As if the other rows had come to the same hash.
        assert!(rows().arrange(&others, &recipes).is_none());
    });
}

/// A sweep of the 15 x 30 grid that is wide enough for rows.
fn lattice_tree() -> Tree {
    let trees = trees(&generators::grid(15, 30), 1);
    trees.into_iter().find(|tree| has_no_branch(&compile(tree).unwrap())).unwrap()
}

#[test]
fn a_side_branch_may_start_with_one_key_in_several_buckets() {
    let program = compile(&lattice_tree()).unwrap();
    let weights = vec![Weight::of_member(Number::one()); 450];
    let decide = |keys: Vec<u64>, op| keys::decide(&keys, 1, program.masks(op)).0;
    let keys = (0..200).fold(vec![0], decide);
    let [once, twice] = [1, 2].map(|copies| {
        with_meter(|meter| {
            let sweep = Sweep { program: &program, weights: &weights, meter, keeps_trails: false };
            let bucket =
                |_| Bucket { keys: keys.clone(), payload: Vec::new(), lease: meter.lease() };
            sweep.backward(200..450, (0..copies).map(bucket).collect()).unwrap().0
        })
    });
    assert_eq!(twice, [&once[..], &once[..]].concat());
}

#[test]
fn marginals_by_rows_are_the_counts_with_each_vertex_forced_in() {
    let tree = lattice_tree();
    let weight = |v: u64| Weight {
        outside: Number::from_count(1 + v % 2),
        inside: Number::from_count(1 + v % 3),
    };
    let weights: Vec<_> = (0..450).map(weight).collect();
    let (total, with_vertex) =
        with_meter(|meter| count_with_marginals(&tree, &weights, meter)).unwrap();
    assert_eq!(Ok(total), with_meter(|meter| super::count(&tree, &weights, meter)));
    for v in (0..450).step_by(23) {
        let mut forced = weights.clone();
        forced[v].outside = Number::zero();
        assert_eq!(Ok(with_vertex[v]), with_meter(|meter| super::count(&tree, &forced, meter)));
    }
}

#[test]
fn rows_save_most_of_the_work_on_a_lattice_and_keep_its_weights() {
    let tree = lattice_tree();
    let mut wide = compile(&tree).unwrap();
    // Keys of two words go one decision at a time.
    wide.words = 2;
    for mut weights in weightings(450, 1).iter().map(|weights| narrowed(weights)) {
        // A weight of zero for both choices would make every count zero.
        weights
            .iter_mut()
            .filter(|weight| weight.outside.is_zero())
            .for_each(|weight| weight.outside = Number::one());
        let [by_rows, one_by_one] = [&compile(&tree).unwrap(), &wide].map(|program| {
            with_meter(|meter| {
                let sweep = Sweep { program, weights: &weights, meter, keeps_trails: false };
                (sweep.count_forward(0..450, &vec![0; program.words]).unwrap(), meter.spent())
            })
        });
        assert_eq!(by_rows.0, one_by_one.0);
        assert!(3 * by_rows.1 < 2 * one_by_one.1 && !by_rows.0.is_zero());
    }
}

#[test]
fn a_key_holds_the_widest_separator_with_an_inlined_branch() {
    let fits = |width: usize| {
        // The separator comes first. Then a vertex with a triangle beside it, and a long path.
        let (root, path) = (width, width + 4);
        let triangle =
            [(0, 1), (0, 3), (1, 2), (1, 3), (2, 3), (0, 4)].map(|(u, v)| (root + u, root + v));
        let spokes = (0..2 * width).flat_map(|i| [(i / 2, path + i), (path + i, path + i + 1)]);
        let graph = Graph::from_edges(path + 2 * width + 1, spokes.chain(triangle));
        let tree = Tree::of_order(
            &Rules::new(std::borrow::Cow::Borrowed(&graph)),
            &Vec::from_iter(graph.vertices()),
        )?;
        Some(compile(&tree).is_some())
    };
    let results: Vec<_> = (500..=512).map(fits).collect();
    assert!(results[0] == Some(true) && !results.contains(&Some(false)), "{results:?}");
}
