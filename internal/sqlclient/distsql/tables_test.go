package distsql

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestShardsInEveryVersionsSpelling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.Int32Range(1, 999_999_999).Draw(t, "count")
		for format, want := range map[string]int32{
			`{"sharding-count":"%d"}`: count, `{"sharding-count":%d}`: count, "sharding-count=%d": count,
			`{"sharding-count":"%d","zero-padding":"true"}`: 0, "start-offset=1,sharding-count=%d": 0,
		} {
			if got := shardsIn(fmt.Sprintf(format, count)); got != want {
				t.Fatalf("%s gave %d, want %d", format, got, want)
			}
		}
	})
}

func TestARuleOfAnotherShapeFillsWhatFits(t *testing.T) {
	shown := table{
		{"table", "actual_data_sources", "table_sharding_column", "table_sharding_algorithm_type", "table_sharding_algorithm_props"},
		{"theirs", "", "id", "INLINE", `{"algorithm-expression":"theirs_${id % 2}"}`},
	}
	got, err := connect(t, MySQL, answering(MySQL, "SHOW SHARDING TABLE RULES", shown)).Tables(t.Context())
	if diff := cmp.Diff(map[string]Table{"theirs": {Name: "theirs", Column: "id", Algorithm: "inline"}}, got); err != nil || diff != "" {
		t.Errorf("error %v, tables (-want +got):\n%s", err, diff)
	}
}

func TestNamesThatCannotBeWrittenAreRefused(t *testing.T) {
	units := []string{"ds"}
	for want, err := range map[string]error{
		"the table":            Table{"Orders", "id", "mod", 2, units}.Check(),
		"the column":           Table{"t", "a`b", "mod", 2, units}.Check(),
		"the algorithm":        Table{"t", "id", "inline", 2, units}.Check(),
		"needs a shard":        Table{"t", "id", "mod", 0, units}.Check(),
		"the unit":             Table{"t", "id", "mod", 2, []string{"ds_${0..1}"}}.Check(),
		"the split":            Split{"r w", "a", "b"}.Check(),
		"the logical database": CheckDatabaseName("my-shop"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
