metadata:
  labels:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: ms
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-ms
  namespace: default
spec:
  podManagementPolicy: Parallel
  replicas: 2
  revisionHistoryLimit: 5
  selector:
    matchLabels:
      app.doris.disaggregated.cluster: demo
      app.doris.disaggregated.ownerreference/name: demo
      app.doris.disaggregated.type: ms
  serviceName: demo-ms
  template:
    metadata:
      annotations:
        dbwright.io/config: aaa6499e68503e48
        dbwright.io/image: ms
      labels:
        app.doris.disaggregated.cluster: demo
        app.doris.disaggregated.ownerreference/name: demo
        app.doris.disaggregated.type: ms
        app.kubernetes.io/managed-by: dbwright
        dbwright.io/doris: demo
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.doris.disaggregated.cluster: demo
                  app.doris.disaggregated.ownerreference/name: demo
                  app.doris.disaggregated.type: ms
              topologyKey: kubernetes.io/hostname
            weight: 20
      automountServiceAccountToken: false
      containers:
      - command:
        - /opt/apache-doris/ms_disaggregated_entrypoint.sh
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: DNS_READY_TIMEOUT
          value: "120"
        - name: DNS_READY_INTERVAL
          value: "2"
        - name: CONFIGMAP_MOUNT_PATH
          value: /etc/doris
        - name: FDB_ENDPOINT
          value: a:b@fdb:4500
        image: ms
        lifecycle:
          preStop:
            exec:
              command:
              - /opt/apache-doris/ms_disaggregated_prestop.sh
        livenessProbe:
          exec:
            command:
            - /opt/apache-doris/ms_disaggregated_probe.sh
            - alive
          failureThreshold: 3
          initialDelaySeconds: 80
          periodSeconds: 5
          timeoutSeconds: 180
        name: metaservice
        ports:
        - containerPort: 5000
          name: brpc-port
          protocol: TCP
        readinessProbe:
          exec:
            command:
            - /opt/apache-doris/ms_disaggregated_probe.sh
            - ready
          failureThreshold: 3
          periodSeconds: 5
          timeoutSeconds: 1
        resources: {}
        startupProbe:
          exec:
            command:
            - /opt/apache-doris/ms_disaggregated_probe.sh
            - alive
          failureThreshold: 180
          periodSeconds: 2
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/podinfo
          name: podinfo
        - mountPath: /opt/apache-doris/ms/log
          name: scratch-0
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      volumes:
      - downwardAPI:
          items:
          - fieldRef:
              fieldPath: metadata.labels
            path: labels
          - fieldRef:
              fieldPath: metadata.annotations
            path: annotations
        name: podinfo
      - emptyDir: {}
        name: scratch-0
  updateStrategy:
    type: OnDelete
status:
  availableReplicas: 0
  replicas: 0
---
metadata:
  labels:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: ms
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-ms
  namespace: default
spec:
  ports:
  - name: brpc-port
    port: 5000
    protocol: TCP
    targetPort: 5000
  selector:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.doris.disaggregated.type: ms
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
metadata:
  labels:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: fe
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-fe
  namespace: default
