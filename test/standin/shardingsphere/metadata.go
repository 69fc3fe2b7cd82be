package main

import (
	"cmp"
	"fmt"
	"slices"
)

var singleColumns = []string{"table_name", "storage_unit_name"}

var metadataStatements = []statement{
	{form(`SHOW TABLE METADATA ` + ident), []string{"database_name", "table_name", "type", "name", "value"}, reading(showMetadata)},
	{form(`REFRESH TABLE METADATA(?: ` + ident + `)?`), nil, changing(refreshMetadata)},
	{form(`/\* SHARDINGSPHERE_HINT: DATA_SOURCE_NAME=(\w+) \*/ SELECT 1 FROM (\w+) WHERE 1 = 0`), []string{"?column?"}, reading(probeTable)},
	{form(`SHOW UNLOADED SINGLE TABLES`), singleColumns, reading(showUnloaded)},
	{form(`SHOW SINGLE TABLES`), singleColumns, reading(func(*session, *database, []string) ([]row, error) { return nil, nil })}, // None is ever loaded.
}

// reload reads the columns of every sharded table, as a change to a rule does.
func (d *database) reload() (err error) {
	for name, t := range d.Tables {
		first := t.shards()[0]
		if t.Columns, err = d.writer(first.source).columns(first.name); err != nil {
			return err
		}
		d.Tables[name] = t
	}
	return nil
}

func showMetadata(_ *session, d *database, groups []string) (rows []row, _ error) {
	t := d.Tables[bare(groups[0])]
	for _, column := range t.Columns {
		rows = append(rows, row{d.Name, t.Name, "COLUMN", column, "{}"})
	}
	return rows, nil
}

func refreshMetadata(s *session, d *database, groups []string) error {
	if len(d.Units) == 0 {
		return noUnits(d.Name)
	}
	if name := bare(groups[0]); name != "" && s.release >= v552 && len(d.Tables[name].Columns) == 0 {
		return unknownTable(name)
	}
	return d.reload()
}

// probeTable asks a unit about a table that the proxy may know nothing of.
func probeTable(_ *session, d *database, groups []string) ([]row, error) {
	u, found := d.Units[groups[0]]
	if !found {
		return nil, d.missingUnit(groups[0])
	}
	columns, err := u.columns(groups[1])
	if err == nil && columns == nil {
		err = &sqlError{1146, undefinedTable, fmt.Sprintf("relation %q does not exist", groups[1])}
	}
	return nil, err
}

// showUnloaded names a split in place of its units, and hides a rule's shards on every unit.
func showUnloaded(s *session, d *database, _ []string) (rows []row, _ error) {
	if s.release < v550 {
		return nil, syntaxError("SHOW")
	}
	covered := map[string]bool{}
	for _, t := range d.Tables {
		covered[t.Name] = true
		for _, shard := range t.shards() {
			covered[shard.name] = true
		}
	}
	for name, u := range d.Units {
		source := cmp.Or(cmp.Or(d.splitsOver(name)...), name)
		if d.Splits[source].Reader == name {
			continue
		}
		result, err := u.run(listTables)
		if err != nil {
			return nil, err
		}
		for _, values := range result.Rows {
			if !covered[string(values[0])] {
				rows = append(rows, row{string(values[0]), source})
			}
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return rows, nil
}

func unknownTable(name string) error {
	return &sqlError{10002, "42S02", fmt.Sprintf("Table or view '%s' does not exist.", name)}
}
