# Each pod lends its cores to a farm, and ends after two minutes without work.
#   kubectl create secret generic tabfarm-link --from-file=link=LINK_FILE
apiVersion: batch/v1
kind: Job
metadata:
  name: tabfarm-volunteers
spec:
  parallelism: 20
  backoffLimit: 20
  ttlSecondsAfterFinished: 3600
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000 }
      containers:
        - name: volunteer
          image: registry.example.org/tabfarm # built from the Dockerfile here
          args: [join, --link-file, /secret/link, --threads, $(CORES), --backend, cpu, --exit-when-idle, "120"]
          env:
            - name: CORES
              valueFrom: { resourceFieldRef: { resource: limits.cpu } }
            - { name: XDG_DATA_HOME, value: /scratch/data }
            - { name: XDG_CACHE_HOME, value: /scratch/cache }
          resources:
            limits: { cpu: "8", memory: 8Gi }
          securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true }
          volumeMounts:
            - { name: link, mountPath: /secret, readOnly: true }
            - { name: scratch, mountPath: /scratch }
      volumes:
        - { name: link, secret: { secretName: tabfarm-link } }
        - { name: scratch, emptyDir: {} }
