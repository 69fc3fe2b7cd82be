package opengauss

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// routeProgress tells how far a pass has come with the routing.
type routeProgress int

const (
	// routesOpen means that it is being decided, or has yet to be stored.
	routesOpen routeProgress = iota
	// routesRechecked means that a stored refusal stands while rows are looked for again.
	routesRechecked
	// routesSettled means that the stored one is right, so Mycat may be configured from it.
	routesSettled
)

// planRoutes decides a root's next routing, for the status. Mycat is configured only from a routing that
// has been stored, so no restart can forget where a table's rows are. Until the files have a move it is
// decided again on each pass, so none takes effect on an old look.
func (p *pass) planRoutes(ctx context.Context, invalid error) (routeProgress, error) {
	files, filesErr := p.secrets.Remaining(ctx, p.owner, p.model.Names.MycatFiles())
	if filesErr != nil && !apply.IsForeign(filesErr) {
		return routesOpen, filesErr
	}
	stored, last := p.og.Status.Routes, mycat.RoutesInFiles(files)
	if len(last) == 0 {
		last = stored
	}
	family := mycat.NewFamily(p.og, last, p.mentioners(), p.relative)
	rows, complete := p.lookForRows(ctx, family.Departures())
	if !complete {
		if err := refusalsIn(stored...); err != nil {
			return routesRechecked, err
		}
		return routesOpen, status.Problemf(status.ReasonWaiting, "looking for rows in the tables that are to move")
	}

	frozen := cmp.Or(invalid, filesErr, p.checkRewrite(ctx, family.Unmoved(), files))
	if frozen != nil && !lasting(frozen) {
		return routesOpen, frozen
	}
	found := mycat.Findings{Rows: rows, Unfit: map[string]string{}}
	for _, cluster := range append(family.Leaves(), p.key.Name) {
		found.Unfit[cluster] = p.unfit(ctx, cluster, frozen)
	}
	p.routes = family.Route(found)
	for i := range p.routes {
		p.routes[i].Message = status.Clip(p.routes[i].Message)
	}
	if len(stored) == 0 || !equality.Semantic.DeepEqual(mycat.Served(p.key.Name, stored), mycat.Served(p.key.Name, p.routes)) {
		return routesOpen, refusalsIn(p.routes...)
	}
	return routesSettled, refusalsIn(p.routes...)
}

// lookForRows gathers what is known of the departing tables, and reports whether that is all.
func (p *pass) lookForRows(ctx context.Context, departures map[string][]string) (_ map[string]mycat.Rows, complete bool) {
	p.census.keep(p.key, departures)
	found, complete := map[string]mycat.Rows{}, true
	for cluster, keys := range departures {
		rows, known := p.rowsOf(ctx, cluster, keys)
		found[cluster], complete = rows, complete && known
		p.report.After(censusPeriod)
	}
	return found, complete
}

// rowsOf tells which of a cluster's tables are empty, once that is known.
func (p *pass) rowsOf(ctx context.Context, cluster string, keys []string) (_ mycat.Rows, known bool) {
	og := p.relative(cluster)
	if og == nil {
		return mycat.Rows{}, false // Its deletion wakes us.
	}
	other := p.newPass(og)
	if other.blank() {
		return mycat.Rows{Empty: keys}, true
	}
	if status.Paused(og) != nil {
		return mycat.Rows{Failure: "it is paused"}, true
	}
	primary, certs := other.find(og.Status.Primary), p.secrets.Cached(og.Namespace, other.model.Names.MemberCerts())
	if !primary.PodReady || primary.Route != api.Primary || certs == nil {
		// A first routing waits for the root, without which Mycat does not start anyway.
		return mycat.Rows{Failure: "it has no ready primary"}, og != p.og || p.mycatConfig() != nil
	}
	account, err := p.accountOf(ctx, cluster)
	if err != nil {
		return mycat.Rows{Failure: err.Error()}, true
	}
	return p.census.ask(ctx, p.key, cluster, rowQuery{primary: primary.pod, account: account, trust: resources.CertificatesIn(certs.Data).ServerTrust, keys: keys})
}

