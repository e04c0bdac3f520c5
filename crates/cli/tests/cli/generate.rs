use predicates::str::contains;

use crate::vsets;

fn generate(arguments: &str) -> assert_cmd::Command {
    let mut command = vsets(&["generate"]);
    command.args(arguments.split(' '));
    command
}

fn text(arguments: &str) -> String {
    String::from_utf8(generate(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn each_family_has_its_known_size() {
    let sizes = [
        ("edgeless 3", "3 0"),
        ("path 0", "0 0"),
        ("cycle 5", "5 5"),
        ("star 7", "7 6"),
        ("complete 5", "5 10"),
        ("complete-bipartite 2 3", "5 6"),
        ("hypercube 4", "16 32"),
        ("grid 3 4", "12 17"),
        ("torus 4", "16 32"),
        ("king 8", "64 210"),
        ("queen 5", "25 160"),
        ("knight 8", "64 168"),
        ("gnp 6 1", "6 15"),
        ("gnm 10 40", "10 40"),
        ("regular 10 3", "10 15"),
        ("tree 9 --shuffle", "9 8"),
        ("planted-cover 6 2 1", "6 9"),
        ("model 1", "100 2432"),
    ];
    for (arguments, size) in sizes {
        assert!(text(arguments).starts_with(&format!("p tw {size}\n")), "{arguments}");
    }
    assert_eq!(text("all 4").lines().count(), 64);
}

#[test]
fn the_seed_decides_a_random_graph() {
    assert_eq!(text("gnp 30 0.3 --seed 5"), text("gnp 30 0.3 --seed 5"));
    assert_ne!(text("gnp 30 0.3 --seed 5"), text("gnp 30 0.3 --seed 6"));
}

#[test]
fn the_extension_or_the_flag_picks_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("path.col");
    generate("path 3 --output").arg(&path).assert().success().stdout("");
    assert_eq!(std::fs::read_to_string(path).unwrap(), "p edge 3 2\ne 1 2\ne 2 3\n");
    assert_eq!(text("complete 4 --format graph6"), "C~\n");
}

#[test]
fn bad_and_absurd_arguments_are_refused() {
    let refusals = [
        ("pentagon 5", "unrecognized"),
        ("grid", "<ROWS>"),
        ("grid 0 4000000000", "not in 1.."),
        ("cycle 2", "not in 3.."),
        ("gnp 5 1.5", "from 0 to 1"),
        ("gnp 5 NaN", "from 0 to 1"),
        ("gnm 4 7", "at most 6 edges"),
        ("regular 5 3", "no 3-regular graph"),
        ("regular 0 0", "no 0-regular graph"),
        ("planted-cover 3 4 0.5", "cannot hold"),
        ("planted-cover 1000000 1000000 0", "at most"),
        ("model 5", "not in 1..=4"),
        ("all 12", "not in"),
        ("all 3 --format pace", "holds one graph"),
        ("hypercube 18446744073709551615", "limit"),
        ("complete 1000000", "limit"),
        ("complete-bipartite 18446744073709551615 1", "limit"),
        ("queen 1 1000000", "limit"),
        ("king 4294967295", "limit"),
        ("gnp 18446744073709551615 0", "limit"),
    ];
    for (arguments, cause) in refusals {
        generate(arguments).assert().code(2).stdout("").stderr(contains(cause));
    }
}
