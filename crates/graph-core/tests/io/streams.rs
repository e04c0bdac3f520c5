//! Files of many graphs.

use std::io::Read;

use vsets_graph_core::io::{self, Batch, Contents, GraphStream, ReadOptions};

fn stream<'a>(input: impl Read + Send + 'a) -> GraphStream<'a> {
    let Ok(Contents::Many(stream)) = io::open(input, &ReadOptions::default()) else {
        panic!("no stream")
    };
    stream
}

#[test]
fn an_empty_input_has_no_graphs_once_its_format_is_named() {
    let mut options = ReadOptions::default();
    assert!(io::open(&b""[..], &options).is_err());
    options.format = Some(io::Format::Graph6);
    let Ok(Contents::Many(stream)) = io::open(&b""[..], &options) else { panic!("no stream") };
    assert_eq!(stream.count(), 0);
    assert!(io::read(&b""[..], &options).is_err());
}

#[test]
fn lines_keep_their_numbers_across_batches() {
    let text = "DQc\r\n\n".repeat(50_000) + "D!c\n";
    let graphs: Vec<_> =
        stream(text.as_bytes()).flat_map(|batch| batch.unwrap().into_graphs()).collect();
    let (last, good) = graphs.split_last().unwrap();
    assert!(
        good.iter().map(|graph| graph.as_ref().unwrap().line.unwrap()).eq((1..100_000).step_by(2))
    );
    assert_eq!(last.as_ref().unwrap_err().line(), Some(100_001));
}

#[test]
fn a_line_is_given_without_waiting_for_the_next() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> std::io::Result<usize> {
            panic!("a pipe would block here")
        }
    }
    let first = stream(b"@\n".chain(Stalled)).next().unwrap();
    assert_eq!(first.as_ref().map(Batch::count), Ok(1));
}
