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
cpus=${SLURM_CPUS_PER_TASK:-1}
export RAYON_NUM_THREADS=$cpus
mebibytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpus))}
if ((mebibytes > 0)) && [[ " ${arguments[*]}" != *" --memory-limit"* ]]; then
    arguments+=(--memory-limit "$((mebibytes / 2))MiB")
fi

# Slurm signals this shell along with vsets. Outlive it, to keep the samples of a stopped estimate.
trap : TERM
status=0
"$vsets" count --shard "$SLURM_ARRAY_TASK_ID/$shards" "${arguments[@]}" >"$output" || status=$?
if ((status == 0)); then
    mv "$output" "$stem.json"
    rm -f "$stem.partial"
elif ((status == 130)) && [[ -s $output ]]; then
    mv "$output" "$stem.partial"
else
    rm "$output"
fi
exit "$status"
