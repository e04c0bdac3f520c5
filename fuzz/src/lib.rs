//! What every fuzz target checks: no panic, and whatever is read can be written and read again.

use vsets_graph_core::io::{self, Contents, Format, Loaded, ReadOptions, Writer};

/// Writing larger graphs would slow every run.
const MOST_VERTICES_TO_WRITE: usize = 200;

/// Reads `bytes` in each of the `formats`.
pub fn read_as(formats: &[Format], bytes: &[u8]) {
    for &format in formats {
        let mut options = ReadOptions::default();
        options.format = Some(format);
        read(bytes, &options);
    }
}

/// Reads every graph in `bytes`, up to the first error.
pub fn read(bytes: &[u8], options: &ReadOptions) {
    let format = Format::WRITABLE[bytes.len() % Format::WRITABLE.len()];
    match io::open(bytes, options) {
        Ok(Contents::One(loaded)) => check(&loaded, format),
        Ok(Contents::Many(stream)) => {
            let graphs = stream.map_while(Result::ok).flat_map(io::Batch::into_graphs);
            graphs.map_while(Result::ok).take(4).for_each(|loaded| check(&loaded, format));
        }
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

fn check(Loaded { graph, labels, .. }: &Loaded, format: Format) {
    assert_eq!(labels.len(), graph.vertex_count());
    if graph.vertex_count() > MOST_VERTICES_TO_WRITE {
        return;
    }
    assert_eq!(labels.index().len(), labels.len(), "labels repeat");
    let Ok(writer) = Writer::new(format, graph, labels) else { return };
    let mut text = Vec::new();
    writer.write(&mut text).unwrap();
    let mut options = ReadOptions::default();
    options.format = Some(format);
    options.exact_names = true;
    options.header = (format == Format::Csv).then_some(true);
    let again = io::read(&text[..], &options).unwrap().graph;
    assert_eq!(again.vertex_count(), graph.vertex_count());
    assert_eq!(again.edge_count(), graph.edge_count());
}
