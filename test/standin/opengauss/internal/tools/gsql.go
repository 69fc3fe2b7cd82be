package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/program"
)

var sqlSyntax = program.Syntax{Short: "Ac:d:h:mp:qtU:v:W:X", Long: map[string]string{
	"command": "c:", "dbname": "d:", "host": "h:", "port": "p:", "username": "U:", "password": "W:",
	"no-align": "A", "tuples-only": "t", "quiet": "q", "maintenance": "m",
}}

// SQL runs gsql, on the text of -c or of its input. It prints as with -Atq, and stops at the first error.
func SQL(home program.Home, args []string) error {
	options, operands, err := sqlSyntax.Parse(args)
	if err != nil || len(operands) > 1 {
		return program.NotModelled("gsql " + strings.Join(args, " "))
	}
	o := map[string]string{}
	for _, option := range options {
		o[option.Name] = option.Value
	}
	config, err := pgconn.ParseConfig(fmt.Sprintf("application_name=gsql host='%s' port=%s",
		cmp.Or(o["h"], os.Getenv("PGHOST"), "/tmp"), cmp.Or(o["p"], os.Getenv("PGPORT"), "5432")))
	if err != nil {
		return err
	}
	config.User, config.Password = cmp.Or(o["U"], os.Getenv("PGUSER"), home.User(os.Geteuid())), o["W"]
	config.Database = cmp.Or(o["d"], cmp.Or(operands...), config.Database)
	if _, maintenance := o["m"]; maintenance {
		config.RuntimeParams["options"] = "-c xc_maintenance_mode=on"
	}
	config.OnNotice = func(_ *pgconn.PgConn, n *pgconn.Notice) { fmt.Fprintf(os.Stderr, "%s:  %s\n", n.Severity, n.Message) }
	if o["c"] == "" {
		input, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		o["c"] = string(input)
	}
	ctx := context.Background()
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return program.Exit{Code: 2, Message: "gsql: " + err.Error()}
	}
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, o["c"]).ReadAll()
	for _, result := range results {
		for _, row := range result.Rows {
			fmt.Printf("%s\n", bytes.Join(row, []byte("|")))
		}
	}
	return err
}
