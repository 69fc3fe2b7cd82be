package opengauss

import (
	"context"
	"crypto/rand"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/dbwright/dbwright/internal/kube/apply"
	"github.com/dbwright/dbwright/internal/kube/status"
	"github.com/dbwright/dbwright/internal/naming"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
	"github.com/dbwright/dbwright/pkg/resources/mycat"
)

// syncMycat plays the resource's part as a root, as a leaf, or as neither. No trouble of a proxy keeps
// the resource from being Ready, or holds back another part.
func (p *pass) syncMycat(ctx context.Context) {
	routing := p.reviewOrigin()
	if !mycat.RunsMycat(p.og, p.relative) {
		leaf, err := p.og.Spec.OpenGauss.Origin != nil, p.removeMycat(ctx)
		if leaf || routing != nil {
			p.report.Advise(v1.ConditionRoutingReady, routing)
		}
		if leaf || err != nil {
			p.report.Advise(v1.ConditionMycatReady, errors.Join(err, p.rootsMycat()))
		}
		return
	}

	model, invalid := mycat.FromResource(p.og, p.agentImage)
	p.readyMycat = p.countProxies()
	settled, err := p.planRoutes(ctx)
	p.report.Advise(v1.ConditionRoutingReady, errors.Join(routing, err))
	if len(invalid) > 0 {
		p.report.Advise(v1.ConditionMycatReady, status.Problemf(status.ReasonInvalidSpec, "%v", invalid.ToAggregate()))
		return
	}
	_, serviceErr := p.services.Apply(ctx, p.owner, mycat.Service(model))
	_, budgetErr := p.budgets.Apply(ctx, p.owner, mycat.Budget(model))
	p.report.Advise(v1.ConditionMycatReady, errors.Join(serviceErr, budgetErr, p.syncProxies(ctx, model, settled)))
}

// syncProxies waits for a routing that is about to change, so that one edit restarts the pods once.
func (p *pass) syncProxies(ctx context.Context, model mycat.Model, settled bool) error {
	if !settled {
		return status.Problemf(status.ReasonWaiting, "the routing is being decided")
	}
	if _, err := p.configMaps.Apply(ctx, p.owner, mycat.ConfigMap(model, p.og.Status.Routes)); err != nil {
		return err
	}
	files, filesErr := p.syncMycatFiles(ctx, model)
	if files == nil {
		return filesErr
	}
	set, err := p.statefulSets.Apply(ctx, p.owner, mycat.StatefulSet(model, files))
	if err != nil {
		return errors.Join(filesErr, err)
	}
	return errors.Join(filesErr, p.proxyHealth(set))
}

// syncMycatFiles returns the last good files along with a problem, so that the pods can still be scaled.
func (p *pass) syncMycatFiles(ctx context.Context, model mycat.Model) (*corev1.Secret, error) {
	live, err := p.secrets.Owned(ctx, p.owner, model.Names.MycatFiles())
	if err != nil {
		return nil, err
	}
	var backends []mycat.Backend
	for _, route := range mycat.Served(p.key.Name, p.og.Status.Routes) {
		backend, err := p.backend(ctx, route)
		if err != nil {
			return live, err
		}
		backends = append(backends, backend)
	}
	login, err := p.syncMycatLogin(ctx, model, backends[0].Account.Database)
	if _, lasting := errors.AsType[*status.Problem](err); lasting || apply.IsForeign(err) {
		return live, err
	} else if err != nil {
		return nil, err
	}
	files, err := p.secrets.ApplyOver(ctx, p.owner, live, mycat.Files(model, login, backends, []byte(keptOrRandom(live, mycat.SaltKey))))
	if err != nil {
		return nil, err
	}
	return files, nil
}

// syncMycatLogin generates the clients' password once. An edit to it is input.
func (p *pass) syncMycatLogin(ctx context.Context, model mycat.Model, database string) (mycat.Login, error) {
	name := model.Names.MycatLogin()
	live, err := p.secrets.Owned(ctx, p.owner, name)
	if err != nil {
		return mycat.Login{}, err
	}
	login, err := mycat.NewLogin(keptOrRandom(live, mycat.PasswordKey), database)
	if err != nil {
		return login, status.Problemf(reasonSecretInvalid, "Secret %s: %s %v", name, mycat.PasswordKey, err)
	}
	_, err = p.secrets.ApplyOver(ctx, p.owner, live, mycat.LoginSecret(model, login))
	return login, err
}

func keptOrRandom(secret *corev1.Secret, key string) string {
	if secret != nil && len(secret.Data[key]) > 0 {
		return string(secret.Data[key])
	}
	return rand.Text()
}

func (p *pass) backend(ctx context.Context, route v1.Route) (mycat.Backend, error) {
	names := naming.OpenGauss{Namespace: p.key.Namespace, Name: route.Cluster}
	account, err := p.accountOf(ctx, route.Cluster)
	if err != nil {
		return mycat.Backend{}, err
	}
	if err := mycat.CheckAccount(account); err != nil {
		return mycat.Backend{}, status.Problemf(reasonSecretInvalid, "Secret %s: %v", names.Credentials(), err)
	}
	return mycat.Backend{Names: names, Account: account, Tables: route.Tables}, nil
}

func (p *pass) removeMycat(ctx context.Context) error {
	names := p.model.Names
	return errors.Join(
		p.statefulSets.Remove(ctx, p.owner, names.MycatStatefulSet()),
		p.services.Remove(ctx, p.owner, names.MycatService()),
		p.budgets.Remove(ctx, p.owner, names.MycatBudget()),
		p.configMaps.Remove(ctx, p.owner, names.MycatConfig()),
		p.secrets.Remove(ctx, p.owner, names.MycatFiles()),
		p.secrets.Remove(ctx, p.owner, names.MycatLogin()),
	)
}
