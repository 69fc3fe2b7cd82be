// Package store keeps a data directory: a log, and the catalog that results from replaying it.
package store

import (
	"crypto/md5"
	"fmt"
	"iter"
	"time"
)

// Null stands for SQL's NULL in a Row, since no text can hold that byte.
const Null = "\x00"

// Row maps the names of columns to their values, as text.
type Row map[string]string

// Catalog is all the data of a cluster. In a set of changes, nil deletes an entry.
type Catalog struct {
	Roles     Entries[Role]     `json:",omitempty"`
	Databases Entries[Database] `json:",omitempty"`
	// Schemas are keyed by database/schema, Tables by database/schema/table, and Rows by that and /key.
	Schemas Entries[Schema] `json:",omitempty"`
	Tables  Entries[Table]  `json:",omitempty"`
	Rows    Entries[Row]    `json:",omitempty"`
}

// Role is an account.
type Role struct {
	// Initial marks the user that gs_initdb made.
	Initial bool
	// Attributes are the options that it has, such as login and sysadmin.
	Attributes []string
	// Hash is the md5 form of its password, whatever Encryption says. History holds that of each so far.
	Hash    string
	History []string
	// Encryption is the password_encryption_type under which the password was set.
	Encryption int
	Failures   int
	LockedAt   time.Time `json:",omitzero"`
}

// Database is one database of the cluster.
type Database struct{ Owner, Compatibility, Encoding string }

// Schema is a schema, with the roles that were granted CREATE on it.
type Schema struct {
	Owner    string
	Creators []string
}

// Table is the definition of a table, with the roles that were granted all rights on it.
type Table struct {
	Owner   string
	Users   []string
	Columns []Column
	Key     string
	// Options are its reloptions.
	Options []string `json:",omitempty"`
}

// Column is a name with the OID of a type.
type Column struct {
	Name string
	Type uint32
}

// Object is what a catalog holds.
type Object interface {
	Role | Database | Schema | Table | Row
}

// Entries are the objects of one kind by key.
type Entries[T Object] map[string]*T

// Put sets an entry.
func (e *Entries[T]) Put(key string, value *T) {
	if *e == nil {
		*e = Entries[T]{}
	}
	(*e)[key] = value
}

// Get returns an entry as it is after the changes, or nil.
func (e Entries[T]) Get(changes Entries[T], key string) *T {
	if value, changed := changes[key]; changed {
		return value
	}
	return e[key]
}

// All returns the entries as they are after the changes.
func (e Entries[T]) All(changes Entries[T]) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for key, value := range e {
			if _, changed := changes[key]; !changed && !yield(key, value) {
				return
			}
		}
		for key, value := range changes {
			if value != nil && !yield(key, value) {
				return
			}
		}
	}
}

func (e *Entries[T]) apply(changes Entries[T]) {
	for key, value := range changes {
		if value == nil {
			delete(*e, key)
		} else {
			e.Put(key, value)
		}
	}
}

func (c *Catalog) apply(changes Catalog) {
	c.Roles.apply(changes.Roles)
	c.Databases.apply(changes.Databases)
	c.Schemas.apply(changes.Schemas)
	c.Tables.apply(changes.Tables)
	c.Rows.apply(changes.Rows)
}

// Empty reports whether there are no entries.
func (c *Catalog) Empty() bool {
	return len(c.Roles)+len(c.Databases)+len(c.Schemas)+len(c.Tables)+len(c.Rows) == 0
}

// Hash returns the md5 form of a secret. A password's salt is the name of its role.
func Hash(secret, salt string) string { return fmt.Sprintf("md5%x", md5.Sum([]byte(secret+salt))) }
