# Used for certificates and kubeconfigs only.
apiVersion: kubeadm.k8s.io/v1beta4
kind: InitConfiguration
localAPIEndpoint:
  advertiseAddress: 10.200.0.1
nodeRegistration:
  name: hub
  criSocket: unix:///dev/null # keeps kubeadm from looking for a container runtime
---
apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
clusterName: local
kubernetesVersion: v1.34.3
certificatesDir: "@DIR@/pki"
encryptionAlgorithm: ECDSA-P256 # RSA keys take seconds to make
networking:
  serviceSubnet: 10.96.0.0/16
