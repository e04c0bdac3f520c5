#![no_main]

use vsets_graph_core::io::Format;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    vsets_fuzz::read_as(&[Format::Dimacs], bytes);
});
