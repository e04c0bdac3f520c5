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

/// Runs every `bash` block, which may use pipes and write files, in a folder of its own.
#[test]
#[cfg(unix)]
fn the_scripts_in_the_docs_succeed() {
    use std::path::Path;

    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let programs = Path::new(env!("CARGO_BIN_EXE_vsets")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|it| it == "md"));
    let manual: String = pages.map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let scripts: Vec<_> = manual.split("```").filter_map(|it| it.strip_prefix("bash\n")).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let folder = tempfile::tempdir().unwrap();
        for name in ["fixtures", "crates"] {
            std::os::unix::fs::symlink(root.join(name), folder.path().join(name)).unwrap();
        }
        std::fs::copy(root.join("fixtures/grid8.gr"), folder.path().join("graph.gr")).unwrap();
        let network = "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]";
        std::fs::write(folder.path().join("network.gml"), network).unwrap();
        let mut bash = assert_cmd::Command::new("bash");
        bash.args(["-euo", "pipefail", "-c", script]).current_dir(&folder).env("PATH", &path);
        bash.assert().success();
    }
}