// blank reports whether the cluster has no data yet, and will start with no rows.
func (p *pass) blank() bool {
	for i := range v1.MaxStandbys + 1 {
		// Until its StatefulSet exists, the cache may not show the claims that an earlier resource left.
		if p.set == nil || p.find(p.model.Names.Member(i)).MayHoldData {
			return false
		}
	}
	bootstrap := p.og.Spec.Bootstrap
	filled := len(bootstrap.SQL) > 0 || bootstrap.Restore != nil || p.og.Status.FromBackup || p.dataAwaited()
	return p.og.Status.Replication.SystemID == "" && !filled
}

// unfit says what must come about for a cluster to be given a table. Proxies that serve are not
// restarted for a leaf that cannot, because they would wait for it.
func (p *pass) unfit(ctx context.Context, cluster string, frozen error) string {
	if frozen != nil {
		return "Mycat can be reconfigured: " + frozen.Error()
	}
	if _, err := p.backend(ctx, cluster); err != nil {
		return "Mycat can log in to it: " + err.Error()
	}
	if og := p.relative(cluster); og != nil && og != p.og && og.Status.ReadyMaster != "1" && p.readyMycat > 0 {
		return "it has a ready primary"
	}
	return ""
}

func refusalsIn(routes ...v1.Route) error {
	var errs, waits []error
	for _, route := range routes {
		if problem := status.Problemf(route.Reason, "%s", route.Message); route.Reason == mycat.ReasonWaiting {
			waits = append(waits, problem)
		} else if route.Reason != "" {
			errs = append(errs, problem)
		}
	}
	return errors.Join(append(errs, waits...)...)
}

// reviewOrigin says what keeps this cluster's tables from being routed as it asks by any Mycat but its
// own. If one of them is not routed to it at all, that also keeps it from being Ready.
func (p *pass) reviewOrigin() error {
	var errs []error
	if obstacle := mycat.CheckOrigin(p.og, p.relative); obstacle != nil {
		p.unrouted = status.Problemf(obstacle.Reason, "%s", obstacle.Message)
		errs = append(errs, p.unrouted)
	} else if root := p.relative(mycat.RootName(p.og)); root != nil {
		if route := routeTo(root, p.key.Name); route.Cluster == "" || !mycat.Serves(route, p.og) {
			p.unrouted = cmp.Or(refusalsIn(route), error(status.Problemf(status.ReasonWaiting, "the root, %s, has yet to route the tables", root.Name)))
			errs = append(errs, p.unrouted)
		}
	}
	for _, other := range p.mentioners() {
		errs = append(errs, refusalsIn(routeTo(other, p.key.Name)))
	}
	return errors.Join(errs...)
}

// announceRoutes tells of a status that has just been stored: what a new leaf's spec does not do, and
// which tables have lost their cluster.
func (p *pass) announceRoutes(routes []v1.Route, newSpec bool) {
	if origin := p.og.Spec.OpenGauss.Origin; newSpec && origin != nil && origin.PVC != "" {
		p.env.Recorder.Eventf(p.og, corev1.EventTypeNormal, "VolumeNotShared",
			"spec.opengauss.origin.pvc: claim %s is not used, because each member has its own volume", origin.PVC)
	}
	for _, last := range p.og.Status.Routes {
		kept := slices.ContainsFunc(routes, func(next v1.Route) bool { return next.Cluster == last.Cluster })
		if !kept && len(routes) > 0 && len(last.Tables) > 0 {
			p.env.Recorder.Eventf(p.og, corev1.EventTypeWarning, "LeafGone",
				"Mycat no longer serves the rows of %s, which has been deleted or has another root", last.Cluster)
		}
	}
}
