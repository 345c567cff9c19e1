# Four shards that write to one prefix of a bucket, and a merge that finishes the run there. kubernetes.sh fills in
# RUNS and NIGHT, and runs the two in turn. They need Kubernetes 1.31 or later, an image with puzzlemill on its PATH, and:
#
#   kubectl create configmap levels-recipe --from-file=recipe.toml
#   kubectl create secret generic levels-bucket --from-env-file=aws.env   # AWS_REGION, the keys, any AWS_ENDPOINT_URL
apiVersion: batch/v1
kind: Job
metadata:
  name: shards-NIGHT
  labels: { step: shards }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 3 # the pod that replaces a failed one resumes its shard
  activeDeadlineSeconds: 28800
  podReplacementPolicy: Failed # a pod that is still terminating holds its shard's lease
  podFailurePolicy:
    rules:
      - action: Ignore # an eviction is not the shard's fault
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      - action: FailJob # bad input, or a check that did not hold: another try would end the same way
        onExitCodes: { operator: In, values: [2, 3] }
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: puzzlemill
          image: puzzlemill:v1
          workingDir: /recipe
          command: [puzzlemill, run, recipe.toml, --seed, "NIGHT", --shard, "$(JOB_COMPLETION_INDEX)/4", --memory, 3GiB, -o, "RUNS/NIGHT"]
          envFrom: [{ secretRef: { name: levels-bucket } }]
          env: [{ name: XDG_CACHE_HOME, value: /tmp/cache }]
          resources:
            limits: { cpu: "4", memory: 4Gi }
          volumeMounts: [{ name: recipe, mountPath: /recipe }, { name: scratch, mountPath: /tmp }]
      volumes: [{ name: recipe, configMap: { name: levels-recipe } }, { name: scratch, emptyDir: {} }]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: merge-NIGHT
  labels: { step: merge }
spec:
  backoffLimit: 3
  activeDeadlineSeconds: 7200
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      - action: FailJob
        onExitCodes: { operator: In, values: [2, 3] }
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: puzzlemill
          image: puzzlemill:v1
          command: [puzzlemill, merge, "RUNS/NIGHT", -o, "RUNS/NIGHT"]
          envFrom: [{ secretRef: { name: levels-bucket } }]
          volumeMounts: [{ name: scratch, mountPath: /tmp }]
      volumes: [{ name: scratch, emptyDir: {} }]