spec:
  podManagementPolicy: Parallel
  replicas: 2
  revisionHistoryLimit: 5
  selector:
    matchLabels:
      app.doris.disaggregated.cluster: demo
      app.doris.disaggregated.ownerreference/name: demo
      app.doris.disaggregated.type: fe
  serviceName: demo-fe-internal
  template:
    metadata:
      annotations:
        dbwright.io/config: a66684148dc99abe
        dbwright.io/image: fe
      labels:
        app.doris.disaggregated.cluster: demo
        app.doris.disaggregated.ownerreference/name: demo
        app.doris.disaggregated.type: fe
        app.kubernetes.io/managed-by: dbwright
        dbwright.io/doris: demo
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.doris.disaggregated.cluster: demo
                  app.doris.disaggregated.ownerreference/name: demo
                  app.doris.disaggregated.type: fe
              topologyKey: kubernetes.io/hostname
            weight: 20
      automountServiceAccountToken: false
      containers:
      - args:
        - $(ENV_FE_ADDR)
        command:
        - /opt/apache-doris/fe_disaggregated_entrypoint.sh
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: DNS_READY_TIMEOUT
          value: "120"
        - name: DNS_READY_INTERVAL
          value: "2"
        - name: CONFIGMAP_MOUNT_PATH
          value: /etc/doris
        - name: ENV_FE_ADDR
          value: demo-fe.default
        - name: STATEFULSET_NAME
          value: demo-fe
        - name: MS_ENDPOINT
          value: demo-ms.default:1234
        - name: CLUSTER_ID
          value: "1784824344"
        - name: ELECT_NUMBER
          value: "1"
        - name: USER
          valueFrom:
            secretKeyRef:
              key: username
              name: demo-doris-admin
        - name: PASSWD
          valueFrom:
            secretKeyRef:
              key: password
              name: demo-doris-admin
        - name: KRB5_MOUNT_PATH
          value: /etc/krb5
        - name: KRB5_CONFIG
          value: /opt/krb5.conf
        - name: KEYTAB_MOUNT_PATH
          value: /etc/keytab
        - name: KEYTAB_FINAL_USED_PATH
          value: /etc/keytab
        image: fe
        lifecycle:
          preStop:
            exec:
              command:
              - /opt/apache-doris/fe_disaggregated_prestop.sh
        livenessProbe:
          exec:
            command:
            - /opt/apache-doris/fe_disaggregated_probe.sh
            - alive
          failureThreshold: 3
          initialDelaySeconds: 80
          periodSeconds: 5
          timeoutSeconds: 180
        name: fe
        ports:
        - containerPort: 8030
          name: http-port
          protocol: TCP
        - containerPort: 9020
          name: rpc-port
          protocol: TCP
        - containerPort: 9031
          name: query-port
          protocol: TCP
        - containerPort: 9010
          name: edit-log-port
          protocol: TCP
        readinessProbe:
          exec:
            command:
            - /opt/apache-doris/fe_disaggregated_probe.sh
            - ready
          failureThreshold: 3
          periodSeconds: 5
          timeoutSeconds: 1
        resources: {}
        startupProbe:
          exec:
            command:
            - /opt/apache-doris/fe_disaggregated_probe.sh
            - alive
          failureThreshold: 180
          periodSeconds: 2
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/podinfo
          name: podinfo
        - mountPath: /opt/apache-doris/fe/doris-meta
          name: fe-meta
        - mountPath: /opt/apache-doris/fe/log
          name: fe-log
        - mountPath: /etc/doris
          name: config-map-0
        - mountPath: /etc/krb5
          name: krb5
        - mountPath: /etc/keytab
          name: keytab
      enableServiceLinks: false
      terminationGracePeriodSeconds: 90
      volumes:
      - downwardAPI:
          items:
          - fieldRef:
              fieldPath: metadata.labels
            path: labels
          - fieldRef:
              fieldPath: metadata.annotations
            path: annotations
        name: podinfo
      - configMap:
          name: fe.conf
        name: config-map-0
      - configMap:
          name: krb5
        name: krb5
      - name: keytab
        secret:
          secretName: keytab
  updateStrategy:
    type: OnDelete
  volumeClaimTemplates:
  - metadata:
      annotations:
        dbwright.io/storage-class: ""
      name: fe-meta
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
    status: {}
  - metadata:
      annotations:
        dbwright.io/storage-class: ""
      name: fe-log
    spec:
      accessModes:
      - ReadWriteOnce
      resources:
        requests:
          storage: 1Gi
    status: {}
status:
  availableReplicas: 0
  replicas: 0
---
metadata:
  labels:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: fe
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-fe
  namespace: default
