//! The wrappers.

use vsets_graph_core::{Concept, Control, Family, Stopped, VertexSet, generators};
use vsets_learning::oracle::{
    Cached, Counted, Counts, Limited, MembershipOracle, Oracle, Predicate, Recorded, Round,
};
use vsets_learning::{Error, Strategy, Teacher, learners};

fn singletons<const N: usize>(vertices: [usize; N]) -> [VertexSet; N] {
    vertices.map(|v| VertexSet::from_vertices(4, [v]))
}

#[test]
fn a_cache_passes_on_each_set_once_and_keeps_the_order_of_a_batch() {
    let mut oracle = Cached::new(Counted::new(Predicate::new(4, |set| Ok(set.contains(2)))));
    assert_eq!(oracle.are_members(&singletons([2, 0, 2])).unwrap(), [true, false, true]);
    assert_eq!(oracle.are_members(&singletons([1, 2])).unwrap(), [false, true]);
    assert_eq!(oracle.are_members(&singletons([0])).unwrap(), [false]);
    assert_eq!(oracle.inner().counts(), Counts { equivalence: 0, membership: 3, batches: 2 });
}

#[test]
fn limits_refuse_a_batch_before_it_is_asked() {
    let control = Control::default();
    let mut oracle = Limited::new(Counted::new(Predicate::new(4, |_| Ok(true))), 3, &control);
    oracle.are_members(&singletons([0, 1])).unwrap();
    assert!(matches!(oracle.are_members(&singletons([2, 3])), Err(Error::QueryLimit(3))));
    control.cancel();
    assert!(matches!(
        oracle.are_members(&singletons([2])),
        Err(Error::Stopped(Stopped::Cancelled))
    ));
    assert_eq!(oracle.into_inner().counts().membership, 2);
}

#[test]
fn a_recorder_sees_every_round_and_can_end_the_learning() {
    let (graph, family) = (generators::path(6), Family::all(Concept::DominatingSet));
    let teacher = || Teacher::new(&graph, family, Strategy::Random, 1).unwrap();
    let (mut rounds, mut finished) = (0, false);
    let mut oracle = Counted::new(Recorded::new(teacher(), |round| {
        (rounds, finished) = (rounds + 1, matches!(round, Round::Circuit(_, None)));
        Ok(())
    }));
    learners::splitting(&mut oracle).unwrap();
    let counts = oracle.counts();
    assert_eq!((rounds, finished), (counts.equivalence + counts.membership, true));

    let failed = learners::splitting(Recorded::new(teacher(), |_| Err(Error::oracle("disk full"))));
    assert_eq!(failed.unwrap_err().to_string(), "disk full");
}

#[test]
fn a_missing_answer_is_an_error() {
    struct Mute;
    impl Oracle for Mute {
        fn vertex_count(&self) -> usize {
            4
        }
    }
    impl MembershipOracle for Mute {
        fn are_members(&mut self, _: &[VertexSet]) -> Result<Vec<bool>, Error> {
            Ok(Vec::new())
        }
    }
    assert!(matches!(Mute.is_member(&VertexSet::full(4)), Err(Error::Oracle(_))));
}
