#!/bin/sh
#SBATCH --job-name=mxhw-sweep
#SBATCH --array=1-1
#SBATCH --output=/dev/null
status=0
for point in $(seq "$SLURM_ARRAY_TASK_ID" 1 1); do
  sh /data/jobs/point.sh "$point" || status=1
done
exit "$status"
