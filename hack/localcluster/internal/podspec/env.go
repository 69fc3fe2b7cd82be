package podspec

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Env is a container's environment, by name.
type Env map[string]string

// Env resolves the variables of c on top of base. Each may refer to base and to those before it.
func (s Sources) Env(pod *corev1.Pod, c *corev1.Container, base Env) (Env, error) {
	env := Env{}
	maps.Copy(env, base)
	for _, v := range c.Env {
		var err error
		switch from := v.ValueFrom; {
		case from == nil:
			env[v.Name] = env.Expand(v.Value)
		case from.FieldRef != nil:
			env[v.Name], err = Field(pod, from.FieldRef.FieldPath)
		case from.ResourceFieldRef != nil:
			env[v.Name], err = s.Resource(pod, c, from.ResourceFieldRef)
		case from.SecretKeyRef != nil:
			ref := from.SecretKeyRef
			err = env.setFromKey(v.Name, s.Secret, pod.Namespace, ref.Name, ref.Key, ref.Optional)
		case from.ConfigMapKeyRef != nil:
			ref := from.ConfigMapKeyRef
			err = env.setFromKey(v.Name, s.ConfigMap, pod.Namespace, ref.Name, ref.Key, ref.Optional)
		}
		if err != nil {
			return nil, err
		}
	}
	return env, nil
}

func (e Env) setFromKey(variable string, get func(namespace, name string) (Data, error), namespace, name, key string, optional *bool) error {
	data, err := get(namespace, name)
	value, found := data[key]
	switch {
	case found:
		e[variable] = string(value)
	case ptr.Deref(optional, false):
	case err != nil:
		return err
	default:
		return fmt.Errorf("couldn't find key %s in %s/%s", key, namespace, name)
	}
	return nil
}

var reference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// Expand replaces each $(NAME) that is defined and leaves the others as they are. $$ stands for $.
func (e Env) Expand(text string) string {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if match == "$$" {
			return "$"
		}
		if value, found := e[match[2:len(match)-1]]; found {
			return value
		}
		return match
	})
}

// Over gives the environment as NAME=VALUE entries, with defaults in that form for the names it lacks.
func (e Env) Over(defaults []string) []string {
	merged := Env{}
	for _, entry := range defaults {
		name, value, _ := strings.Cut(entry, "=")
		merged[name] = value
	}
	maps.Copy(merged, e)
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		entries = append(entries, name+"="+merged[name])
	}
	return entries
}

// Argv joins the container's command and arguments with the image's. A command of the container's own
// discards the image's arguments too.
func (e Env) Argv(c *corev1.Container, entrypoint, cmd []string) []string {
	var own []string
	for _, word := range slices.Concat(c.Command, c.Args) {
		own = append(own, e.Expand(word))
	}
	switch {
	case len(c.Command) > 0:
		return own
	case len(c.Args) > 0:
		return slices.Concat(entrypoint, own)
	}
	return slices.Concat(entrypoint, cmd)
}
