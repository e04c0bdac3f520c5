//! The hard-square model: exact counts of growing tori, and the entropy that they approach.

use vsets_counting::{Control, Error, Method, Options, Question, Sets, count, generators, ln_of};

fn main() -> Result<(), Error> {
    let options = Options { method: Method::Exact, ..Options::default() };
    for side in [4, 6, 8, 10] {
        let torus = generators::torus(side, side);
        let answer =
            count(&Question::new(&torus, Sets::IndependentSets), &options, &Control::default())?;
        let sets = answer.exact().expect("the method is exact");
        let per_site = (ln_of(&sets) / torus.vertex_count() as f64).exp();
        println!("{:>3} sites: {per_site:.6} for each, {sets} in all", torus.vertex_count());
    }
    Ok(())
}
