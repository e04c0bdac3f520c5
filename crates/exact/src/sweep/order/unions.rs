//! Predicts the states of one step of rules with groups.
//!
//! Each decided variable that is taken touches some open groups and undecided variables, and a state
//! is the union of what they touch. Going through them in order, either a variable is taken or it is
//! never covered by the union. That is a tree with a leaf for each distinct union, and a few of the
//! nodes at each depth tell its size. Groups that are already closed only remove states.

use std::ops::Range;

use rand::RngExt;
use rustc_hash::FxHashMap;
use vsets_graph_core::bits::members;
use vsets_graph_core::random::Random;

use super::Allowance;
use super::tree::Tree;
use crate::tuning::{HOPELESS_STATES, UNION_PROBES};

const WORDS: usize = 4;
type Set = [u64; WORDS];

/// Far ones may share a bit.
fn insert(set: &mut Set, index: usize) {
    set[index / 64 % WORDS] |= 1 << (index % 64);
}

fn contains(set: &Set, index: usize) -> bool {
    set[index / 64] >> (index % 64) & 1 == 1
}

fn union(left: &Set, right: &Set) -> Set {
    std::array::from_fn(|word| left[word] | right[word])
}

#[derive(Clone, Copy, Default)]
struct Path {
    covered: Set,
    /// The variables that must stay uncovered, and those that a taken one rules out.
    refused: Set,
    barred: Set,
}

/// About the number of states before the node `t` of a `chain`.
pub(super) fn count(
    tree: &Tree,
    t: usize,
    chain: &Range<u32>,
    random: &mut Random,
    allowance: &mut Allowance<'_>,
) -> Option<f64> {
    let (rules, graph) = (&tree.rules, tree.rules.graph());
    let (mut bits, mut touched) = (FxHashMap::default(), FxHashMap::<usize, Set>::default());
    let (mut work, mut lent) = (500, 1.0);
    for r in (t..chain.end as usize).filter(|&r| rules.is_variable(r)) {
        work += 4 * graph.degree(r);
        for u in graph.neighbors(r) {
            let next = bits.len();
            let Some(takes) = rules.takes(u) else {
                if u < t {
                    insert(touched.entry(u).or_default(), *bits.entry(r).or_insert(next));
                }
                continue;
            };
            let members = graph.neighbor_slice(u);
            let is_shared = members[members.len() - 1] >= chain.end;
            if (is_shared || (members[0] as usize) < t) && *bits.entry(u).or_insert(next) == next {
                work += 10 * members.len();
                let decided = graph.neighbors(u).take_while(|&v| v < t);
                decided.for_each(|v| insert(touched.entry(v).or_default(), next));
                // The decision whether this chain meets the group is like one more member.
                if is_shared {
                    insert(touched.entry(u).or_default(), next);
                    lent *= if takes.allows_one() { 1.0 } else { 1.5 };
                }
            }
        }
    }
    let mut variables: Vec<(usize, Set)> = touched.into_iter().collect();
    variables.sort_unstable();
    if variables.len() > 64 * WORDS {
        variables.sort_by_key(|&(_, set)| set);
        variables.dedup_by_key(|&mut (_, set)| set);
    }
    let most = (bits.len() as f64).exp2() * lent;
    if variables.len() > 64 * WORDS {
        return allowance.spend(work).map(|()| most);
    }
    let index: FxHashMap<usize, usize> =
        variables.iter().enumerate().map(|(i, it)| (it.0, i)).collect();

    let (mut paths, mut copies) = (vec![Path::default()], lent);
    for (i, (v, touches)) in variables.iter().enumerate() {
        let mut rivals = Set::default();
        rules
            .rivals(*v)
            .take_while(|_| rules.is_variable(*v))
            .inspect(|_| work += 5)
            .filter_map(|u| index.get(&u))
            .for_each(|&u| insert(&mut rivals, u));
        let mut conflicts = Set::default();
        graph
            .neighbors(*v)
            .filter(|&u| rules.is_variable(u))
            .filter_map(|u| index.get(&u))
            .for_each(|&u| insert(&mut conflicts, u));
        for path in 0..paths.len() {
            let Path { covered, refused, barred } = paths[path];
            let wider = union(&covered, touches);
            if wider == covered || contains(&barred, i) {
                continue;
            }
            work += 10 + i / 2;
            insert(&mut paths[path].refused, i);
            // A union is also new if it covers a refused variable that could not have been added.
            let stays_out = |other: usize| {
                let theirs = &variables[other].1;
                union(&wider, theirs) != wider
                    || contains(&conflicts, other) && union(&covered, theirs) != wider
            };
            if members(&refused).all(stays_out) {
                let refused = std::array::from_fn(|word| refused[word] & !conflicts[word]);
                paths.push(Path { covered: wider, refused, barred: union(&barred, &rivals) });
            }
        }
        while paths.len() > UNION_PROBES {
            copies *= paths.len() as f64 / (paths.len() - 1) as f64;
            paths.swap_remove(random.random_range(0..paths.len()));
        }
        if copies > HOPELESS_STATES {
            break;
        }
    }
    allowance.spend(work).map(|()| most.min(copies * paths.len() as f64))
}
