//! Output, signals, limits and child processes, as a shell sets them up.
#![cfg(target_os = "linux")]

use predicates::str::contains;

/// Runs `script` in a folder that has the path `g.gr`, with the binary as `$VSETS`.
fn bash(script: &str) -> assert_cmd::assert::Assert {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("g.gr"), "p tw 3 2\n1 2\n2 3\n").unwrap();
    let mut bash = assert_cmd::Command::new("bash");
    bash.args(["-euc", script]).current_dir(&folder).env("VSETS", env!("CARGO_BIN_EXE_vsets"));
    bash.timeout(std::time::Duration::from_secs(60)).assert()
}

#[test]
fn a_file_that_the_shell_opened_is_not_replaced() {
    bash(
        r#"echo a > log
        "$VSETS" convert g.gr /dev/stdout --to graph6 -q >> log
        "$VSETS" convert g.gr /dev/fd/3 --to graph6 -q 3>> log
        { echo b; "$VSETS" convert g.gr /dev/stdout --to graph6 -q; echo c; } > other
        cat log other"#,
    )
    .success()
    .stdout("a\nBg\nBg\nb\nBg\nc\n");
}

#[test]
fn a_dangling_link_is_followed() {
    let script = r#"mkdir d; ln -s ../real d/link.g6; "$VSETS" convert g.gr d/link.g6; test -L d/link.g6; cat real"#;
    bash(script).success().stdout("Bg\n");
    bash(r#"ln -s a.g6 a.g6; "$VSETS" convert g.gr a.g6"#).code(2).stderr(contains("circle"));
}

#[test]
fn weights_are_not_lost_by_converting_in_place() {
    let script =
        r#"printf 'p edge 1 0\nn 1 5\n' > a.col; ! "$VSETS" convert a.col a.col; cat a.col"#;
    bash(script).stdout(contains("n 1 5"));
}

#[test]
fn a_hangup_stops_a_count_unless_it_is_ignored() {
    // Opening the pipe waits for vsets to open it, which it does after it has set up its signals.
    let script = |start: &str| {
        format!(
            r#"mkfifo pipe; {start} "$VSETS" count pipe & exec 3> pipe
            kill -HUP $!; sleep 1; cat g.gr >&3 || true; exec 3>&-; wait $!"#
        )
    };
    bash(&script("nohup")).success().stdout(contains("5 vertex covers"));
    bash(&script("env --default-signal=HUP")).code(130);
}

#[test]
fn many_threads_start_in_a_small_address_space() {
    bash(r#"ulimit -v 4000000; "$VSETS" info g.gr --threads 64; "$VSETS" count g.gr --threads 64"#)
        .success()
        .stdout(contains("5 vertex covers"));
}

#[test]
fn what_a_teacher_left_in_the_background_ends_with_it() {
    // The pipe to `cat` stays open, and the script runs on, for as long as `sleep` lives.
    let teacher = "(sleep 100 > /dev/null &); echo started >&2";
    bash(&format!(r#""$VSETS" learn --vertices 3 -- sh -c '{teacher}' 2>&1 | cat"#))
        .success()
        .stdout(contains("started"));
}
