# A proxy for PostgreSQL clients, in Standalone mode. Its login is generated into the Secret demo-proxy-login.
apiVersion: shardingsphere.apache.org/v1alpha1
kind: ComputeNode
metadata:
  name: demo
spec:
  serverVersion: 5.5.2
  replicas: 1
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
        sql-show: false
