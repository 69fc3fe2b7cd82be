package opengauss

import (
	"cmp"
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
	resources "github.com/dbwright/dbwright/pkg/resources/opengauss"
)

// planRoutes decides a root's next routing, for the status. Mycat is configured only from a routing that
// has been stored, so no restart can forget where a table's rows are.
func (p *pass) planRoutes(ctx context.Context) (settled bool, _ error) {
	stored, family := p.og.Status.Routes, mycat.NewFamily(p.og, p.mentioners(), p.relative)
	found := mycat.Findings{Rows: map[string]mycat.Rows{}, Unfit: map[string]string{}}
	departures, complete := family.Departures(), true
	p.census.keep(p.key, departures)
	for cluster, keys := range departures {
		rows, known := p.rowsOf(ctx, cluster, keys)
		found.Rows[cluster], complete = rows, complete && known
		p.report.After(censusPeriod)
	}
	if !complete {
		// After a restart the answers are likely to be the same, so a stored refusal stands meanwhile.
		p.routes = stored
		if err := refusalsIn(stored...); err != nil {
			return true, err
		}
		return false, status.Problemf(status.ReasonWaiting, "looking for rows in the tables that are to move")
	}
	for _, leaf := range family.Leaves() {
		found.Unfit[leaf] = p.unfit(ctx, leaf)
	}
	p.routes = family.Route(found)
	for i := range p.routes {
		p.routes[i].Message = status.Clip(p.routes[i].Message)
	}
	settled = len(stored) > 0 && equality.Semantic.DeepEqual(mycat.Served(p.key.Name, stored), mycat.Served(p.key.Name, p.routes))
	return settled, refusalsIn(p.routes...)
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
	primary, certs := other.find(og.Status.Primary), p.secrets.Cached(og.Namespace, other.model.Names.MemberCerts())
	if !primary.PodReady || primary.Route != api.Primary || certs == nil {
		// A first routing waits for the root, without which Mycat does not start anyway.
		return mycat.Rows{Failure: "it has no ready primary"}, len(p.og.Status.Routes) > 0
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
	return p.og.Status.Replication.SystemID == "" && len(p.og.Spec.Bootstrap.SQL) == 0
}

// unfit says what a leaf lacks to be given a table. Proxies that serve are not restarted for a leaf
// that cannot, because they would wait for it.
func (p *pass) unfit(ctx context.Context, leaf string) string {
	if _, err := p.backend(ctx, v1.Route{Cluster: leaf}); err != nil {
		return "Mycat can log in to it: " + err.Error()
	}
	if og := p.relative(leaf); og != nil && og.Status.ReadyMaster != "1" && p.readyMycat > 0 {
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
