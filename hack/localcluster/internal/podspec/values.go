package podspec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
)

// Sources holds the cached objects that a pod may take values from.
type Sources struct {
	Secrets    corelisters.SecretLister
	ConfigMaps corelisters.ConfigMapLister
	// Allocatable is the node's, and stands for the limits that a container lacks.
	Allocatable corev1.ResourceList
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

// Resource gives a request or limit of c, or of the container that ref names, in whole divisors, rounded up.
func (s Sources) Resource(pod *corev1.Pod, c *corev1.Container, ref *corev1.ResourceFieldSelector) (string, error) {
	if ref.ContainerName != "" {
		all := slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
		i := slices.IndexFunc(all, func(other corev1.Container) bool { return other.Name == ref.ContainerName })
		if i < 0 {
			return "", fmt.Errorf("container %s not found", ref.ContainerName)
		}
		c = &all[i]
	}
	kind, name, _ := strings.Cut(ref.Resource, ".")
	amount := c.Resources.Requests[corev1.ResourceName(name)]
	if kind == "limits" {
		if amount = c.Resources.Limits[corev1.ResourceName(name)]; amount.IsZero() {
			amount = s.Allocatable[corev1.ResourceName(name)]
		}
	}
	divisor := cmp.Or(ref.Divisor.MilliValue(), 1000)
	return strconv.FormatInt((amount.MilliValue()+divisor-1)/divisor, 10), nil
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
