package doris

import (
	"database/sql"
	"fmt"
	"strconv"
	"strings"
)

// A row holds values by the names of their columns, with NULL as empty.
// Its readers leave their first failure in err.
type row struct {
	values map[string]string
	err    error
}

func scan(result *sql.Rows) ([]row, error) {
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
		r := row{values: map[string]string{}}
		for i, column := range columns {
			r.values[column] = values[i].String
		}
		rows = append(rows, r)
	}
	return rows, result.Err()
}

func (r *row) require(readable bool, column string) {
	if !readable && r.err == nil {
		r.err = fmt.Errorf("cannot read %s %q of host %q", column, r.values[column], r.values["Host"])
	}
}

func (r *row) text(column string) string {
	r.require(r.values[column] != "", column)
	return r.values[column]
}

func (r *row) flag(column string) bool {
	value := strings.ToLower(r.values[column])
	r.require(value == "true" || value == "false", column)
	return value == "true"
}

func (r *row) unsigned(column string, bits int) uint64 {
	n, err := strconv.ParseUint(r.values[column], 10, bits)
	r.require(err == nil, column)
	return n
}