spec:
  ports:
  - name: http-port
    port: 8030
    protocol: TCP
    targetPort: 8030
  - name: rpc-port
    port: 9020
    protocol: TCP
    targetPort: 9020
  - name: query-port
    nodePort: 31000
    port: 9031
    protocol: TCP
    targetPort: 9031
  - name: edit-log-port
    port: 9010
    protocol: TCP
    targetPort: 9010
  selector:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.doris.disaggregated.type: fe
  sessionAffinity: ClientIP
  type: NodePort
status:
  loadBalancer: {}
---
metadata:
  labels:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: fe
    app.doris.service/role: internal
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-fe-internal
  namespace: default
spec:
  clusterIP: None
  ports:
  - name: query-port
    port: 9031
    protocol: TCP
    targetPort: 9031
  publishNotReadyAddresses: true
  selector:
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.doris.disaggregated.type: fe
  type: ClusterIP
status:
  loadBalancer: {}
---
metadata:
  labels:
    app.doris.disaggregated.cg-uniqueid: night_batch
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-night-batch
  namespace: default
spec:
  podManagementPolicy: Parallel
  replicas: 1
  revisionHistoryLimit: 5
  selector:
    matchLabels:
      app.doris.disaggregated.cg-uniqueid: night_batch
      app.doris.disaggregated.cluster: demo
      app.doris.disaggregated.type: compute
  serviceName: demo-night-batch
  template:
    metadata:
      annotations:
        dbwright.io/config: 23683ddfca634d5d
        dbwright.io/image: be
      labels:
        app.doris.disaggregated.cg-uniqueid: night_batch
        app.doris.disaggregated.cluster: demo
        app.doris.disaggregated.type: compute
        app.kubernetes.io/managed-by: dbwright
        dbwright.io/doris: demo
        team: etl
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.doris.disaggregated.cg-uniqueid: night_batch
                  app.doris.disaggregated.cluster: demo
                  app.doris.disaggregated.type: compute
              topologyKey: kubernetes.io/hostname
            weight: 20
      automountServiceAccountToken: false
      containers:
      - args:
        - $(ENV_FE_ADDR)
        command:
        - /opt/apache-doris/be_disaggregated_entrypoint.sh
        env:
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              fieldPath: metadata.namespace
        - name: POD_IP
          valueFrom:
            fieldRef:
              fieldPath: status.podIP
        - name: HOST_IP
          valueFrom:
            fieldRef:
              fieldPath: status.hostIP
        - name: DNS_READY_INTERVAL
          value: "2"
        - name: DNS_READY_TIMEOUT
          value: "5"
        - name: CONFIGMAP_MOUNT_PATH
          value: /etc/doris
        - name: ENV_FE_ADDR
          value: demo-fe.default
        - name: STATEFULSET_NAME
          value: demo-night-batch
        - name: FE_QUERY_PORT
          value: "1234"
        - name: COMPUTE_GROUP_NAME
          value: night_batch
        - name: HOST_TYPE
          value: FQDN
        - name: ENABLE_WORKLOAD_GROUP
          value: "true"
        - name: BE_CPU_LIMIT
          value: "2"
        - name: USER
          valueFrom:
            secretKeyRef:
              key: username
              name: demo-doris-admin
        - name: PASSWD
          valueFrom:
            secretKeyRef:
              key: password
              name: demo-doris-admin
        - name: KRB5_MOUNT_PATH
          value: /etc/krb5
        - name: KRB5_CONFIG
          value: /etc/krb5.conf
        - name: KEYTAB_MOUNT_PATH
          value: /etc/keytab
        - name: KEYTAB_FINAL_USED_PATH
          value: /etc/keytab
        image: be
        lifecycle:
          preStop:
            exec:
              command:
              - /opt/apache-doris/be_disaggregated_prestop.sh
        livenessProbe:
          exec:
            command:
            - /opt/apache-doris/be_disaggregated_probe.sh
            - alive
          failureThreshold: 3
          initialDelaySeconds: 80
          periodSeconds: 5
          timeoutSeconds: 180
        name: compute
        ports:
        - containerPort: 9060
          name: be-port
          protocol: TCP
        - containerPort: 8040
          name: webserver-port
          protocol: TCP
        - containerPort: 9050
          name: heartbeat-port
          protocol: TCP
        - containerPort: 8060
          name: brpc-port
          protocol: TCP
        readinessProbe:
          exec:
            command:
            - /opt/apache-doris/be_disaggregated_probe.sh
            - ready
          failureThreshold: 3
          periodSeconds: 5
          timeoutSeconds: 1
        resources:
          limits:
            cpu: "2"
        securityContext:
          privileged: true
        startupProbe:
          exec:
            command:
            - /opt/apache-doris/be_disaggregated_probe.sh
            - alive
          failureThreshold: 180
          periodSeconds: 2
          timeoutSeconds: 5
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/podinfo
          name: podinfo
        - mountPath: /opt/apache-doris/be/file_cache
          name: scratch-0
        - mountPath: /opt/apache-doris/be/log
          name: scratch-1
        - mountPath: /etc/krb5
          name: krb5
        - mountPath: /etc/keytab
          name: keytab
      enableServiceLinks: false
      initContainers:
      - args:
        - -c
        - sysctl -w vm.max_map_count=2000000 && swapoff -a
        command:
        - /bin/sh
        image: be
        imagePullPolicy: IfNotPresent
        name: default-init
        resources: {}
        securityContext:
          privileged: true
          runAsNonRoot: false
          runAsUser: 0
        terminationMessagePolicy: FallbackToLogsOnError
      - command:
        - tune
        image: be
        imagePullPolicy: IfNotPresent
        name: init
        resources: {}
        securityContext:
          privileged: true
          runAsNonRoot: false
          runAsUser: 0
        terminationMessagePolicy: FallbackToLogsOnError
      terminationGracePeriodSeconds: 200
      volumes:
      - downwardAPI:
          items:
          - fieldRef:
              fieldPath: metadata.labels
            path: labels
          - fieldRef:
              fieldPath: metadata.annotations
            path: annotations
        name: podinfo
      - emptyDir: {}
        name: scratch-0
      - emptyDir: {}
        name: scratch-1
      - configMap:
          name: krb5
        name: krb5
      - name: keytab
        secret:
          secretName: keytab
  updateStrategy:
    type: OnDelete
