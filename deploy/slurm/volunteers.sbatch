#!/bin/bash
# Each task lends its cores to a farm, and gives them back after two minutes without work.
#   sbatch --array=1-20 volunteers.sbatch LINK_FILE [options of tabfarm join]
#SBATCH --job-name=tabfarm-volunteer
#SBATCH --cpus-per-task=8
#SBATCH --mem=8G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

link_file=${1:?name the file that holds the farm link}
shift
options=(--threads "$SLURM_CPUS_PER_TASK" --exit-when-idle 120)
# Neither a node's whole memory nor a GPU that was not granted is this task's to use.
if ((${SLURM_MEM_PER_NODE:-0})); then options+=(--memory "$(LC_ALL=C awk "BEGIN { print $SLURM_MEM_PER_NODE / 1024 * 0.75 }")"); fi
if [[ -z ${SLURM_GPUS_ON_NODE:-} ]]; then options+=(--backend cpu); fi

# With exec, the volunteer itself gets Slurm's SIGTERM, and hands its work back.
exec tabfarm join --link-file "$link_file" "${options[@]}" "$@"
