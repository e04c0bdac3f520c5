//! In which lanes a variable may not join the set: all that a sweep has to know of the rule.
//!
//! Each test takes time linear in the variables and their lists, however large a group is.

use super::lanes::Lanes;
use crate::family::Rule;
use crate::groups::Groups;

/// A sweep calls `begin`, and then `blocked` and `flip` for each variable in increasing order.
/// Their `list` has the variable's neighbours, or its groups.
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
/// and does so if all before it are in by then. So a group is read once from each end, and only
/// until every lane has a member that is out: about ten members of a hub's, at weights of 1.
pub struct NotAll<'a> {
    groups: &'a Groups,
    /// For each variable, its first entry in `lasts`.
    heads: Vec<u32>,
    lasts: Vec<Last>,
    /// For each group, how many members were read from the front, and the lanes that hold them all.
    fronts: Vec<(u32, Lanes)>,
}

/// The lanes in which a variable is the last member of `group` that is out.
struct Last {
    lanes: Lanes,
    group: u32,
    next: u32,
}

const END: u32 = u32::MAX;

impl<'a> NotAll<'a> {
    pub fn new(groups: &'a Groups) -> Self {
        let (heads, fronts) = (vec![END; groups.variables], Vec::with_capacity(groups.count()));
        Self { groups, heads, lasts: Vec::new(), fronts }
    }
}

impl Blocking for NotAll<'_> {
    #[inline(always)]
    fn begin(&mut self, states: &[Lanes]) {
        self.lasts.clear();
        self.fronts.clear();
        for group in 0..self.groups.count() {
            self.fronts.push((0, Lanes::ALL));
            let mut all_in = Lanes::ALL;
            for &v in self.groups.members(group).iter().rev() {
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
    fn blocked(&mut self, v: usize, _: &[u32], states: &[Lanes]) -> Lanes {
        let (mut entry, mut blocked) = (std::mem::replace(&mut self.heads[v], END), Lanes::NONE);
        while let Some(&Last { lanes, group, next }) = self.lasts.get(entry as usize) {
            let members = self.groups.members(group as usize);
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
            list.extend(groups.of(v).map(|group| group as u32));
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
