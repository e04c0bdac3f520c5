//! Removes the vertices whose effect can be folded into the weight of another.
//!
//! Finding the folds looks at the graph alone and takes near-linear time. Applying them is then
//! a matter of arithmetic, in any number type. Leaves and twins between them dissolve every
//! forest, every cograph and, more generally, every distance-hereditary graph. Twins are in the
//! same groups, and a leaf may hang on a group of two.

use std::cmp::Reverse;
use std::collections::VecDeque;

use rand::Rng;
use rustc_hash::FxHashMap;
use vsets_graph_core::log_space::ln_add;
use vsets_graph_core::{Control, Graph, Stopped, random};

use crate::algebra::{Semiring, Weight, product};
use crate::rules::{Rules, Takes};
use crate::tuning::{MAX_BUSHY_HEIGHT, MAX_EXACT_MASS};

/// Testing that a neighbourhood is a clique takes time quadratic in its size.
const MAX_SIMPLICIAL_DEGREE: u32 = 64;

#[derive(Clone, Copy, Debug)]
enum Fold {
    Isolated,
    /// If it is `heavy`, the two stand for many vertices, and only heavy leaves follow it into `of`.
    Leaf {
        of: usize,
        heavy: bool,
    },
    /// Its one neighbour is a group of two that needs a member. The group goes with it.
    Pair {
        of: usize,
        takes: Takes,
    },
    /// A group that no longer restricts anything.
    Spent,
    /// The same neighbours as another vertex, apart from each other.
    Twin {
        of: usize,
        adjacent: bool,
    },
    /// The neighbours form a clique. Folding this takes division.
    Simplicial,
}

/// What is left of some rules, and what was taken out.
pub struct Reduced<W, F> {
    /// The nodes that remain, in increasing order.
    pub nodes: Vec<usize>,
    /// Their new weights.
    pub weights: Vec<W>,
    /// The count of the graph over the count of what remains.
    pub factor: F,
}

/// Reduces with additions and multiplications only.
pub(crate) fn exactly<R: Semiring>(
    rules: &Rules<'_>,
    weights: Vec<Weight<R>>,
    control: &Control,
) -> Result<Reduced<Weight<R>, R>, Stopped> {
    let mut weights: Vec<_> = weights.into_iter().map(Some).collect();
    let mut factors = Vec::new();
    let mut heavy_leaves: FxHashMap<usize, Vec<Weight<R>>> = FxHashMap::default();
    for (v, fold) in Search::new(rules, false).run() {
        control.check()?;
        let gone = weights[v].take().expect("a vertex is folded once");
        let gone = with_leaves(gone, heavy_leaves.remove(&v), control);
        let mut update = |of: usize, change: &dyn Fn(Weight<R>) -> Weight<R>| {
            weights[of] = weights[of].take().map(change);
        };
        match fold {
            Fold::Isolated => factors.push(gone.free()),
            Fold::Leaf { of, heavy: true } => heavy_leaves.entry(of).or_default().push(gone),
            Fold::Leaf { of, heavy: false } => update(of, &|kept| Weight {
                outside: kept.outside.times(&gone.free()),
                inside: kept.inside.times(&gone.outside),
            }),
            Fold::Pair { of, takes } => update(of, &|kept| Weight {
                outside: kept.outside.times(&gone.inside),
                inside: kept.inside.times(&if takes.allows_one() {
                    gone.outside.clone()
                } else {
                    gone.free()
                }),
            }),
            Fold::Spent => {}
            // The merged vertex is inside when either twin is.
            Fold::Twin { of, adjacent } => update(of, &|kept| {
                let beside_kept = if adjacent { gone.outside.clone() } else { gone.free() };
                let mut inside = kept.inside.times(&beside_kept);
                inside.add_product(&kept.outside, &gone.inside);
                Weight { outside: kept.outside.times(&gone.outside), inside }
            }),
            Fold::Simplicial => unreachable!("the search was told not to divide"),
        }
    }
    let remaining = weights.into_iter().enumerate().filter_map(|(v, weight)| Some((v, weight?)));
    let (nodes, weights) = remaining
        .map(|(v, weight)| (v, with_leaves(weight, heavy_leaves.remove(&v), control)))
        .unzip();
    let factor = product(factors.into_iter().take_while(|_| control.check().is_ok()));
    control.check().map(|()| Reduced { nodes, weights, factor })
}

