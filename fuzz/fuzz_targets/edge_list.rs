#![no_main]

use vsets_graph_core::io::{Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    vsets_fuzz::read_as(&[Format::EdgeList, Format::SizedEdgeList], bytes);
    // The length picks the flags of a table.
    let (mut options, choice) = (ReadOptions::default(), bytes.len());
    options.header = [None, Some(false), Some(true)][choice % 3];
    options.exact_names = choice.is_multiple_of(5);
    options.columns = (choice % 7 < 2).then(|| ["3".into(), ["1", "to"][choice % 7].into()]);
    vsets_fuzz::read(bytes, &options);
});
