# Of 20 pods, each renders every 20th of 240 frames into a volume that they share. There is no coordinator.
apiVersion: batch/v1
kind: Job
metadata:
  name: tabfarm-frames
spec:
  completionMode: Indexed
  completions: 20 # the step in --frames, and no more than there are frames
  parallelism: 20
  backoffLimit: 20
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000 }
      containers:
        - name: render
          image: registry.example.org/tabfarm # built from the Dockerfile here
          workingDir: /shot
          args:
            - render
            - scene.glb
            - --frames=$(INDEX)-239:20
            - --threads=$(CORES)
            - --backend=cpu
            - --output=frames/%04d.png
          env:
            - name: INDEX
              valueFrom: { fieldRef: { fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']" } }
            - name: CORES
              valueFrom: { resourceFieldRef: { resource: limits.cpu } }
          resources:
            limits: { cpu: "8", memory: 8Gi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true }
          volumeMounts:
            - { name: shot, mountPath: /shot }
      volumes:
        - { name: shot, persistentVolumeClaim: { claimName: tabfarm-shot } } # ReadWriteMany
