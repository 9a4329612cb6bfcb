#!/usr/bin/env bash
# Tunes across wall limits, pre-emption and lost nodes, by going back into the queue and resuming.
#
#   sbatch tune.sbatch blur.json -o blur.h5 --budget 5000
#
#SBATCH --job-name=portune
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=01:00:00
#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

# Enough for a configuration that takes its node down to be found and given up.
readonly most_restarts=20
readonly winners=portune-$SLURM_JOB_ID.txt

mpirun portune tune "$@" >"$winners" &
readonly job=$!

# Slurm's warning of the wall limit ends the first wait, and mpirun passes SIGTERM on to the ranks.
warned=false
trap 'warned=true; kill -TERM "$job"' USR1
wait "$job"
status=$?
if $warned; then
  wait "$job"
elif ((status == 0 || status == 2)) || [[ $status == 1 && -s $winners ]]; then
  # Another start would end the same way. A 1 with no report is mpirun's own, as for a lost node.
  exit "$status"
fi

if ((${SLURM_RESTART_COUNT:-0} >= most_restarts)); then
  echo "giving up after $most_restarts restarts" >&2
  exit 3
fi
scontrol requeue "$SLURM_JOB_ID"
