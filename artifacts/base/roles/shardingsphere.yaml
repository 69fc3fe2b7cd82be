apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-shardingsphere
  labels:
    dbwright.io/group: shardingsphere
    dbwright.io/reach: served
rules:
  - apiGroups: [shardingsphere.apache.org]
    resources: [shardingsphereproxyserverconfigs]
    verbs: [list, watch]
  - apiGroups: [shardingsphere.apache.org]
    resources: [computenodes, shardingsphereproxies, storagenodes]
    verbs: [get, list, watch, patch] # The patch notes that one has data, and sets a node's finalizer.
  - apiGroups: [shardingsphere.apache.org]
    resources:
      - computenodes/status
      - computenodes/finalizers
      - shardingsphereproxies/status
      - shardingsphereproxies/finalizers
      - shardingsphereproxyserverconfigs/status
      - storagenodes/status
      - storagenodes/finalizers
      - storageproviders/status
    verbs: [update]
  - apiGroups: [controller.k8s.do]
    resources: [opengausses]
    verbs: [get, list, watch, create, patch, delete] # A StorageNode may make one.
  - apiGroups: [postgresql.cnpg.io]
    resources: [clusters]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch] # It sets a proxy's readiness gate.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dbwright-shardingsphere
  labels:
    dbwright.io/group: shardingsphere
    dbwright.io/reach: served
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dbwright-shardingsphere}
subjects: [{kind: ServiceAccount, name: dbwright, namespace: dbwright-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-shardingsphere-cluster
  labels:
    dbwright.io/group: shardingsphere
    dbwright.io/reach: cluster
rules:
  - apiGroups: [shardingsphere.apache.org]
    resources: [storageproviders]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get] # Its UID names this installation in AWS tags.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dbwright-shardingsphere-cluster
  labels:
    dbwright.io/group: shardingsphere
    dbwright.io/reach: cluster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dbwright-shardingsphere-cluster}
subjects: [{kind: ServiceAccount, name: dbwright, namespace: dbwright-system}]
---
# StorageProviders are left to the cluster's administrator.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-shardingsphere-edit
  labels:
    dbwright.io/group: shardingsphere
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [shardingsphere.apache.org]
    resources: [computenodes, shardingsphereproxies, shardingsphereproxyserverconfigs, storagenodes]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [shardingsphere.apache.org]
    resources: [computenodes/scale]
    verbs: [get, update, patch]
---
# Each other kind of this group can hold a password.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-shardingsphere-view
  labels:
    dbwright.io/group: shardingsphere
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [shardingsphere.apache.org]
    resources: [shardingsphereproxies]
    verbs: [get, list, watch]
