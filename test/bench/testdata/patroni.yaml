# Three members of Patroni, which keep their leader's lock in the API server.
apiVersion: v1
kind: ConfigMap
metadata: {name: patroni-settings}
data:
  patroni.yaml: |
    scope: patroni
    kubernetes:
      labels: {app: patroni}
    restapi: {listen: "0.0.0.0:8008"}
    bootstrap:
      dcs:
        # The least values that Patroni supports.
        ttl: 20
        loop_wait: 1
        retry_timeout: 3
        synchronous_mode: true
        postgresql: {use_pg_rewind: true}
      initdb: [data-checksums]
      pg_hba:
        - local all all trust
        - host all all all scram-sha-256
        - host replication all all scram-sha-256
    postgresql:
      listen: 0.0.0.0:5432
      data_dir: /data/postgres
      pgpass: /tmp/pgpass
      parameters: {unix_socket_directories: /tmp}
      authentication:
        superuser: {username: postgres, password: benchmark}
        replication: {username: replication, password: benchmark}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: patroni}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: patroni}
rules:
  - apiGroups: [""]
    resources: [configmaps, pods]
    verbs: [get, list, watch, create, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: patroni}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: patroni}
subjects: [{kind: ServiceAccount, name: patroni}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: patroni}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app: patroni}
  template:
    metadata:
      labels: {app: patroni, cluster-name: patroni}
    spec:
      serviceAccountName: patroni
      terminationGracePeriodSeconds: 2
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector: {matchLabels: {app: patroni}}
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: database
          image: patroni:3
          command: [patroni, /etc/patroni/patroni.yaml]
          env:
            - {name: PGDATA, value: /data/postgres}
            - {name: PATRONI_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: PATRONI_KUBERNETES_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
            - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
            - {name: PATRONI_POSTGRESQL_CONNECT_ADDRESS, value: "$(POD_IP):5432"}
            - {name: PATRONI_RESTAPI_CONNECT_ADDRESS, value: "$(POD_IP):8008"}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /etc/patroni}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
      volumes:
        - {name: settings, configMap: {name: patroni-settings}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
