#![no_main]

use vsets_graph_core::io;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(rows) = io::read_weights(bytes, |name| name.len() == 1 || name.len() == 3) {
        assert!(rows.iter().all(|row| !row.label.is_empty() && !row.weight.is_empty()));
    }
    for items in [true, false].into_iter().flat_map(|table| io::read_items(bytes, table)) {
        assert!(items.names.iter().all(|name| !name.is_empty()));
    }
});
