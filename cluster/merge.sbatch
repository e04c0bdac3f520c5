#!/usr/bin/env bash
#SBATCH --job-name=vsets-merge
#SBATCH --ntasks=1
# The step that `submit` runs after the array, however that ended: merges the shards in the folder $1.
set -euo pipefail

cd "$1"
mapfile -d '' job <job
vsets=${job[1]} shards=${job[2]}
files=() unfinished=()
for ((shard = 1; shard <= shards; shard++)); do
    if [[ -f shards/$shard.json ]]; then
        files+=("shards/$shard.json")
    else
        unfinished+=("$shard")
        [[ ! -f shards/$shard.partial ]] || files+=("shards/$shard.partial")
    fi
done

exec >result.txt 2>&1
status=3
if ((${#files[@]})); then
    status=0
    "$vsets" merge "${files[@]}" || status=$?
    # The line above has already reported any failure.
    "$vsets" merge --json "${files[@]}" >result.json 2>/dev/null || true
fi
if ((${#unfinished[@]})); then
    echo "Unfinished shards: $(IFS=, && echo "${unfinished[*]}"). Their logs are in logs/."
    printf 'To run only those again: cluster/submit --resume %q\n' "$1"
fi
exit "$status"
