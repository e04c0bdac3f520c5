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
