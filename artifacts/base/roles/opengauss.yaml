apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-opengauss
  labels:
    dbwright.io/group: opengauss
    dbwright.io/reach: served
rules:
  - apiGroups: [controller.k8s.do]
    resources: [opengausses]
    verbs: [get, list, watch, patch]
  - apiGroups: [controller.k8s.do]
    resources: [opengausses/status, opengausses/finalizers]
    verbs: [update]
  - apiGroups: [dbwright.io]
    resources: [backups]
    verbs: [list, watch, patch] # The patch keeps its result for a restore.
  - apiGroups: [dbwright.io]
    resources: [backups/status]
    verbs: [update]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch] # They tell why a StatefulSet could not create a pod.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dbwright-opengauss
  labels:
    dbwright.io/group: opengauss
    dbwright.io/reach: served
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dbwright-opengauss}
subjects: [{kind: ServiceAccount, name: dbwright, namespace: dbwright-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-opengauss-cluster
  labels:
    dbwright.io/group: opengauss
    dbwright.io/reach: cluster
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch] # A primary leaves a node that is cordoned or tainted for removal.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: dbwright-opengauss-cluster
  labels:
    dbwright.io/group: opengauss
    dbwright.io/reach: cluster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dbwright-opengauss-cluster}
subjects: [{kind: ServiceAccount, name: dbwright, namespace: dbwright-system}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-opengauss-edit
  labels:
    dbwright.io/group: opengauss
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [controller.k8s.do]
    resources: [opengausses]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [controller.k8s.do]
    resources: [opengausses/scale]
    verbs: [get, update, patch]
  - apiGroups: [dbwright.io]
    resources: [backups]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: dbwright-opengauss-view
  labels:
    dbwright.io/group: opengauss
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [controller.k8s.do]
    resources: [opengausses]
    verbs: [get, list, watch]
  - apiGroups: [dbwright.io]
    resources: [backups]
    verbs: [get, list, watch]
