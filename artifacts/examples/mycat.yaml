# A root behind Mycat, and a leaf that holds one of its tables. docs/mycat.md says what the image must hold.
apiVersion: controller.k8s.do/v1
kind: OpenGauss
metadata:
  name: demo
spec:
  engine: PostgreSQL
  image: postgres:15
  opengauss:
    master:
      replicas: 1
    worker:
      replicas: 1
    mycat:
      replicas: 2
      image: mycat:1.6.7.6
      driver:
        path: /opt/jdbc/postgresql.jar
    tables:
      - customers
  resources:
    requests: {storage: 1Gi, cpu: 100m}
    limits: {memory: 512Mi}
---
apiVersion: controller.k8s.do/v1
kind: OpenGauss
metadata:
  name: sales
spec:
  engine: PostgreSQL
  image: postgres:15
  opengauss:
    master:
      replicas: 1
    worker:
      replicas: 0
    origin:
      master: demo
      mycatCluster: demo-mycat-sts
      pvc: ""
    tables:
      - orders
  bootstrap:
    sql:
      - CREATE TABLE orders (id integer PRIMARY KEY, item text)
  resources:
    requests: {storage: 1Gi, cpu: 100m}
    limits: {memory: 512Mi}
