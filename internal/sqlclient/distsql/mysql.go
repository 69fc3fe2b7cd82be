package distsql

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net"

	"github.com/go-sql-driver/mysql"
)

// sharperStates stand for the MySQL errors whose own SQLSTATE says too little.
var sharperStates = map[uint16]string{1007: duplicateDatabase, 1049: unknownDatabase, 1146: unknownTable}

type mysqlSession struct {
	socket net.Conn
	db     *sql.DB
	conn   *sql.Conn
}

func newMySQLSession(socket net.Conn) session {
	return &mysqlSession{socket: socket}
}

func (s *mysqlSession) logIn(login Login) error {
	config := mysql.NewConfig()
	config.User, config.Passwd, config.Logger = login.User, login.Password, &mysql.NopLogger{}
	config.DBName = login.Database
	config.DialFunc = func(context.Context, string, string) (net.Conn, error) { return s.socket, nil }
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}
	s.db = sql.OpenDB(connector)
	s.conn, err = s.db.Conn(context.Background())
	return fromMySQL(err)
}

func (s *mysqlSession) query(statement string) ([]row, error) {
	result, err := s.conn.QueryContext(context.Background(), statement)
	if err != nil {
		return nil, fromMySQL(err)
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
	var rows []row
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
	return rows, fromMySQL(result.Err())
}

func (s *mysqlSession) quit() {
	if s.conn != nil {
		_ = s.conn.Close()
	}
	if s.db != nil {
		_ = s.db.Close()
	}
}

func fromMySQL(err error) error {
	said, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return err
	}
	return &serverError{state: cmp.Or(sharperStates[said.Number], string(said.SQLState[:])), message: said.Message}
}
