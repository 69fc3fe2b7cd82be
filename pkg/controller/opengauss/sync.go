package opengauss

import (
	"cmp"
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/failover"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/pki"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// sync takes one resource's objects a step further, and describes it. Every way that a pass can go is
// visible here. It runs on the leader alone, and leaves the record to steer.
func (c *Controller) sync(ctx context.Context, key cache.ObjectName) (time.Duration, error) {
	og := c.clusters.Cached(key.Namespace, key.Name)
	if gone(og) {
		c.forget(key)
		if og == nil {
			return 0, nil
		}
		return 0, c.newPass(og).reclaim(ctx) // The garbage collector removes all but the data.
	}

	if rest := quietLeft(og); rest > 0 {
		return rest, nil // A write of the status would conflict with the election's.
	}

	p := c.newPass(og)
	if pause := status.Paused(og); pause != nil {
		return p.standBy(ctx, pause)
	}
	if refusal := cmp.Or(p.admit(ctx), p.awaitKept(ctx)); refusal != nil {
		p.report.Add(v1.ConditionWorkloadReady, refusal)
		p.report.Conclude(nil)
		return p.finish(ctx, p.og.Status)
	}
	p.report.Run(ctx,
		status.Part{Condition: v1.ConditionCredentialsReady, Sync: p.syncCredentials},
		status.Part{Condition: v1.ConditionCertificatesReady, Sync: p.syncCertificates},
	)
	p.syncPolicy(ctx)
	if err := p.observe(ctx); err != nil {
		return 0, err
	}
	if next, _ := p.cluster.Next(); next.Electing() && !p.cluster.Record.Electing() {
		return quietPeriod, nil // Likewise, as steer is opening one.
	}
	p.report.Run(ctx,
		status.Part{Condition: v1.ConditionStorageReady, Sync: p.syncClaims},
		status.Part{Condition: v1.ConditionWorkloadReady, Sync: p.syncWorkload},
	)
	if p.cluster.Connecting() {
		// To act now would take a member for dead that has merely not been asked. Its answer wakes us.
		status.AnnounceSynced(c.env.Recorder, og, p.owner, false)
		return p.report.Again, p.report.Err
	}
	p.report.Run(ctx,
		status.Part{Condition: v1.ConditionServicesReady, Sync: p.syncServices},
		status.Part{Condition: v1.ConditionPodsCurrent, Sync: p.syncPods},
		status.Part{Condition: v1.ConditionParametersApplied, Sync: p.syncParameters},
	)
	p.syncRestore(ctx) // It completes the account, which reviewOrders sends.
	p.guardEmptyVolumes()
	p.syncArchive(ctx)
	p.reviewOrders(ctx)
	p.reviewAccount()
	p.syncMycat(ctx)
	return p.finish(ctx, p.nextStatus())
}

// pass is the state of one sync or steer. Each part leaves here what later ones need.
type pass struct {
	*Controller
	key    cache.ObjectName
	og     *v1.OpenGauss
	model  resources.Model
	report status.Report
	// invalid is set if the model must not be built from.
	invalid error
	// owner writes what goes with the resource, and keeper what outlives it.
	owner, keeper apply.Owner

	account api.Account
	// credentialsVersion is that of the NAME-credentials which holds the account.
	credentialsVersion string
	// userCredentials means that NAME-credentials is the user's own.
	userCredentials bool
	authority       *pki.Authority
	serverTrust     []byte

	// backupSummary and fromBackup are for the status.
	backupSummary *v1.BackupSummary
	fromBackup    bool

	set     *appsv1.StatefulSet
	members []member
	cluster failover.Cluster
	// claimed is the number of members, from the first, whose claims a pod may be given.
	claimed int
	// guarded means that the members have their NetworkPolicy, or need none.
	guarded bool

	// routes is the next routing of the resource's own Mycat.
	routes     []v1.Route
	readyMycat int
	// unrouted says why a leaf's tables are not all routed to it.
	unrouted error
	// upstreams means that the upstream operator runs the resource.
	upstreams bool
}

func (c *Controller) newPass(og *v1.OpenGauss) *pass {
	model, errs := resources.FromResource(og, c.agentImage)
	owner := c.clusters.Owner(og, model.Names.Labels())
	p := &pass{Controller: c, key: cache.MetaObjectToName(og), og: og, model: model, owner: owner, keeper: owner.Keeping(model.Names.Labels())}
	p.userCredentials = og.Status.UserCredentials
	if len(errs) > 0 {
		p.invalid = status.Problemf(status.ReasonInvalidSpec, "%v", errs.ToAggregate())
	}
	if set := c.statefulSets.Cached(og.Namespace, model.Names.StatefulSet()); set != nil && owner.Owns(set) {
		p.set = set
	}
	return p
}

// finish writes the status, also after a failure, which is when users read it.
func (p *pass) finish(ctx context.Context, computed v1.OpenGaussStatus) (time.Duration, error) {
	next := p.og.DeepCopy()
	next.Status = computed
	next.Status.ObservedGeneration = next.Generation
	next.Status.Conditions = p.report.Conditions(p.og.Status.Conditions, next.Generation)
	if !p.upstreams { // Its database may well be serving, and the word for that is not ours.
		next.Status.State = p.state()
	}

	var err error
	var newSpec bool
	// Only the status remembers that the credentials were the user's.
	if !p.report.Stale && (p.userCredentials || !p.report.CanWait(p.queue, p.owner, p.og.Status.ObservedGeneration)) {
		if err = status.Write(ctx, p.clusters, p.env.Dbwright.OpenGaussV1().OpenGausses(next.Namespace), p.og, next); err == nil {
			status.Announce(p.env.Recorder, next, p.og.Status.Conditions, next.Status.Conditions)
			p.announceMembers(p.og.Status.Members, next.Status.Members)
			p.announceAccount(next.Status)
			acted := p.members != nil && p.invalid == nil
			p.announceRoutes(next.Status.Routes, acted && p.og.Status.ObservedGeneration != next.Generation)
			newSpec = acted && !p.bootstrapEdited() && status.Changed(p.og.Status.ObservedGeneration, next.Generation)
		}
	}
	status.AnnounceSynced(p.env.Recorder, next, p.owner, newSpec)
	return p.report.Again, errors.Join(p.report.Err, err)
}
