//! Splits the subsets of the vertices into regions that each hold few examples.

use vsets_graph_core::search::{Formula, Lit, SearchError};
use vsets_graph_core::{Control, Stopped};

use crate::set_list::members;

/// Below this, a new formula costs more than the shorter search saves.
const SETS_PER_REGION: usize = 500;

/// The subsets that agree on some vertices, and the examples among them.
pub struct Region<'a> {
    /// Vertices, and whether they are members.
    fixed: Vec<(usize, bool)>,
    sets: Vec<&'a [u32]>,
}

impl<'a> Region<'a> {
    pub fn whole(sets: Vec<&'a [u32]>) -> Self {
        Self { fixed: Vec::new(), sets }
    }

    pub fn sets(&self) -> impl Iterator<Item = &'a [u32]> {
        self.sets.iter().copied()
    }

    /// A partition, made by fixing the vertex that halves the examples best, again and again.
    pub fn split(self, n: usize, control: &Control) -> Result<Vec<Self>, Stopped> {
        let (mut parts, mut pending) = (Vec::new(), vec![self]);
        while let Some(region) = pending.pop() {
            control.check()?;
            let Some(v) = region.best_cut(n) else {
                parts.push(region);
                continue;
            };
            let (with, without) = region.sets().partition(|set| set.binary_search(&v).is_ok());
            for (is_member, sets) in [(true, with), (false, without)] {
                let fixed = region.fixed.iter().copied().chain([(v as usize, is_member)]).collect();
                pending.push(Self { fixed, sets });
            }
        }
        Ok(parts)
    }

    fn best_cut(&self, n: usize) -> Option<u32> {
        let total = self.sets.len();
        if total <= SETS_PER_REGION {
            return None;
        }
        let mut counts = vec![0; n];
        self.sets().flat_map(members).for_each(|v| counts[v] += 1);
        let smaller_side = counts.into_iter().map(|count: usize| count.min(total - count));
        let (side, v) = smaller_side.zip(0..).max()?;
        // A cut that peels off a few sets would make as many regions as there are vertices.
        (side >= SETS_PER_REGION / 16).then_some(v)
    }

    /// Requires the subset to lie in one of the `regions`.
    pub fn require_any(
        formula: &mut Formula,
        subset: &[Lit],
        regions: &[Self],
    ) -> Result<(), SearchError> {
        let is_within = formula.variables(regions.len());
        formula.require(is_within.iter().copied())?;
        for (region, &within) in regions.iter().zip(&is_within) {
            for &(v, is_member) in &region.fixed {
                formula.require([!within, if is_member { subset[v] } else { !subset[v] }])?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::VertexSet;

    use super::*;
    use crate::SetList;

    #[test]
    fn every_subset_lies_in_one_region_and_each_example_in_its_own() {
        let subsets: Vec<_> = VertexSet::all_subsets(12).collect();
        let sets: SetList =
            subsets.iter().filter(|set| set.len() % 3 != 0).map(VertexSet::iter).collect();
        let regions = Region::whole(sets.iter().collect()).split(12, &Control::default()).unwrap();
        assert!(regions.len() > 4);
        for subset in &subsets {
            let admits = |region: &&Region<'_>| {
                region.fixed.iter().all(|&(v, is_in)| subset.contains(v) == is_in)
            };
            let [region] = regions.iter().filter(admits).collect::<Vec<_>>()[..] else {
                panic!("{subset:?}")
            };
            assert_eq!(
                region.sets().any(|set| members(set).eq(subset.iter())),
                subset.len() % 3 != 0
            );
        }
    }
}
