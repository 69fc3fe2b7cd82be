// Package opengauss is the controller of OpenGauss resources. sync.go and steer.go are its tables of
// contents.
package opengauss

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/nodes"
	"github.com/dbwright/dbwright/internal/kube/pods"
	"github.com/dbwright/dbwright/internal/kube/queue"
	"github.com/dbwright/dbwright/internal/kube/refs"
	"github.com/dbwright/dbwright/internal/kube/tasks"
	"github.com/dbwright/dbwright/internal/kube/volumes"
	"github.com/dbwright/dbwright/internal/naming"
	"github.com/dbwright/dbwright/internal/pki"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
	"github.com/dbwright/dbwright/pkg/resources/workload"
)

// Name identifies the controller in flags, logs and metrics.
const Name = "opengauss"

const (
	maxBackoff = 15 * time.Second
	// maxSteerBackoff bounds what an outage of the API server adds to a failover, once it has ended.
	maxSteerBackoff = time.Second
	orderTimeout    = 10 * time.Second
	lossWindow      = time.Second
	// pingAfter is long because pings are most of what an idle controller does. The kernel's cheaper
	// probes often find a lost node sooner.
	pingAfter = 15 * time.Second
	bySecret  = "secret"
	byNode    = "node"
)

// Options configure the controller.
type Options struct {
	// AgentImage holds dbwright-agent and dbwright on its PATH.
	AgentImage string
	// Pods are the controller's own, which NetworkPolicies must admit.
	Pods     resources.ControllerPods
	Dial     pods.Dialer
	Platform workload.Platform
}

// Controller runs the database clusters of OpenGauss resources.
type Controller struct {
	env             *kube.Env
	agentImage      string
	platform        workload.Platform
	controllerPods  resources.ControllerPods
	queue, steering *queue.Driver
	agents          *agents
	orders          *tasks.Runner
	opened          openings
	podWaits        podWaits
	elections       tally
	census          *census
	// mentioning gives the keys of a resource's leaves, and of the roots that route to it.
	mentioning func(cache.ObjectName) []cache.ObjectName
	// backups is nil until the Backup kind is installed and listed.
	backups atomic.Pointer[backups]

	clusters     *apply.Kind[*v1.OpenGauss]
	statefulSets *apply.Kind[*appsv1.StatefulSet]
	pods         *apply.Kind[*corev1.Pod]
	services     *apply.Kind[*corev1.Service]
	configMaps   *apply.Kind[*corev1.ConfigMap]
	secrets      *apply.Kind[*corev1.Secret]
	budgets      *apply.Kind[*policyv1.PodDisruptionBudget]
	policies     *apply.Kind[*networkingv1.NetworkPolicy]
	claims       volumes.Claims
	userSecrets  *refs.Secrets
	refusals     *pods.Refusals
	cordons      *nodes.Cordons
}

// New builds the controller, and asks env for the informers that it needs.
func New(env *kube.Env, options Options) (*Controller, error) {
	clusters := env.Resources.OpenGauss().V1().OpenGausses().TypedInformer()
	c := &Controller{
		env:            env,
		agentImage:     options.AgentImage,
		platform:       options.Platform,
		controllerPods: options.Pods,
		podWaits:       podWaits{since: map[cache.ObjectName]map[podWait]time.Time{}},
		mentioning:     queue.Referring(clusters, byMention),
		clusters:       apply.NewKind(v1.OpenGaussKind, clusters, env.Dbwright.OpenGaussV1().OpenGausses),
		statefulSets:   apply.StatefulSets(env),
		pods:           apply.Pods(env),
		services:       apply.Services(env),
		configMaps:     apply.ConfigMaps(env),
		secrets:        apply.Secrets(env),
		budgets:        apply.Budgets(env),
		policies:       apply.NetworkPolicies(env),
		claims:         volumes.NewClaims(env),
		userSecrets:    refs.NewSecrets(env),
		refusals:       pods.NewRefusals(env),
		cordons:        nodes.NewCordons(env),
	}
	c.queue = queue.New(Name, maxBackoff, c.sync)
	c.steering = queue.New(Name+"-failover", maxSteerBackoff, c.steer)
	c.orders = tasks.NewRunner(orderTimeout, maxSteerBackoff, c.wake)
	c.census = newCensus(options.Dial, c.queue.Add)
	c.agents = newAgents(c.wake, c.wakeForLoss, func(pod *corev1.Pod, authority *pki.Authority) agentClient {
		dial := func(ctx context.Context) (net.Conn, error) {
			return options.Dial(ctx, pods.AddressOf(pod), api.ControlPort)
		}
		return api.NewClient(dial, authority.ClientTLS(api.ControllerName), pingAfter)
	})

	members := env.Owned.Core().V1().Pods().TypedInformer()
	return c, errors.Join(
		c.export(clusters),
		members.AddTypedIndexers(cache.TypedIndexers[*corev1.Pod]{byNode: func(pod *corev1.Pod) ([]string, error) { return []string{pod.Spec.NodeName}, nil }}),
		queue.Watch(c.steering, c.clusters, queue.Itself),
		queue.Watch(c.steering, c.statefulSets, labelled),
		queue.Watch(c.steering, c.pods, labelled),
		queue.Watch(c.steering, c.secrets, labelled),
		queue.Watch(c.steering, c.claims, labelled),
		queue.Watch(c.steering, c.cordons, hostedBy(members)),

		clusters.AddTypedIndexers(cache.TypedIndexers[*v1.OpenGauss]{bySecret: secretsOf, byMention: indexMentions}),
		queue.Watch(c.queue, c.clusters, queue.Itself),
		queue.Watch(c.queue, c.clusters, c.relativesOf),
		queue.Watch(c.queue, c.statefulSets, labelled),
		queue.Watch(c.queue, c.pods, labelled),
		queue.Watch(c.queue, c.services, labelled),
		queue.Watch(c.queue, c.configMaps, labelled),
		queue.Watch(c.queue, c.secrets, withRoots(c, labelled[*corev1.Secret])),
		queue.Watch(c.queue, c.budgets, labelled),
		queue.Watch(c.queue, c.policies, labelled),
		queue.Watch(c.queue, c.claims, labelled),
		queue.Watch(c.queue, c.userSecrets, withRoots(c, queue.Referring(clusters, bySecret))),
		queue.Watch(c.queue, c.refusals, ownersOfSet),
	)
}

