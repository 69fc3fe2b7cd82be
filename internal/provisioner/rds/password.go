package rds

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/service/rds"

	"github.com/dbwright/dbwright/internal/provisioner"
)

func (p *pass) wantedPassword() string {
	if p.Settings == nil {
		return p.Password
	}
	return cmp.Or(p.Settings.Login.Password, p.Password)
}

// syncPassword sets the master password if it is not in force, and notes the outcome in the state.
func (p *pass) syncPassword(ctx context.Context, db *database, state *provisioner.State) error {
	password := p.wantedPassword()
	due := password != "" && (password != p.Password || db.passwordFromSnapshot)
	if due || db.passwordQueued {
		state.Pending = append(state.Pending, db.name+": a new master password")
	}
	// It takes a running member to change an Aurora cluster's.
	if !due || !db.status.takesChanges() || db.kind == aurora && !db.hasWriter() {
		return nil
	}
	// RDS sets a password at once in any case, and ApplyImmediately would bring all that is queued forward.
	var err error
	if db.kind.isCluster() {
		_, err = p.client.ModifyDBCluster(ctx, &rds.ModifyDBClusterInput{DBClusterIdentifier: &db.name, MasterUserPassword: &password})
	} else {
		_, err = p.client.ModifyDBInstance(ctx, &rds.ModifyDBInstanceInput{DBInstanceIdentifier: &db.name, MasterUserPassword: &password})
	}
	if err != nil {
		return unlessBusy(plain(err, password))
	}
	state.Login.Password = password
	if db.passwordFromSnapshot {
		_, err = p.client.RemoveTagsFromResource(ctx, &rds.RemoveTagsFromResourceInput{ResourceName: &db.arn, TagKeys: []string{restoredTag}})
	}
	return unlessBusy(plain(err))
}
