#![no_main]

use vsets_graph_core::io::{Format, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.hint = Format::ALL.get(bytes.len() % (2 * Format::ALL.len())).copied();
    vsets_fuzz::read(bytes, &options);
});
