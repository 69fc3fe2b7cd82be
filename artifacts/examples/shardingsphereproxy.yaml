# Two to four proxies for MySQL clients, which share their metadata in the ZooKeeper at zookeeper:2181.
# First: kubectl create secret generic shop-admin --from-literal=password=...
apiVersion: shardingsphere.apache.org/v1alpha1
kind: ShardingSphereProxy
metadata:
  name: shop
spec:
  version: 5.5.2
  proxyConfigName: shop
  port: 3307
  automaticScaling:
    enable: true
    minInstance: 2
    maxInstance: 4
    target: 70
    scaleDownWindows: 300
  resources:
    limits:
      memory: 1Gi
---
apiVersion: shardingsphere.apache.org/v1alpha1
kind: ShardingSphereProxyServerConfig
metadata:
  name: shop
spec:
  authority:
    users:
      - user: admin@%
        passwordSecretRef:
          name: shop-admin
  mode:
    type: Cluster
    repository:
      type: ZooKeeper
      props:
        server-lists: zookeeper:2181
        namespace: shop
        operationTimeoutMilliseconds: 5000
        maxRetries: 20
  props:
    proxy-frontend-database-protocol-type: MySQL
