use predicates::str::contains;

use crate::vsets;

#[test]
fn help_lists_the_exit_codes() {
    vsets(&["--help"]).assert().success().stdout(contains("no trustworthy answer"));
}

#[test]
fn an_unknown_flag_is_bad_usage() {
    vsets(&["--no-such-flag"]).assert().code(2).stderr(contains("--no-such-flag"));
}

#[test]
fn completions_and_man_pages_know_the_flags() {
    vsets(&["completions", "bash"]).assert().success().stdout(contains("--relative-error"));
    vsets(&["man"]).assert().success().stdout(contains(".TH vsets 1"));
    let folder = tempfile::tempdir().unwrap();
    vsets(&["man"]).arg(folder.path()).assert().success();
    assert!(
        std::fs::read_to_string(folder.path().join("vsets-count.1")).unwrap().contains("fugacity")
    );
}
