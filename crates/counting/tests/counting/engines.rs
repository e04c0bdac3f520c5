//! Every question by every route.

use vsets_counting::{Answer, Engine, Engines, count, count_by_size, marginals};

use super::*;

fn exact<X, E>(answer: Answer<X, E>) -> (X, Engines) {
    let Answer::Exact(value, engines) = answer else { panic!("the answer is an estimate") };
    (value, engines)
}

#[test]
fn forced_engines_run_and_agree() {
    let (control, mut runs) = (Control::default(), [0; 3]);
    for (seed, of) in (0..60).flat_map(|seed| Sets::ALL.map(|of| (seed, of))) {
        let (graph, weights) = small_case(seed, of, 22, 1);
        let question = Question::new(&graph, of).weighted(&weights);
        let answers = |engine| {
            let options = Options { engine, ..by(Method::Exact) };
            let (total, used) = exact(count(&question, &options, &control).unwrap());
            let sizes = exact(count_by_size(&question, &options, &control).unwrap()).0;
            let chances = marginals(&question, &options, &control).map(|it| exact(it).0);
            ((total, sizes), chances.unwrap_or_default(), used)
        };
        let (counts, chances, _) = answers(Engine::Best);
        for (engine, runs) in
            [Engine::Branching, Engine::Sweep, Engine::Slices].into_iter().zip(&mut runs)
        {
            let (forced, forced_chances, used) = answers(engine);
            assert_eq!(forced, counts, "{engine:?} on {question:?}");
            assert_eq!(forced_chances.len(), chances.len());
            assert!(forced_chances.iter().zip(&chances).all(|(a, b)| (a - b).abs() < 1e-12));
            *runs += usize::from(match engine {
                Engine::Branching => used.branching && !used.sweep,
                Engine::Sweep => used.sweep && !used.branching,
                _ => used.sliced,
            });
        }
    }
    assert!(runs.iter().all(|&runs| runs > 250), "{runs:?}");
}
