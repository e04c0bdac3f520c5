/// Runs every `console` block of the manual, from the root of the repository.
#[test]
fn the_transcripts_in_the_docs_hold() {
    // Tests that start the binary name their own folder, so none depends on this one.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    trycmd::TestCases::new()
        .register_bin("vsets", std::path::Path::new(env!("CARGO_BIN_EXE_vsets")))
        .case("README.md")
        .case("docs/*.md");
}
