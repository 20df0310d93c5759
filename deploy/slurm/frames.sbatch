#!/bin/bash
# Of N tasks, each renders every Nth frame into a shared folder. There is no coordinator.
#   sbatch --array=0-19 frames.sbatch FRAME_COUNT scene.glb -o frames/%04d.png [options of tabfarm render]
#SBATCH --job-name=tabfarm-frames
#SBATCH --cpus-per-task=8
#SBATCH --mem=8G
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

fail() { echo "$1" >&2 && exit 1; }
[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "give the number of frames first"
[[ $* =~ %(0[0-9])?d ]] || fail "the output needs a frame number in its name, as in -o frames/%04d.png"
tasks=${SLURM_ARRAY_TASK_COUNT:?submit this with --array}
((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN + 1 == tasks)) || fail "--array must have no gaps, or frames would be left out"
first=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN))
last=$(($1 - 1))
shift
((first <= last)) || exit 0

# On CPUs a frame's bytes are the same on every node.
options=(--frames "$first-$last:$tasks" --threads "$SLURM_CPUS_PER_TASK" --backend cpu)
if ((${SLURM_MEM_PER_NODE:-0})); then options+=(--memory "$(LC_ALL=C awk "BEGIN { print $SLURM_MEM_PER_NODE / 1024 * 0.75 }")"); fi
exec tabfarm render "${options[@]}" "$@"
