# A sharded database: one proxy in front of two PostgreSQL clusters, each of which fails over. Clients log in
# with the Secret shop-proxy-login, to the database shop, and create the table orders there.
apiVersion: shardingsphere.apache.org/v1alpha1
kind: StorageProvider
metadata:
  name: postgresql
spec:
  provisioner: dbwright.io/opengauss
  reclaimPolicy: Retain
  parameters:
    engine: PostgreSQL
    image: postgres:15
    standbys: 2
    storage: 1Gi
    cpu: 100m
    memory: 512Mi
---
apiVersion: shardingsphere.apache.org/v1alpha1
kind: StorageNode
metadata:
  name: shard-0
spec:
  storageProviderName: postgresql
---
apiVersion: shardingsphere.apache.org/v1alpha1
kind: StorageNode
metadata:
  name: shard-1
spec:
  storageProviderName: postgresql
---
apiVersion: shardingsphere.apache.org/v1alpha1
kind: ComputeNode
metadata:
  name: shop
spec:
  serverVersion: 5.5.2
  portBindings:
    - name: sql
      containerPort: 3307
      servicePort: 5432
  resources:
    limits:
      memory: 1Gi
  bootstrap:
    serverConfig:
      props:
        proxy-frontend-database-protocol-type: PostgreSQL
  databases:
    - name: shop
      tables:
        - name: orders
          shardingColumn: id
          shardCount: 4
          storageNodes: [shard-0, shard-1]