/// The weight of a vertex with its `leaves` folded in. It is incomplete if `control` has stopped.
fn with_leaves<R: Semiring>(
    weight: Weight<R>,
    leaves: Option<Vec<Weight<R>>>,
    control: &Control,
) -> Weight<R> {
    let Some(mut leaves) = leaves else { return weight };
    leaves.sort_by_cached_key(|leaf| Reverse(leaf.outside.heap_bytes()));
    let multiply = |own: R, part: fn(&Weight<R>) -> R| {
        let parts = leaves.iter().take_while(|_| control.check().is_ok()).map(part);
        product(parts.chain([own]))
    };
    let outside = || multiply(weight.outside, Weight::free);
    let inside = || multiply(weight.inside, |leaf| leaf.outside.clone());
    let (outside, inside) =
        if R::THREADED { rayon::join(outside, inside) } else { (outside(), inside()) };
    Weight { outside, inside }
}

/// Reduces the [rules of a model](crate::Model::rules) as far as division allows, given the
/// logarithm of each variable's positive weight when taken. The factor is a logarithm too.
pub fn reduce_in_logarithms(rules: &Rules<'_>, mut weights: Vec<f64>) -> Reduced<f64, f64> {
    let graph = rules.graph();
    if rules.has_groups() {
        return Reduced { nodes: graph.vertices().collect(), weights, factor: 0.0 };
    }
    let mut remains = vec![true; graph.vertex_count()];
    let mut factor = 0.0;
    for (v, fold) in Search::new(rules, true).run() {
        remains[v] = false;
        let free = ln_add(0.0, weights[v]);
        match fold {
            Fold::Twin { of, adjacent } => {
                weights[of] = ln_add(weights[of] + if adjacent { 0.0 } else { free }, weights[v]);
            }
            Fold::Pair { .. } | Fold::Spent => unreachable!("there are no groups"),
            // The vertex is free unless one neighbour, and never more, is inside.
            Fold::Isolated | Fold::Leaf { .. } | Fold::Simplicial => {
                factor += free;
                graph.neighbors(v).for_each(|u| weights[u] -= free);
            }
        }
    }
    let (nodes, weights) = weights.into_iter().enumerate().filter(|&(v, _)| remains[v]).unzip();
    Reduced { nodes, weights, factor }
}

struct Search<'a> {
    rules: &'a Rules<'a>,
    graph: &'a Graph,
    may_divide: bool,
    states: Vec<State>,
    /// The last vertex seen with each signature of an open or a closed neighbourhood.
    seen: FxHashMap<u64, u32>,
    queue: VecDeque<usize>,
    folds: Vec<(usize, Fold)>,
}

struct State {
    key: u64,
    /// The sum of the keys of the live neighbours. It only proposes twins, which are then checked.
    signature: u64,
    degree: u32,
    /// How many vertices this one stands for.
    mass: u32,
    /// The longest chain of folds that ends in this one.
    height: u16,
    live: bool,
    queued: bool,
}

