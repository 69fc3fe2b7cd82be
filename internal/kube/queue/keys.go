package queue

import (
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/kube"
)

// Itself gives the keys for watching the resource.
func Itself[T kube.Object](obj T) []cache.ObjectName {
	return []cache.ObjectName{cache.MetaObjectToName(obj)}
}

// Referring gives the keys for watching references: the resources that index lists under the name.
func Referring(resources cache.SharedIndexInformer, index string) func(cache.ObjectName) []cache.ObjectName {
	return func(referenced cache.ObjectName) []cache.ObjectName {
		found, _ := resources.GetIndexer().IndexKeys(index, referenced.String())
		keys := make([]cache.ObjectName, len(found))
		for i, key := range found {
			keys[i], _ = cache.ParseObjectName(key)
		}
		return keys
	}
}

// Labelled gives the key for watching children: the resource that a label names. It goes by label and not
// by owner, since pods, claims and kept Secrets do not name the resource as theirs.
func Labelled[T kube.Object](label string) func(T) []cache.ObjectName {
	return func(obj T) []cache.ObjectName {
		if name := obj.GetLabels()[label]; name != "" {
			return []cache.ObjectName{cache.NewObjectName(obj.GetNamespace(), name)}
		}
		return nil
	}
}
