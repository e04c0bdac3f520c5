//! The readers of `vsets-graph-core`.

use criterion::{Criterion, Throughput};
use vsets_graph_core::io::{self, Format, ReadOptions, Writer};
use vsets_graph_core::{Labels, generators};

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    for n in [10, 500, 5000] {
        let mut group = criterion.benchmark_group(format!("read{n}"));
        let graph = generators::regular(n, 8, 1);
        let labels = Labels::consecutive(1, graph.vertex_count());
        for format in Format::WRITABLE {
            let mut text = Vec::new();
            let writer = Writer::new(format, &graph, &labels).expect("no vertex is isolated");
            writer.write(&mut text).expect("memory can be written");
            group.throughput(Throughput::Bytes(text.len() as u64));
            group.bench_function(format.name(), |bencher| {
                bencher.iter(|| {
                    io::read(&text[..], &ReadOptions::default()).expect("it was just written")
                });
            });
        }
        group.finish();
    }
    criterion.final_summary();
}
