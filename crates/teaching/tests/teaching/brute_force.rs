//! Teaching by its definition, on at most 6 vertices. A family of sets is a mask of 2^n bits.

use vsets_graph_core::{Control, Family, Graph, VertexSet, generators};
use vsets_teaching::{Error, Examples, Label, Verdict, learn, verify};

/// The families that the graphs on some vertices have.
pub struct Universe {
    families: Vec<u64>,
}

fn bit(set: &VertexSet) -> u64 {
    1 << set.iter().map(|v| 1 << v).sum::<u32>()
}

pub fn mask_of(graph: &Graph, family: Family) -> u64 {
    let sets = VertexSet::all_subsets(graph.vertex_count());
    sets.filter(|set| family.holds(graph, set)).map(|set| bit(&set)).sum()
}

impl Universe {
    pub fn new(n: usize, family: Family) -> Self {
        let mut families: Vec<_> =
            generators::all_graphs(n).map(|graph| mask_of(&graph, family)).collect();
        families.sort_unstable();
        families.dedup();
        Self { families }
    }

    /// Checks the verifier, its evidence and the learner, and tells whether the examples teach.
    pub fn check(&self, graph: &Graph, examples: &Examples) -> bool {
        let family = examples.family;
        let [positive, negative] = Label::BOTH.map(|label| {
            (0..examples.listed(label).len())
                .fold(0, |all, index| all | bit(&examples.set(label, index)))
        });
        let fits = |mask: u64| positive & !mask == 0 && negative & mask == 0;
        let target = mask_of(graph, family);
        let consistent: Vec<_> = self.families.iter().copied().filter(|&mask| fits(mask)).collect();
        let teaches = consistent == [target];

        let is_right = match verify(graph, examples, &Control::default()).unwrap() {
            Verdict::Teaches => teaches,
            Verdict::Mislabelled { label, index } => {
                family.holds(graph, &examples.set(label, index)) == (label == Label::Negative)
            }
            Verdict::Ambiguous(rival) => {
                let other = mask_of(&rival.graph, family);
                fits(target) && fits(other) && (other ^ target) & bit(&rival.witness) != 0
            }
        };
        assert!(is_right, "wrong verdict on {graph:?} with {examples:?}");
        match learn(examples, &Control::default()) {
            Ok(learned) => assert!(fits(mask_of(&learned, family)), "{examples:?}"),
            Err(Error::Inconsistent(_)) => assert!(consistent.is_empty(), "{examples:?}"),
            Err(error) => panic!("{error}"),
        }
        teaches
    }

    /// The fewest sets that tell `target` from every other family.
    pub fn teaching_dimension(&self, target: u64) -> usize {
        let differences: Vec<_> =
            self.families.iter().map(|mask| mask ^ target).filter(|&sets| sets != 0).collect();
        (0..).find(|&count| can_hit(&differences, count)).unwrap()
    }
}

fn can_hit(differences: &[u64], count: usize) -> bool {
    let Some(&narrowest) = differences.iter().min_by_key(|sets| sets.count_ones()) else {
        return true;
    };
    count > 0
        && (0..64).filter(|set| narrowest >> set & 1 == 1).any(|set| {
            let rest: Vec<_> =
                differences.iter().copied().filter(|sets| sets >> set & 1 == 0).collect();
            can_hit(&rest, count - 1)
        })
}
