package podspec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
)

// Sources holds the cached objects that a pod may take values from.
type Sources struct {
	Secrets    corelisters.SecretLister
	ConfigMaps corelisters.ConfigMapLister
}

// Data is the content of a Secret or ConfigMap, by key.
type Data map[string][]byte

// Secret gives a NotFound error if there is none.
func (s Sources) Secret(namespace, name string) (Data, error) {
	secret, err := s.Secrets.Secrets(namespace).Get(name)
	if err != nil {
		return nil, err
	}
	return secret.Data, nil
}

// ConfigMap gives a NotFound error if there is none.
func (s Sources) ConfigMap(namespace, name string) (Data, error) {
	configMap, err := s.ConfigMaps.ConfigMaps(namespace).Get(name)
	if err != nil {
		return nil, err
	}
	data := Data{}
	maps.Copy(data, configMap.BinaryData)
	for key, value := range configMap.Data {
		data[key] = []byte(value)
	}
	return data, nil
}

// Field gives the value of a downward API path.
func Field(pod *corev1.Pod, path string) (string, error) {
	name, key, keyed := strings.Cut(strings.TrimSuffix(path, "']"), "['")
	switch name {
	case "metadata.name":
		return pod.Name, nil
	case "metadata.namespace":
		return pod.Namespace, nil
	case "metadata.uid":
		return string(pod.UID), nil
	case "spec.nodeName":
		return pod.Spec.NodeName, nil
	case "spec.serviceAccountName":
		return pod.Spec.ServiceAccountName, nil
	case "status.podIP", "status.podIPs":
		return pod.Status.PodIP, nil
	case "status.hostIP", "status.hostIPs":
		return pod.Status.HostIP, nil
	case "metadata.labels", "metadata.annotations":
		values := pod.Labels
		if name == "metadata.annotations" {
			values = pod.Annotations
		}
		if keyed {
			return values[key], nil
		}
		var lines []string
		for _, key := range slices.Sorted(maps.Keys(values)) {
			lines = append(lines, fmt.Sprintf("%s=%q", key, values[key]))
		}
		return strings.Join(lines, "\n"), nil
	}
	return "", fmt.Errorf("unsupported fieldPath %q", path)
}
