#!/bin/sh
# One night's run on Kubernetes: kubernetes.sh s3://BUCKET/PREFIX [DATE]. It runs the jobs of kubernetes.yaml in turn,
# and exits 1 with the logs as soon as one fails. To resume after that, delete the failed job and call it again.
set -eu
runs=$1
night=${2:-$(date +%F)}

for step in shards merge; do
  job=job/$step-$night
  sed -e "s/NIGHT/$night/g" -e "s|RUNS|$runs|g" "$(dirname "$0")/kubernetes.yaml" | kubectl apply -l "step=$step" -f -
  # kubectl wait --for=condition=complete would sit out its whole timeout on a job that has failed.
  while :; do
    conditions=$(kubectl get "$job" -o 'jsonpath={.status.conditions[?(@.status=="True")].type}')
    case $conditions in
      *Complete*) break ;;
      *Failed*)
        kubectl logs -l "batch.kubernetes.io/job-name=$step-$night" --tail=20 >&2 || true
        echo "$job has failed" >&2
        exit 1
        ;;
    esac
    sleep 10
  done
done