impl<'a> Search<'a> {
    fn new(rules: &'a Rules<'a>, may_divide: bool) -> Self {
        let graph = rules.graph();
        let mut random = random::stream(0, &[]);
        let keys: Vec<u64> = graph.vertices().map(|_| random.next_u64()).collect();
        let state = |v: usize| State {
            key: keys[v],
            signature: graph.neighbors(v).fold(0, |sum, u| keys[u].wrapping_add(sum)),
            degree: graph.degree(v) as u32,
            mass: 1,
            height: 0,
            live: true,
            queued: true,
        };
        // Leaves go first, since they need no signatures.
        let (mut queue, inner): (VecDeque<_>, _) =
            graph.vertices().partition(|&v| graph.degree(v) < 2);
        queue.extend(inner);
        let states = graph.vertices().map(state).collect();
        Self {
            rules,
            graph,
            may_divide,
            states,
            seen: FxHashMap::default(),
            queue,
            folds: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<(usize, Fold)> {
        while let Some(v) = self.queue.pop_front() {
            self.states[v].queued = false;
            if self.states[v].live
                && let Some(fold) = self.find_fold(v)
            {
                self.remove(v, fold);
            }
        }
        self.folds
    }

    fn live_neighbors(&self, v: usize) -> impl Iterator<Item = usize> + Clone {
        self.graph.neighbors(v).filter(|&u| self.states[u].live)
    }

    fn may_merge(&self, v: usize, into: usize) -> bool {
        self.may_divide || self.states[v].mass + self.states[into].mass <= MAX_EXACT_MASS
    }

    fn find_fold(&mut self, v: usize) -> Option<Fold> {
        let State { key, signature, degree, .. } = self.states[v];
        if let Some(takes) = self.rules.takes(v) {
            return self.fold_group(v, takes);
        } else if degree < 2 {
            let neighbor = self.live_neighbors(v).next();
            match neighbor {
                None => return Some(Fold::Isolated),
                Some(group) if let Some(takes) = self.rules.takes(group) => {
                    if let Some(fold) = self.fold_group(group, takes) {
                        self.remove(group, fold);
                        return None;
                    }
                }
                Some(of) if self.may_merge(v, of) => return Some(Fold::Leaf { of, heavy: false }),
                Some(of) if self.states[v].height < MAX_BUSHY_HEIGHT => {
                    return Some(Fold::Leaf { of, heavy: true });
                }
                Some(_) => {}
            }
        }
        if self.may_divide && degree <= MAX_SIMPLICIAL_DEGREE && self.is_simplicial(v) {
            return Some(Fold::Simplicial);
        }
        for (signature, adjacent) in [(signature, false), (signature.wrapping_add(key), true)] {
            if let Some(of) = self.seen.get(&signature).map(|&of| of as usize)
                && self.may_merge(v, of)
                && self.are_twins(v, of, adjacent)
            {
                let excludes = |u| self.rules.takes(u).is_some_and(Takes::allows_one);
                let adjacent =
                    adjacent || self.rules.has_groups() && self.live_neighbors(v).any(excludes);
                return Some(Fold::Twin { of, adjacent });
            }
            self.seen.insert(signature, v as u32);
        }
        None
    }

    /// Folds one member of a group of two into the other, if it has no other neighbour.
    fn fold_group(&mut self, group: usize, takes: Takes) -> Option<Fold> {
        if self.states[group].degree != 2 {
            return (self.states[group].degree < 2 && !takes.needs_one()).then_some(Fold::Spent);
        }
        let mut members: Vec<usize> = self.live_neighbors(group).collect();
        members.sort_by_key(|&v| self.states[v].degree);
        let (v, of) = (members[0], members[1]);
        (self.states[v].degree == 1 && self.may_merge(v, of)).then(|| {
            let leaf = Fold::Leaf { of, heavy: false };
            self.remove(v, if takes.needs_one() { Fold::Pair { of, takes } } else { leaf });
            Fold::Spent
        })
    }

    fn is_simplicial(&self, v: usize) -> bool {
        let neighbors = self.live_neighbors(v);
        let joined_to_earlier =
            |u| neighbors.clone().take_while(|&w| w < u).all(|w| self.graph.has_edge(u, w));
        neighbors.clone().all(joined_to_earlier)
    }

    fn are_twins(&self, v: usize, other: usize, adjacent: bool) -> bool {
        v != other
            && self.states[other].live
            && self.states[other].degree == self.states[v].degree
            && self.graph.has_edge(v, other) == adjacent
            && self.live_neighbors(v).all(|u| u == other || self.graph.has_edge(other, u))
    }

    fn remove(&mut self, v: usize, fold: Fold) {
        self.states[v].live = false;
        if let Fold::Leaf { of, .. } | Fold::Pair { of, .. } | Fold::Twin { of, .. } = fold {
            let State { mass, height, .. } = self.states[v];
            self.states[of].mass += mass;
            self.states[of].height = self.states[of].height.max(height.saturating_add(1));
        }
        let key = self.states[v].key;
        for u in self.graph.neighbors(v) {
            let state = &mut self.states[u];
            state.degree -= 1;
            state.signature = state.signature.wrapping_sub(key);
            if state.live && state.degree == 1 {
                self.queue.push_front(u);
            } else if state.live && !std::mem::replace(&mut state.queued, true) {
                self.queue.push_back(u);
            }
        }
        self.folds.push((v, fold));
    }
}
