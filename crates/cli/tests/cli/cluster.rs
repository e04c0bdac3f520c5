//! The Slurm scripts, with stand-ins for `sbatch` and for the program.
#![cfg(target_os = "linux")]

use predicates::str::contains;

/// `sbatch` has Slurm's cap on the text of an array. `vsets` prints `$SHARD`, and logs how it ran.
const STAND_INS: &str = r#"
mkdir bin; PATH=$PWD/bin:$PATH; unset VSETS "${!SLURM_@}"; touch g.gr
cat > bin/sbatch <<'END'
#!/usr/bin/env bash
for word; do [[ $word != --broken && ${#word} -le 4096 ]] || exit 1; done
echo "$*" >> submitted; wc -l < submitted
END
cat > bin/vsets <<'END'
#!/usr/bin/env bash
echo "$RAYON_NUM_THREADS threads: $*" >> ran; echo "${SHARD-}"
END
chmod +x bin/*
shard() { SLURM_ARRAY_TASK_ID=$1 SLURM_JOB_ID=1 bash "$CLUSTER/shard.sbatch" "$PWD/out"; }
"#;

fn bash(script: &str) -> assert_cmd::assert::Assert {
    let folder = tempfile::tempdir().unwrap();
    let mut bash = assert_cmd::Command::new("bash");
    bash.args(["-euc", &[STAND_INS, script].concat()]).current_dir(&folder);
    bash.env("CLUSTER", concat!(env!("CARGO_MANIFEST_DIR"), "/../../cluster")).assert().success()
}

#[test]
fn thousands_of_shards_are_submitted_even_when_scattered() {
    bash(
        r#""$CLUSTER/submit" out 3000 g.gr
        touch out/shards/{2..3000..2}.json; "$CLUSTER/submit" --resume out > /dev/null
        echo "again $(tail -n +3 submitted | grep -oP -- '--array=\K\S*' | tr , '\n' | sort -u | wc -l)"
        tail -n 1 submitted"#,
    )
    .stdout(contains("shards 1-3000:"))
    .stdout(contains("again 1500"))
    .stdout(contains("--dependency=afterany:3:4 "));
}

#[test]
fn a_failed_submission_does_not_block_the_next() {
    bash(
        r#"! "$CLUSTER/submit" --broken out 4 g.gr; "$CLUSTER/submit" out 4 g.gr
        ! "$CLUSTER/submit" --broken --resume out; test -f out/job"#,
    );
}

#[test]
fn a_shard_uses_the_whole_of_an_exclusive_node() {
    bash(r#""$CLUSTER/submit" --exclusive out 1 g.gr; SLURM_CPUS_ON_NODE=48 shard 1; cat ran"#)
        .stdout(contains("48 threads"));
}

#[test]
fn a_shard_that_was_cut_short_is_kept_and_run_again() {
    bash(
        r#""$CLUSTER/submit" out 3 g.gr
        cut() { echo "{\"tally\":{\"count\":$1},\"complete\":false}"; }
        SHARD=$(cut 70) shard 1; SHARD=$(cut 9) shard 1; SHARD='{"complete":true}' shard 2
        cut 5 > out/shards/3.json
        "$CLUSTER/submit" --resume out; cat out/shards/*.partial ran"#,
    )
    .stdout(contains("shards 1,3:"))
    .stdout(contains("\"count\":70"))
    .stdout(contains("\"count\":5"))
    .stdout(contains("--time-limit 365d"));
}
