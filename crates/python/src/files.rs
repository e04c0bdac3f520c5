//! Graphs from files.

use std::path::PathBuf;

use pyo3::prelude::*;
use vsets_graph_core::io::{self, Contents, Format, Loaded, ReadError, ReadOptions};

use crate::errors::{self, choose};
use crate::runner::Runner;
use crate::structure::Structure;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Reading {
    format: Option<String>,
    header: Option<bool>,
    columns: Option<[String; 2]>,
    exact_names: bool,
    sheet: Option<String>,
}

/// The only graph of a file or, if there may be `many`, all of them; each with its labels.
#[pyfunction]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    reading: Reading,
    many: bool,
) -> PyResult<Vec<(Structure, Vec<String>)>> {
    let mut options = ReadOptions::default();
    let format = reading.format.map(|name| choose("format", &name, &Format::ALL, Format::name));
    options.format = format.transpose()?;
    options.header = reading.header;
    options.columns = reading.columns;
    options.exact_names = reading.exact_names;
    options.sheet = reading.sheet;
    let name = path.display().to_string();
    let files = Runner::new(None, None).run(py, move |caller| -> Result<Vec<_>, ReadError> {
        match io::open_file(path, &options)? {
            Contents::Many(stream) if many => {
                let mut files = Vec::new();
                for batch in stream.take_while(|_| caller.control.check().is_ok()) {
                    files.extend(batch?.into_graphs().collect::<Result<Vec<_>, _>>()?);
                }
                Ok(files)
            }
            contents => Ok(vec![contents.into_only()?]),
        }
    })?;
    let labelled = |file: Loaded| {
        file.notes.iter().try_for_each(|note| errors::warn(py, &format!("{name}: {note}")))?;
        py.check_signals()?;
        let labels = file.labels.iter().map(String::from).collect();
        Ok((file.into(), labels))
    };
    files.map_err(|error| errors::input(error.in_file(&name)))?.into_iter().map(labelled).collect()
}
