//! In which lanes a variable may not join the set: all that a sweep has to know of the rule.
//!
//! Each test takes time linear in the variables and their lists, however large a group is.

use super::lanes::Lanes;
use crate::family::Rule;
use crate::groups::Groups;

/// Up to this size, it is quicker to read a group of [`NotAll`] again for each member.
const SMALL_GROUP: usize = 9;

/// The groups that a variable looks at whenever it is redrawn.
pub fn listed(groups: &Groups, v: usize) -> impl Iterator<Item = u32> {
    let is_read =
        |&it: &usize| groups.rule == Rule::AtMostOne || groups.members(it).len() <= SMALL_GROUP;
    groups.of(v).filter(is_read).map(|group| group as u32)
}

/// A sweep calls `begin`, and then `blocked` and `flip` for each variable in increasing order.
/// Their `list` has the variable's neighbours, or its [`listed`] groups.
pub trait Blocking {
    #[inline(always)]
    fn begin(&mut self, _states: &[Lanes]) {}

    fn blocked(&mut self, v: usize, list: &[u32], states: &[Lanes]) -> Lanes;

    /// Notes that the variable has changed its state in these lanes.
    #[inline(always)]
    fn flip(&mut self, _list: &[u32], _lanes: Lanes) {}
}

pub struct Conflicts;

impl Blocking for Conflicts {
    /// In a guided cell the first few of many neighbours often block every lane.
    #[inline(always)]
    fn blocked(&mut self, _: usize, neighbors: &[u32], states: &[Lanes]) -> Lanes {
        let Some((first, rest)) = neighbors.split_first_chunk::<32>() else {
            return any_of(states, neighbors);
        };
        let early = any_of(states, first);
        if early == Lanes::ALL { early } else { early | any_of(states, rest) }
    }
}

/// For each group, the lanes in which one of its members is in the set.
pub struct AtMostOne(Vec<Lanes>);

impl AtMostOne {
    pub fn new(groups: &Groups, states: &[Lanes]) -> Self {
        Self(groups.all().map(|members| any_of(states, members)).collect())
    }
}

impl Blocking for AtMostOne {
    #[inline(always)]
    fn blocked(&mut self, v: usize, groups: &[u32], states: &[Lanes]) -> Lanes {
        any_of(&self.0, groups) & !states[v]
    }

    #[inline(always)]
    fn flip(&mut self, groups: &[u32], lanes: Lanes) {
        for &group in groups {
            self.0[group as usize] = self.0[group as usize] ^ lanes;
        }
    }
}

/// In one sweep a group can block only the last of its members that were out when the sweep began,
/// and does so if all before it are in by then. So a large group is read once from each end, and
/// only until every lane has a member that is out: about ten members, at weights of 1.
pub struct NotAll<'a> {
    groups: &'a Groups,
    large: Vec<&'a [u32]>,
    /// For each variable, its first entry in `lasts`.
    heads: Vec<u32>,
    lasts: Vec<Last>,
    /// For each large group, how many members were read from the front, and the lanes that hold them all.
    fronts: Vec<(u32, Lanes)>,
}

/// The lanes in which a variable is the last member of a large `group` that is out.
struct Last {
    lanes: Lanes,
    group: u32,
    next: u32,
}

const END: u32 = u32::MAX;

impl<'a> NotAll<'a> {
    pub fn new(groups: &'a Groups) -> Self {
        let large = groups.all().filter(|members| members.len() > SMALL_GROUP).collect();
        Self {
            groups,
            large,
            heads: vec![END; groups.variables],
            lasts: Vec::new(),
            fronts: Vec::new(),
        }
    }
}

