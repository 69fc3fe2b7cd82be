//go:build e2e

package rds

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dbwright/dbwright/internal/provisioner"
	standin "github.com/dbwright/dbwright/test/standin/rds"
)

// documentedActions returns what the manual's IAM policy allows, in order.
func documentedActions(t *testing.T) (actions []string) {
	t.Helper()
	manual, err := os.ReadFile("../../../docs/aws.md")
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ := strings.Cut(string(manual), "```json")
	var policy struct{ Statement []struct{ Action []string } }
	if err := json.NewDecoder(strings.NewReader(text)).Decode(&policy); err != nil {
		t.Fatal(err)
	}
	for _, statement := range policy.Statement {
		actions = append(actions, statement.Action...)
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

// neededActions returns what IAM must allow for calls, in order.
func neededActions(calls []standin.Call) (actions []string) {
	for _, call := range calls {
		actions = append(actions, "rds:"+call.Action)
		if call.Params.Has("Tags.Tag.1.Key") {
			actions = append(actions, "rds:AddTagsToResource")
		}
		if call.Params.Has("FinalDBSnapshotIdentifier") {
			actions = append(actions, map[string]string{"DeleteDBInstance": "rds:CreateDBSnapshot", "DeleteDBCluster": "rds:CreateDBClusterSnapshot"}[call.Action])
		}
	}
	slices.Sort(actions)
	return slices.Compact(actions)
}

// checkPolicy runs after every test.
func checkPolicy(t *testing.T, calls []standin.Call) {
	t.Helper()
	allowed := documentedActions(t)
	for _, action := range neededActions(calls) {
		if !slices.Contains(allowed, action) {
			t.Errorf("the policy in docs/aws.md lacks %s", action)
		}
	}
}

func TestThePolicyAllowsNothingNeedless(t *testing.T) {
	var calls []standin.Call
	for _, k := range []kind{loneInstance, aurora} {
		w := running(t, k)
		w.request.FinalSnapshot = true
		w.destroy()
		w.edit("@snapshot-identifier=" + w.Snapshots()[0])
		w.newNode(provisioner.Node{Namespace: node.Namespace, Name: "copy"})
		w.settle()
		calls = append(calls, w.Calls()...)
	}
	same(t, "the policy's actions", documentedActions(t), neededActions(calls))
}
