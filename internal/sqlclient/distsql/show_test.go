package distsql

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAuthorityOverEveryFrontend(t *testing.T) {
	shown := table{{"users", "provider", "props"}, {"admin@%; bare@; near@10.0.0.1", "ALL_PERMITTED", ""}}
	want := Authority{Users: []string{"admin@%", "bare@%", "near@10.0.0.1"}, Privilege: "ALL_PERMITTED"}
	for protocol := range frontends {
		t.Run(string(protocol), func(t *testing.T) {
			got, err := connect(t, protocol, answering(protocol, "SHOW AUTHORITY RULE", shown)).Authority(t.Context())
			if diff := cmp.Diff(want, got); err != nil || diff != "" {
				t.Errorf("error %v, authority (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestMappingsInEveryVersionsSpelling(t *testing.T) {
	for _, props := range []string{`{"user-database-mappings":"a@%\u003db, c@%=d"}`, "{user-database-mappings=a@%=b, c@%=d}"} {
		if got := mappingsIn(props); got != "a@%=b, c@%=d" {
			t.Errorf("%s gave %q", props, got)
		}
	}
}

func TestAResultOfAnotherShapeIsAnError(t *testing.T) {
	for name, shown := range map[string]table{
		"no row":           {{"users", "provider", "props"}},
		"a renamed column": {{"grantees", "provider", "props"}, {"admin@%", "ALL_PERMITTED", ""}},
		"a short row":      {{"users", "provider", "props"}, {"admin@%"}},
	} {
		t.Run(name, func(t *testing.T) {
			conn := connect(t, PostgreSQL, answering(PostgreSQL, "SHOW AUTHORITY RULE", shown))
			if got, err := conn.Authority(t.Context()); err == nil {
				t.Errorf("got %v and no error", got)
			}
		})
	}
}

func TestVariablesReadAsTheFileDoes(t *testing.T) {
	const frontend = "proxy_frontend_database_protocol_type"
	for _, tc := range []struct {
		name  string
		shown table
		want  map[string]string
	}{
		{"underscores become hyphens", table{{"sql_show", "true"}, {frontend, ""}}, map[string]string{"sql-show": "true", protocolProp: ""}},
		{"the session's state is no prop", table{{"cached_connections", "0"}, {"transaction_type", "LOCAL"}}, map[string]string{}},
		{"5.3.2 misnames a prop", table{{"check_table_meta_data_enabled", "true"}}, map[string]string{"check-table-metadata-enabled": "true"}},
		{"5.3 shows the frontend as written", table{{frontend, "postgresql"}}, map[string]string{protocolProp: "PostgreSQL"}},
		{
			"5.4.1 shows the frontend as an object",
			table{{frontend, "org.apache.shardingsphere.infra.database.opengauss.type.OpenGaussDatabaseType@5e3a8624"}},
			map[string]string{protocolProp: "openGauss"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			shown := append(table{{"variable_name", "variable_value"}}, tc.shown...)
			got, err := connect(t, MySQL, answering(MySQL, "SHOW DIST VARIABLES", shown)).Variables(t.Context())
			if diff := cmp.Diff(tc.want, got); err != nil || diff != "" {
				t.Errorf("error %v, props (-want +got):\n%s", err, diff)
			}
		})
	}
}