impl Blocking for NotAll<'_> {
    #[inline(always)]
    fn begin(&mut self, states: &[Lanes]) {
        self.lasts.clear();
        self.fronts.clear();
        for (group, members) in self.large.iter().enumerate() {
            self.fronts.push((0, Lanes::ALL));
            let mut all_in = Lanes::ALL;
            for &v in members.iter().rev() {
                let lanes = all_in & !states[v as usize];
                if lanes != Lanes::NONE {
                    let next =
                        std::mem::replace(&mut self.heads[v as usize], self.lasts.len() as u32);
                    self.lasts.push(Last { lanes, group: group as u32, next });
                    all_in = all_in ^ lanes;
                    if all_in == Lanes::NONE {
                        break;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn blocked(&mut self, v: usize, small: &[u32], states: &[Lanes]) -> Lanes {
        let mut tight = Lanes::NONE;
        for &group in small {
            let (mut all_in, mut all_but_one) = (Lanes::ALL, Lanes::ALL);
            for &u in self.groups.members(group as usize) {
                let state = states[u as usize];
                (all_in, all_but_one) = (all_in & state, all_in | (all_but_one & state));
            }
            tight = tight | all_but_one;
        }
        let (mut entry, mut blocked) =
            (std::mem::replace(&mut self.heads[v], END), tight & !states[v]);
        while let Some(&Last { lanes, group, next }) = self.lasts.get(entry as usize) {
            let members = self.large[group as usize];
            let (mut read, mut all_in) = self.fronts[group as usize];
            while members[read as usize] as usize != v && all_in != Lanes::NONE {
                all_in = all_in & states[members[read as usize] as usize];
                read += 1;
            }
            self.fronts[group as usize] = (read, all_in);
            (entry, blocked) = (next, blocked | (all_in & lanes));
        }
        blocked
    }
}

/// For each variable, the lanes in which its groups let it be in the set.
pub fn frees(groups: &Groups, states: &[Lanes]) -> Vec<Lanes> {
    fn under(mut rule: impl Blocking, groups: &Groups, states: &[Lanes]) -> Vec<Lanes> {
        rule.begin(states);
        let mut list = Vec::new();
        let free = |v| {
            list.clear();
            list.extend(listed(groups, v));
            !rule.blocked(v, &list, states)
        };
        (0..groups.variables).map(free).collect()
    }
    match groups.rule {
        Rule::AtMostOne => under(AtMostOne::new(groups, states), groups, states),
        _ => under(NotAll::new(groups), groups, states),
    }
}

/// The lanes in which one of `vertices` is in the set.
#[inline(always)]
pub fn any_of(states: &[Lanes], vertices: &[u32]) -> Lanes {
    let (mut even, mut odd) = (Lanes::NONE, Lanes::NONE);
    let (pairs, last) = vertices.as_chunks::<2>();
    for &[u, v] in pairs {
        even = even | states[u as usize];
        odd = odd | states[v as usize];
    }
    last.iter().fold(even | odd, |any, &v| any | states[v as usize])
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;
    use vsets_graph_core::Graph;
    use vsets_graph_core::random::stream;

    use super::*;
    use crate::anneal::lanes::{LANES, members};

    /// Sweeps from maximal sets, and compares each test with a count of the members in each lane.
    fn agrees_with_counting(mut rule: impl Blocking, groups: &Groups, mut states: Vec<Lanes>) {
        let mut random = stream(2, &[]);
        for _ in 0..3 {
            rule.begin(&states);
            for v in 0..groups.variables {
                let is_blocked = |&lane: &usize| {
                    let held = members(&states, lane);
                    let is_other = |&&u: &&u32| u as usize != v && held.contains(&(u as usize));
                    let others = |group| groups.members(group).iter().filter(is_other).count();
                    groups.of(v).any(|group| others(group) == groups.capacity(group))
                };
                let list: Vec<_> = listed(groups, v).collect();
                let blocked = rule.blocked(v, &list, &states);
                assert_eq!(blocked, (0..LANES).filter(is_blocked).collect());
                let drawn: Lanes = (0..LANES).filter(|_| random.random_bool(0.9)).collect();
                rule.flip(&list, states[v] ^ (drawn & !blocked));
                states[v] = drawn & !blocked;
            }
        }
    }

    #[test]
    fn groups_of_any_size_block_just_where_they_are_full() {
        let (mut random, mut order) = (stream(1, &[]), Vec::from_iter(0..30));
        let mut edges = Vec::new();
        for (group, size) in [2, 3, 9, 10, 12, 20].into_iter().enumerate() {
            order.shuffle(&mut random);
            edges.extend(order[..size].iter().map(|&v| (v, 30 + group)));
        }
        for rule in [Rule::AtMostOne, Rule::NotAll] {
            let groups = Groups::among(&Graph::from_edges(36, edges.clone()), rule, &order);
            let mut states = vec![Lanes::NONE; 30];
            for lane in 0..LANES {
                order.shuffle(&mut random);
                for v in groups.fill(order.iter().copied()) {
                    states[v] = states[v] | Lanes::from_iter([lane]);
                }
            }
            match rule {
                Rule::NotAll => agrees_with_counting(NotAll::new(&groups), &groups, states),
                _ => agrees_with_counting(AtMostOne::new(&groups, &states), &groups, states),
            }
        }
    }
}
