apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: training
spec:
  entrypoint: >-
    pyengines train connect4 --out /runs/connect4 --cluster auto --threads 8 --minutes 600
    --architecture resnet --parallel-games 512 --server-batch 1024
  # Each retry has a new cluster, and resumes from the volume.
  backoffLimit: 10
  shutdownAfterJobFinishes: true

  submitterPodTemplate:
    metadata: &metadata
      labels: { app.kubernetes.io/part-of: pyengines }
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: &user
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: submitter
          image: pyengines-cpu
          securityContext: &no-privileges
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources:
            requests: { cpu: 200m, memory: 256Mi }
            limits: { cpu: "1", memory: 1Gi }

  rayClusterSpec:
    rayVersion: "2.61.0"
    # KubeRay makes the token, keeps it in a Secret, and gives it to each pod.
    authOptions: { mode: token }

    # The trainer. Its cores are for learning, so it offers Ray none.
    headGroupSpec:
      serviceType: ClusterIP
      rayStartParams: { num-cpus: "0" }
      template:
        metadata: *metadata
        spec:
          automountServiceAccountToken: false
          securityContext: *user
          containers:
            - name: head
              image: pyengines-cpu
              securityContext: *no-privileges
              # Without this list, the head's service would also offer Ray Client and Ray Serve.
              ports:
                - { name: gcs-server, containerPort: 6379 }
                - { name: dashboard, containerPort: 8265 }
              resources:
                requests: &head { cpu: "8", memory: 16Gi }
                limits: *head
              volumeMounts:
                - { name: runs, mountPath: /runs }
          volumes:
            - name: runs
              persistentVolumeClaim: { claimName: runs }

    workerGroupSpecs:
      # One worker for each core. Change replicas at any time. One server keeps only a few cores
      # busy, so more pods need an NNUE: see "How many workers" in docs/cluster.md.
      # Each of a worker's parallel games takes 2 MiB.
      - groupName: workers
        replicas: 1
        minReplicas: 0
        maxReplicas: 250
        rayStartParams: { object-store-memory: "1000000000" }
        template:
          metadata: *metadata
          spec:
            automountServiceAccountToken: false
            securityContext: *user
            containers:
              - name: workers
                image: pyengines-cpu
                securityContext: *no-privileges
                resources:
                  requests: &workers { cpu: "4", memory: 8Gi }
                  limits: *workers

      # Leave this group out if the workers run an NNUE.
      - groupName: inference
        replicas: 1
        minReplicas: 1
        maxReplicas: 1
        rayStartParams: { num-cpus: "0", object-store-memory: "1000000000" }
        template:
          metadata: *metadata
          spec:
            automountServiceAccountToken: false
            securityContext: *user
            tolerations:
              - { key: nvidia.com/gpu, operator: Exists, effect: NoSchedule }
            containers:
              - name: inference
                image: pyengines-gpu
                securityContext: *no-privileges
                resources:
                  requests: &inference { cpu: "4", memory: 16Gi, nvidia.com/gpu: "1" }
                  limits: *inference
