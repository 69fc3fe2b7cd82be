package main

import (
	"crypto/tls"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net"
	"slices"
	"time"

	"github.com/go-sql-driver/mysql"
)

// A script is the mysql command, as an entry script uses it.
type script struct {
	host, port string
	account    login
	secure     *tls.Config
}

type row = map[string]string

// query logs in as root without a password, and uses the account only after error 1045.
func (s script) query(statement string) ([]row, error) {
	rows, err := s.queryAs(login{user: rootUser}, statement)
	if said, ok := errors.AsType[*mysql.MySQLError](err); ok && said.Number == accessDenied {
		return s.queryAs(s.account, statement)
	}
	return rows, err
}

func (s script) queryAs(as login, statement string) (rows []row, _ error) {
	config := mysql.NewConfig()
	config.User, config.Passwd, config.TLS, config.Logger = as.user, as.password, s.secure, &mysql.NopLogger{}
	config.Net, config.Addr = "tcp", net.JoinHostPort(s.host, s.port)
	config.Timeout, config.ReadTimeout = peerTimeout, 15*time.Second
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	db := sql.OpenDB(connector)
	defer db.Close()
	result, err := db.Query(statement)
	if err != nil {
		return nil, err
	}
	defer result.Close()
	columns, err := result.Columns()
	if err != nil {
		return nil, err
	}
	values, targets := make([]sql.NullString, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for result.Next() {
		if err := result.Scan(targets...); err != nil {
			return nil, err
		}
		r := row{}
		for i, column := range columns {
			r[column] = values[i].String
		}
		rows = append(rows, r)
	}
	return rows, result.Err()
}

// createAccount works only while root is open, and never changes a password.
func (s script) createAccount() {
	for _, statement := range []string{
		fmt.Sprintf("CREATE USER '%s' IDENTIFIED BY '%s'", s.account.user, s.account.password),
		"GRANT NODE_PRIV ON *.*.* TO " + s.account.user,
	} {
		if _, err := s.queryAs(login{user: rootUser}, statement); err != nil {
			log.Print("created no account: ", err)
			return
		}
	}
}

// register sends add, unless show lists one of names, and returns once it does.
func (s script) register(show, add string, createAccount bool, names ...string) {
	added := false
	retry(func() error {
		rows, err := s.query(show)
		if err != nil || slices.ContainsFunc(rows, func(r row) bool { return slices.Contains(names, r["Host"]) }) {
			return err
		}
		if createAccount && !added {
			s.createAccount()
		}
		if _, err := s.query(add); err != nil && !added {
			return err
		}
		added = true
		return errors.New("waiting to be listed")
	})
}
