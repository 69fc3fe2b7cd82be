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
