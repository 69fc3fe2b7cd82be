package opengauss

import (
	"encoding/json"

	"github.com/dbwright/dbwright/internal/kube/status"
	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const reasonNotRun = "NotRun"

// bootstrapVersion identifies the parts of spec.bootstrap that act only at the first start.
func (p *pass) bootstrapVersion() string {
	restore, _ := json.Marshal(p.og.Spec.Bootstrap.Restore) // It was decoded from JSON.
	return digest("%q %s", p.og.Spec.Bootstrap.SQL, restore)
}

// bootstrapEdited reports whether those have changed since the data was made. To remove them is no change.
func (p *pass) bootstrapEdited() bool {
	s, spec := p.og.Status, p.og.Spec.Bootstrap
	return (spec.Restore != nil || len(spec.SQL) > 0) && s.Replication.SystemID != "" && s.BootstrapVersion != "" && s.BootstrapVersion != p.bootstrapVersion()
}

// reviewBootstrap says that such an edit does not run, and returns the digest for the status.
func (p *pass) reviewBootstrap() string {
	if !p.bootstrapEdited() {
		return p.bootstrapVersion()
	}
	switch spec := p.og.Spec.Bootstrap; {
	case spec.Restore != nil:
		p.report.Add(v1.ConditionBootstrapCurrent, status.Advisef(reasonNotRun,
			"spec.bootstrap.restore has changed since the data was made, and acts only at the first start; restore under another name, and undo or remove it here"))
	case len(spec.SQL) > 0:
		p.report.Add(v1.ConditionBootstrapCurrent, status.Advisef(reasonNotRun,
			"spec.bootstrap.sql has changed since the data was made, and runs only at the first start; run the change yourself, and undo the edit or remove the field"))
	}
	return p.og.Status.BootstrapVersion
}
