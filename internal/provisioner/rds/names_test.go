package rds

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dbwright/dbwright/internal/provisioner"
)

func drawNode(t *rapid.T) provisioner.Node {
	label := rapid.StringMatching(`[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?`)
	name := strings.Join(rapid.SliceOfN(label, 1, 3).Draw(t, "name"), ".")
	return provisioner.Node{Namespace: label.Draw(t, "namespace"), Name: name, UID: rapid.String().Draw(t, "uid")}
}

// lookalikes returns nodes that differ from n only where a careless derivation would not look.
func lookalikes(n provisioner.Node) []provisioner.Node {
	return []provisioner.Node{
		{Namespace: n.Namespace, Name: n.Name + "-a"},
		{Namespace: n.Namespace, Name: n.Name + ".a"},
		{Namespace: n.Namespace + "-a", Name: n.Name},
		{Namespace: n.Namespace, Name: "a-" + n.Name + ".b"},
		{Namespace: n.Namespace + "-a", Name: n.Name + ".b"},
	}
}

func TestDerivedNamesAreValidAndDistinct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string]bool{}
		check := func(name string, longest int) {
			if err := checkIdentifier(name, longest); err != nil || name != strings.ToLower(name) || seen[name] {
				t.Fatalf("%q is invalid or taken: %v", name, err)
			}
			seen[name] = true
		}
		n := drawNode(t)
		for _, n := range append(lookalikes(n), n) {
			check(defaultIdentifier(n), longestMultiAZIdentifier)
		}
		cluster := rapid.StringMatching(`[a-z](-?[a-z0-9]){0,31}`).Draw(t, "cluster")
		for number := range mostAuroraMembers {
			check(memberName(cluster, number+1), longestIdentifier)
		}
		check(finalSnapshotName(cluster, n), longestIdentifier)
		n.UID += "x"
		check(finalSnapshotName(cluster, n), longestIdentifier)
	})
}

func TestTagsFitAndTellNodesApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		installation, n := strings.Repeat("i", rapid.IntRange(1, 128).Draw(t, "length")), drawNode(t)
		ours, err := ownerOf(installation, n)
		if err != nil || len(ours) > longestTagValue {
			t.Fatalf("%s: %v", ours, err)
		}
		for _, other := range lookalikes(n) {
			theirs, _ := ownerOf(installation, other)
			if theirs == ours || ours.sharesNamespace(theirs) != (other.Namespace == n.Namespace) {
				t.Fatalf("%s is mistaken for %s", theirs, ours)
			}
		}
	})
	for _, installation := range []string{"", "a/b", "a,b"} {
		_, err := ownerOf(installation, node)
		wantError(t, err, "the installation's id")
	}
}
