#!/usr/bin/env bash
#SBATCH --job-name=vsets-shard
#SBATCH --ntasks=1
# One task of the array that `submit` starts: counts one shard of the job in the folder $1.
set -euo pipefail

mapfile -d '' job <"$1/job"
directory=${job[0]} vsets=${job[1]} shards=${job[2]} arguments=("${job[@]:3}")
stem=$1/shards/$SLURM_ARRAY_TASK_ID
output=$stem.$SLURM_JOB_ID.tmp
cd "$directory"

# Keep to the allocation, not to the node, unless the job has its own --threads or --memory-limit.
# --exclusive allocates the whole node, but sets no number of CPUs for the task.
cpus=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
export RAYON_NUM_THREADS=$cpus
mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
if ((mebibytes > 0)) && [[ " ${arguments[*]}" != *" --memory-limit"* ]]; then
    arguments+=(--memory-limit "$((mebibytes / 2))MiB")
fi
# Slurm's own limit stops a shard. The default of an estimate would stop every try at the same place.
[[ " ${arguments[*]}" == *" --time-limit"* ]] || arguments+=(--time-limit 365d)

samples_in() { grep -so '"tally":{"count":[0-9]*' "$1" | grep -o '[0-9]*$' || echo 0; }

# Slurm signals this shell along with vsets. Outlive it, to keep the samples of a stopped estimate.
trap : TERM
status=0
"$vsets" count --shard "$SLURM_ARRAY_TASK_ID/$shards" "${arguments[@]}" >"$output" || status=$?
if ((status == 0)) && ! grep -q '"complete":false' "$output"; then
    mv "$output" "$stem.json"
    rm -f "$stem.partial"
elif ((status == 0 || status == 130)) && [[ -s $output ]] &&
    (($(samples_in "$output") >= $(samples_in "$stem.partial"))); then
    mv "$output" "$stem.partial"
else
    rm "$output"
fi
exit "$status"
