#!/usr/bin/env bash
# One night under Slurm. Submit it from the folder that holds nightly.sh, with that script's
# arguments. Ask for the same kinds of node every night.
#
#   sbatch nightly.sbatch nights rodinia
#
#SBATCH --job-name=portune-nightly
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=01:05:00
#SBATCH --dependency=singleton
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --mail-type=FAIL

# A job that is requeued keeps its number, and so resumes its night.
NIGHT=job-$SLURM_JOB_ID LAUNCHER=mpirun exec ./nightly.sh "$@" --time-limit 1h
