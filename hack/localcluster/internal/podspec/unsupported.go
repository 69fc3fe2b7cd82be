// Package podspec reads a pod's spec as a kubelet would. It does no I/O.
package podspec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Unsupported names the fields of spec that the node would otherwise ignore in silence.
// It goes by lists of what is known to work, so a field that Kubernetes adds later is refused too.
func Unsupported(spec *corev1.PodSpec) []string {
	var r refusals
	only(&r, "spec", spec, `volumes initContainers containers restartPolicy terminationGracePeriodSeconds
		dnsPolicy securityContext hostname subdomain hostAliases serviceAccountName serviceAccount automountServiceAccountToken
		imagePullSecrets enableServiceLinks readinessGates os resources
		nodeName nodeSelector affinity tolerations topologySpreadConstraints schedulerName
		priority priorityClassName preemptionPolicy`)
	r.refuse(spec.DNSPolicy == corev1.DNSDefault || spec.DNSPolicy == corev1.DNSNone, "spec.dnsPolicy")
	only(&r, "spec.securityContext", spec.SecurityContext,
		"runAsUser runAsGroup runAsNonRoot supplementalGroups fsGroup fsGroupChangePolicy seccompProfile")
	for _, v := range spec.Volumes {
		r.volume(fmt.Sprintf("spec.volumes[%s]", v.Name), &v.VolumeSource)
	}
	for _, c := range spec.InitContainers {
		r.container(fmt.Sprintf("spec.initContainers[%s]", c.Name), &c)
	}
	for _, c := range spec.Containers {
		r.container(fmt.Sprintf("spec.containers[%s]", c.Name), &c)
	}
	return r
}

type refusals []string

func (r *refusals) refuse(when bool, path string) {
	if when {
		*r = append(*r, path)
	}
}

// only refuses each field that is set in value, unless its JSON name is among the words of supported.
func only[T any](r *refusals, path string, value *T, supported string) {
	if value == nil {
		return
	}
	for field, v := range reflect.ValueOf(value).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		off := v.IsZero() || (v.Kind() == reflect.Slice && v.Len() == 0)
		// The callers check inlined structs, which have no name, by themselves.
		r.refuse(!off && name != "" && !slices.Contains(strings.Fields(supported), name), path+"."+name)
	}
}

func (r *refusals) container(path string, c *corev1.Container) {
	only(r, path, c, `name image imagePullPolicy command args workingDir ports env resources resizePolicy volumeMounts
		startupProbe livenessProbe readinessProbe terminationMessagePath terminationMessagePolicy securityContext lifecycle`)
	if c.Lifecycle != nil {
		only(r, path+".lifecycle", c.Lifecycle, "preStop")
		only(r, path+".lifecycle.preStop", c.Lifecycle.PreStop, "sleep exec")
	}
	for _, port := range c.Ports {
		only(r, path+".ports", &port, "name containerPort protocol hostIP") // hostIP means nothing without hostPort
	}
	for _, env := range c.Env {
		only(r, fmt.Sprintf("%s.env[%s].valueFrom", path, env.Name), env.ValueFrom, "fieldRef resourceFieldRef secretKeyRef configMapKeyRef")
	}
	for _, mount := range c.VolumeMounts {
		only(r, fmt.Sprintf("%s.volumeMounts[%s]", path, mount.Name), &mount, "name mountPath readOnly subPath")
	}
	r.probe(path+".startupProbe", c.StartupProbe)
	r.probe(path+".livenessProbe", c.LivenessProbe)
	r.probe(path+".readinessProbe", c.ReadinessProbe)
	if security := c.SecurityContext; security != nil {
		// privileged is accepted and grants nothing, so that no pod can change this machine.
		only(r, path+".securityContext", security, `runAsUser runAsGroup runAsNonRoot readOnlyRootFilesystem
			capabilities privileged allowPrivilegeEscalation seccompProfile`)
		only(r, path+".securityContext.capabilities", security.Capabilities, "drop")
		r.refuse(ptr.Deref(security.AllowPrivilegeEscalation, false), path+".securityContext.allowPrivilegeEscalation")
	}
}

func (r *refusals) probe(path string, probe *corev1.Probe) {
	if probe != nil {
		only(r, path, probe, "initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold")
		only(r, path, &probe.ProbeHandler, "httpGet tcpSocket exec")
	}
}

func (r *refusals) volume(path string, v *corev1.VolumeSource) {
	only(r, path, v, "emptyDir secret configMap downwardAPI projected persistentVolumeClaim")
	only(r, path+".emptyDir", v.EmptyDir, "medium sizeLimit")
	r.refuse(v.EmptyDir != nil && strings.HasPrefix(string(v.EmptyDir.Medium), string(corev1.StorageMediumHugePages)),
		path+".emptyDir.medium")
	if projected := Projection(v); projected != nil {
		for _, source := range projected.Sources {
			only(r, path, &source, "secret configMap downwardAPI serviceAccountToken")
			for _, item := range ptr.Deref(source.DownwardAPI, corev1.DownwardAPIProjection{}).Items {
				only(r, path+".downwardAPI", &item, "path fieldRef mode")
			}
		}
	}
}
