package mycat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

// world is the resources of a namespace. The first is the root that is routed.
type world []*v1.OpenGauss

func root(name string, tables ...string) *v1.OpenGauss {
	return &v1.OpenGauss{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1.OpenGaussSpec{OpenGauss: v1.Topology{Mycat: &v1.Mycat{Replicas: 1}, Tables: tables}}}
}

func leaf(name, master string, tables ...string) *v1.OpenGauss {
	og := root(name, tables...)
	og.Spec.OpenGauss.Origin = &v1.Origin{Master: master, MycatCluster: master + "-mycat-sts"}
	return og
}

func (w world) find(name string) *v1.OpenGauss {
	if i := slices.IndexFunc(w, func(og *v1.OpenGauss) bool { return og.Name == name }); i >= 0 {
		return w[i]
	}
	return nil
}

// route stores and returns the next routing. The tables in filled, as "CLUSTER:KEY", hold rows.
func (w world) route(filled []string) []v1.Route {
	family, found := NewFamily(w[0], w[0].Status.Routes, w[1:], w.find), Findings{Rows: map[string]Rows{}}
	for cluster, keys := range family.Departures() {
		found.Rows[cluster] = Rows{Empty: slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(filled, cluster+":"+key) })}
	}
	w[0].Status.Routes = family.Route(found)
	return w[0].Status.Routes
}

func homeOf(routes []v1.Route, key string) (homes []string) {
	for _, route := range routes {
		for _, table := range route.Tables {
			if TableKey(table) == key {
				homes = append(homes, route.Cluster)
			}
		}
	}
	return homes
}

var (
	someTables = []string{"a", "A", "b", "c", "straße", "STRASSE"}
	someKeys   = []string{"A", "B", "C", "STRASSE"}
)

// anyWorld draws a root, and leaves with any tables and origins.
func anyWorld(t *rapid.T) world {
	tables := rapid.SliceOfN(rapid.SampledFrom(someTables), 0, 2)
	w := world{root("r", tables.Draw(t, "tables")...)}
	for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"x", "y", "z"}), rapid.ID).Draw(t, "leaves") {
		og := leaf(name, rapid.SampledFrom([]string{"r", "r", "r", "x", "missing", ""}).Draw(t, "master"), tables.Draw(t, "tables")...)
		if RootName(og) == "" {
			og.Spec.OpenGauss.Origin, og.Spec.OpenGauss.Mycat = nil, nil
		}
		w = append(w, og)
	}
	return w
}

func TestRoutingForgetsItsHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stored []v1.Route
		for range rapid.IntRange(1, 4).Draw(t, "steps") {
			w := anyWorld(t)
			w[0].Status.Routes = stored
			stored = w.route(nil)
		}
		// The last specs hold no mistake.
		w := world{root("r"), leaf("x", "r"), leaf("y", "r")}[:rapid.IntRange(1, 3).Draw(t, "clusters")]
		for _, table := range rapid.SliceOfDistinct(rapid.SampledFrom(someTables), TableKey).Draw(t, "tables") {
			spec := &w[rapid.IntRange(0, len(w)-1).Draw(t, "home")].Spec.OpenGauss
			spec.Tables = append(spec.Tables, table)
		}
		want := w.route(nil)

		slices.Reverse(w[1:])
		for _, og := range w {
			slices.Reverse(og.Spec.OpenGauss.Tables)
		}
		w[0].Status.Routes = stored
		if diff := cmp.Diff(want, w.route(nil)); diff != "" {
			t.Fatalf("-afresh +after a history:\n%s", diff)
		}
	})
}

func TestNoTableLeavesItsRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := anyWorld(t).route(nil), anyWorld(t)
		key := rapid.SampledFrom(someKeys).Draw(t, "filled")
		home := append(homeOf(before, key), "r")[0]
		filled := []string{home + ":" + key}
		after[0].Status.Routes = before
		routes := after.route(filled)

		if now := append(homeOf(routes, key), "r")[0]; now != home && after.find(home) != nil {
			t.Fatalf("%s moved from %s to %s", key, home, now)
		}
		for _, key := range someKeys {
			if homes := homeOf(routes, key); len(homes) > 1 {
				t.Fatalf("%s is on %v, which Mycat would not load", key, homes)
			}
		}
		if diff := cmp.Diff(Served("r", routes), Served("r", after.route(filled))); diff != "" {
			t.Fatalf("a second pass changed the routing:\n%s", diff)
		}
	})
}

func TestCheckOrigin(t *testing.T) {
	for want, w := range map[string]world{
		"<nil>":                        {leaf("a", "b"), root("b")},
		"OriginCycle .* a -> a;":       {leaf("a", "a")},
		"OriginCycle .* b -> c -> a;":  {leaf("a", "b"), leaf("b", "c"), leaf("c", "a")},
		"LeafOfLeaf .* a leaf of c;":   {leaf("a", "b"), leaf("b", "c"), leaf("c", "b")},
		"LeafOfLeaf .* a leaf of gone": {leaf("a", "b"), leaf("b", "gone")},
		`RootMissing .* ""`:            {leaf("a", "")},
	} {
		if got := fmt.Sprint(CheckOrigin(w[0], w.find)); !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRefusalOfManyTablesIsShort(t *testing.T) {
	tables := strings.Fields("a b c d e f g")
	routes := world{root("r"), leaf("x", "r", tables...), leaf("y", "r", tables...)}.route(nil)
	const want = `each of the tables "a", "b", "c", "d", "e", and 2 more is claimed by x and y, and stays on r until only one lists it`
	if routes[1].Message != want || routes[2].Message != want || len(routes[1].Tables) > 0 {
		t.Errorf("got %+v", routes)
	}
}
