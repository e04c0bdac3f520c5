//! Finds a few configurations that try every compatible pair of 100 features, and checks them.

use vsets_graph_core::{Concept, Control, Family, generators};
use vsets_teaching::{Error, Options, Verdict, teach, verify};

fn main() -> Result<(), Error> {
    let conflicts = generators::gnm(100, 100, 1);
    let control = Control::default();
    let family = Family::all(Concept::IndependentSet);
    let examples = teach(&conflicts, family, &Options::default(), &control)?.examples;
    for features in examples.positive.iter() {
        println!("{features:?}");
    }
    assert_eq!(verify(&conflicts, &examples, &control)?, Verdict::Teaches);
    println!("{} configurations hold all 4850 compatible pairs", examples.positive.len());
    Ok(())
}