status:
  availableReplicas: 0
  replicas: 0
---
metadata:
  labels:
    app.doris.disaggregated.cg-uniqueid: night_batch
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-night-batch-external
  namespace: default
spec:
  ports:
  - name: be-port
    port: 9060
    protocol: TCP
    targetPort: 9060
  - name: webserver-port
    port: 8040
    protocol: TCP
    targetPort: 8040
  - name: heartbeat-port
    port: 9050
    protocol: TCP
    targetPort: 9050
  - name: brpc-port
    port: 8060
    protocol: TCP
    targetPort: 8060
  selector:
    app.doris.disaggregated.cg-uniqueid: night_batch
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: compute
  sessionAffinity: None
  type: LoadBalancer
status:
  loadBalancer: {}
---
metadata:
  labels:
    app.doris.disaggregated.cg-uniqueid: night_batch
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.ownerreference/name: demo
    app.doris.service/role: internal
    app.kubernetes.io/managed-by: dbwright
    dbwright.io/doris: demo
  name: demo-night-batch
  namespace: default
spec:
  clusterIP: None
  ports:
  - name: heartbeat-port
    port: 9050
    protocol: TCP
    targetPort: 9050
  publishNotReadyAddresses: true
  selector:
    app.doris.disaggregated.cg-uniqueid: night_batch
    app.doris.disaggregated.cluster: demo
    app.doris.disaggregated.type: compute
  type: ClusterIP
status:
  loadBalancer: {}
