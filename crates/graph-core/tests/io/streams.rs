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

#[test]
fn planar_code_streams_in_either_width_and_order() {
    let edge = b"\x02\x02\0\x01\0".repeat(3000);
    let (big, little) = (b"\0\0\x02\0\x02\0\0\0\x01\0\0", b"\0\x02\0\x02\0\0\0\x01\0\0\0");
    let bytes = [b">>planar_code<<", &edge[..], big, b">>planar_code le<<", little].concat();
    let graphs = stream(&bytes[..]).flat_map(|batch| batch.unwrap().into_graphs());
    let found =
        graphs.map(Result::unwrap).map(|loaded| (loaded.line.unwrap(), crate::sketch(&loaded)));
    assert!(found.eq((1..=3002).map(|place| (place, "1-2".to_owned()))));
}
