//! `vsets._native`, the compiled half of the Python package. It converts arguments and results,
//! and runs the libraries while Python goes on. The public interface is in `../vsets`.

mod counting;
mod discovery;
mod errors;
mod files;
mod intake;
mod learning;
mod numbers;
mod options;
mod pools;
mod runner;
mod streams;
mod structure;
mod teaching;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::Write;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        counting::{count, count_many, is_of_edges, marginals, size_plot},
        discovery::discover,
        files::read,
        intake::{from_adjacency, from_dense, from_edges, from_sparse},
        learning::{Guess, learn},
        streams::{SetStream, list_sets, sample},
        structure::Structure,
        teaching::{load_examples, rebuild, save_examples, teach, verify},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        vsets::return_promptly();
        Ok(())
    }

    /// Runs the command, and returns its exit code.
    #[pyfunction]
    fn command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        let code = crate::errors::guarded(|| Ok(py.detach(|| vsets::run(arguments))));
        // A Rust program does this as it ends. Output that matters has been flushed and checked.
        let _ = std::io::stdout().flush();
        code
    }
}
