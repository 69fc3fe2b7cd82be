//go:build e2e

package harness

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/jsonpath"
)

// Field returns a part of an object or a list as "kubectl get -o jsonpath" would, such as
// Field("pod/demo-0", "{.spec.nodeName}"). An object that does not exist gives "".
func (ns *Namespace) Field(object, path string) string {
	ns.t.Helper()
	kind, name, _ := strings.Cut(object, "/")
	request := ns.get(kind)
	if request == nil {
		return ns.Kubectl("get", object, "--ignore-not-found", "-o", "jsonpath="+path)
	}
	if name != "" {
		request.Name(name)
	}
	return ns.read(request, path)
}

// get begins a request for a kind that tests poll, since running kubectl so often would take a core.
func (ns *Namespace) get(kind string) *rest.Request {
	core := ns.Kube.CoreV1().RESTClient().Get().Namespace(ns.Name)
	switch kind {
	case "og":
		return ns.Dbwright.OpenGaussV1().RESTClient().Get().Namespace(ns.Name).Resource("opengausses")
	case "pod", "pods":
		return core.Resource("pods")
	case "pvc":
		return core.Resource("persistentvolumeclaims")
	case "events":
		return core.Resource("events")
	}
	return nil
}

func (ns *Namespace) read(request *rest.Request, path string) string {
	ns.t.Helper()
	body, err := request.SetHeader("Accept", "application/json").Timeout(patience).DoRaw(context.Background())
	if apierrors.IsNotFound(err) {
		return ""
	}
	Check(ns.t, err)
	var object map[string]any
	Check(ns.t, json.Unmarshal(body, &object))
	var out strings.Builder
	template := jsonpath.New("").AllowMissingKeys(true)
	Check(ns.t, template.Parse(path))
	Check(ns.t, template.Execute(&out, object))
	return strings.TrimSpace(out.String())
}

// AwaitField waits until Field returns want.
func (ns *Namespace) AwaitField(object, path, want string) {
	ns.t.Helper()
	Eventually(ns.t, func() error { return Differs(object+" "+path, ns.Field(object, path), want) })
}

// AwaitEvent waits for an event of that reason from the controller, which mentions text.
func (ns *Namespace) AwaitEvent(reason, text string) {
	ns.t.Helper()
	Eventually(ns.t, func() error {
		events := ns.get("events").Param("fieldSelector", "source=dbwright,reason="+reason)
		return Lacks(reason+" events", ns.read(events, "{.items[*].message}"), text)
	})
}