// HasSynced reports whether the controller's caches have been filled.
func (c *Controller) HasSynced() bool { return c.queue.HasSynced() && c.steering.HasSynced() }

// Run steers at once and syncs once this replica leads, until ctx ends. It returns when its workers,
// tasks and watches have stopped.
func (c *Controller) Run(ctx context.Context, workers int, leading <-chan struct{}) {
	defer c.agents.close()
	defer c.orders.Close()
	defer c.census.tasks.Close()
	var steering sync.WaitGroup
	defer steering.Wait()
	steering.Go(func() { c.steering.Run(ctx, workers) })
	select {
	case <-leading:
		klog.FromContext(ctx).Info("Starting workers", "workers", workers)
	case <-ctx.Done():
	}
	c.queue.Run(ctx, workers)
}

func (c *Controller) wake(key cache.ObjectName) {
	c.steering.Add(key)
	c.queue.Add(key)
	c.wakeBackups(key)
}

func (c *Controller) wakeBackups(key cache.ObjectName) {
	if backups := c.backups.Load(); backups != nil {
		backups.queue.Add(key)
	}
}

// wakeForLoss steers at once, but describes the loss a little later. Agents are often lost together, and a
// status for each would compete with failovers for the API server.
func (c *Controller) wakeForLoss(key cache.ObjectName) {
	c.steering.Add(key)
	c.queue.AddAfter(key, lossWindow)
	c.wakeBackups(key)
}

func (c *Controller) forget(key cache.ObjectName) {
	c.agents.forget(key)
	c.orders.Forget(key)
	c.opened.forget(key)
	c.podWaits.forget(key)
	c.elections.forget(key)
	c.census.forget(key)
}

// hostedBy gives the keys of the resources that have a pod on a node.
func hostedBy(members cache.SharedIndexInformer) func(node string) []cache.ObjectName {
	return func(node string) (keys []cache.ObjectName) {
		found, _ := members.GetIndexer().ByIndex(byNode, node)
		for _, item := range found {
			if pod, ok := item.(*corev1.Pod); ok {
				keys = append(keys, labelled(pod)...)
			}
		}
		return keys
	}
}

func labelled[T kube.Object](obj T) []cache.ObjectName {
	return queue.Labelled[T](naming.OpenGaussLabel)(obj)
}

// ownersOfSet gives the keys that a StatefulSet may belong to. That of the members has its resource's name.
func ownersOfSet(set cache.ObjectName) []cache.ObjectName {
	if name, ok := naming.OpenGaussOfMycat(set.Name); ok {
		return []cache.ObjectName{set, cache.NewObjectName(set.Namespace, name)}
	}
	return []cache.ObjectName{set}
}

// secretsOf lists the Secrets that a user may supply.
func secretsOf(og *v1.OpenGauss) ([]string, error) {
	var keys []string
	for _, name := range append(bucketSecrets(og), naming.OpenGauss{Name: og.Name}.Credentials(), og.Spec.Credentials.SecretName, og.Spec.TLS.SecretName) {
		if name != "" {
			keys = append(keys, cache.NewObjectName(og.Namespace, name).String())
		}
	}
	return keys, nil
}
