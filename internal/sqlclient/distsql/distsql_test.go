package distsql

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"
)

func TestTheEnvironmentPlaysNoPart(t *testing.T) {
	for name, value := range map[string]string{"PGDATABASE": "other", "PGSSLMODE": "require", "PGSERVICE": "missing"} {
		t.Setenv(name, value)
	}
	connect(t, PostgreSQL, func(s script) { s.md5Challenge(version30); s.admit() })
}

func TestOpenGaussMayAskForMD5(t *testing.T) {
	connect(t, OpenGauss, func(s script) { s.md5Challenge(version351); s.admit() })
}

func TestFailedLogins(t *testing.T) {
	hangUp := func(s script, code, message string) {
		s.send(&pgproto3.ErrorResponse{Severity: "FATAL", Code: code, Message: message})
		_ = s.conn.Close()
	}
	denied := ErrDenied.Error()
	for _, tc := range []struct {
		name     string
		protocol Protocol
		steps    func(script)
		want     string
	}{
		{"MySQL refuses the login", MySQL, func(s script) {
			s.mysqlChallenge()
			s.mysqlSend(2, "\xff\x15\x04#28000Access denied")
		}, denied},
		{"MySQL is full", MySQL, func(s script) {
			s.mysqlChallenge()
			s.mysqlSend(2, "\xff\x10\x04#08004Too many connections")
		}, "Too many connections (SQLSTATE 08004)"},
		{"MySQL asks for the password itself", MySQL, func(s script) {
			s.mysqlChallenge()
			s.mysqlSend(2, "\xfemysql_clear_password\x00")
		}, "clear text"},
		{"PostgreSQL does not know the user", PostgreSQL, func(s script) {
			s.md5Challenge(version30)
			hangUp(s, "28000", "unknown username: admin")
		}, denied},
		{"PostgreSQL asks for the password itself", PostgreSQL, func(s script) {
			s.expectStartup(version30)
			s.send(&pgproto3.AuthenticationCleartextPassword{})
		}, "unsupported login method"},
		{"a refusal quotes the password", PostgreSQL, func(s script) {
			s.md5Challenge(version30)
			hangUp(s, "58000", "cannot use "+password)
		}, "cannot use *** (SQLSTATE 58000)"},
		{"openGauss refuses the password", OpenGauss, func(s script) {
			s.sha256Challenge()
			hangUp(s, "28P01", "password authentication failed")
		}, denied},
		{"openGauss refuses before any challenge", OpenGauss, func(s script) {
			s.expectStartup(version351)
			hangUp(s, "53300", "too many clients")
		}, "too many clients"},
		{"openGauss asks for endless work", OpenGauss, func(s script) {
			s.expectStartup(version351)
			s.write(saltedHead + "1602c58e\xff\xff\xff\xff")
		}, "malformed"},
		{"openGauss's nonce is not hexadecimal", OpenGauss, func(s script) {
			s.expectStartup(version351)
			s.write(saltedHead + "nonsense\x00\x00\x27\x10")
		}, "malformed"},
		{"a web server answers", PostgreSQL, func(s script) {
			s.expectStartup(version30)
			s.write("HTTP/1.1 400 Bad Request\r\n")
		}, "body length"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			_, err := Connect(t.Context(), play(t, tc.steps), Login{Protocol: tc.protocol, User: "admin", Password: password})
			if err == nil || !strings.Contains(err.Error(), tc.want) || errors.Is(err, ErrDenied) != (tc.want == denied) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
}

func TestAnUnknownFrontendIsNotDialled(t *testing.T) {
	if _, err := Connect(t.Context(), nil, Login{Protocol: "Oracle"}); err == nil {
		t.Error("got no error")
	}
}

func TestTheContextEndsAWaitForASilentProxy(t *testing.T) {
	for protocol := range frontends {
		t.Run(string(protocol)+" login", func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			_, err := Connect(ctx, play(t, func(script) { cancel() }), Login{Protocol: protocol, User: "admin", Password: password})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
		t.Run(string(protocol)+" statement", func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			conn := connect(t, protocol, func(s script) { s.awaitStatement(protocol, "SHOW AUTHORITY RULE"); cancel() })
			if _, err := conn.Authority(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestARefusedStatementLeavesTheSessionUsable(t *testing.T) {
	conn := connect(t, PostgreSQL, func(s script) {
		s.awaitStatement(PostgreSQL, "SHOW AUTHORITY RULE")
		s.send(&pgproto3.ErrorResponse{Code: "42000", Message: "syntax error"}, ready)
		s.expect("Q\x00\x00\x00\x18SHOW DIST VARIABLES\x00")
		s.postgresResult(table{{"variable_name", "variable_value"}, {"sql_show", "true"}})
	})
	if _, err := conn.Authority(t.Context()); err == nil || !strings.Contains(err.Error(), "syntax error") {
		t.Errorf("got %v, want the proxy's refusal", err)
	}
	if props, err := conn.Variables(t.Context()); err != nil || props["sql-show"] != "true" {
		t.Errorf("got %v, %v", props, err)
	}
}
