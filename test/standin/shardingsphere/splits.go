package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

type split struct{ Writer, Reader string }

const splitKind = "Readwrite-splitting"

var splitStatements = []statement{
	{form(spaced(`(CREATE|ALTER) READWRITE_SPLITTING RULE ` + ident + ` \(WRITE_STORAGE_UNIT=` + ident + `, READ_STORAGE_UNITS\(` + ident +
		`\)(, TRANSACTIONAL_READ_QUERY_STRATEGY="PRIMARY")?\)`)), nil, changing(defineSplit)},
	{form(`DROP READWRITE_SPLITTING RULE ` + ident), nil, changing(dropSplit)},
	{form(`SHOW READWRITE_SPLITTING RULES`), strings.Fields(`name write_storage_unit_name read_storage_unit_names
		transactional_read_query_strategy load_balancer_type load_balancer_props`), reading(showSplits)},
}

func defineSplit(s *session, d *database, groups []string) error {
	verb, name, rule := groups[0], bare(groups[1]), split{bare(groups[2]), bare(groups[3])}
	if groups[4] != "" && s.release < v550 {
		return syntaxError(verb)
	}
	if has(d.Units, name) || has(d.Splits, name) && isOneOf(verb, "CREATE") {
		return &sqlError{10200, "44000", fmt.Sprintf("Invalid '%s' rules '%s', error messages are: [%[2]s] already exists in storage unit", splitKind, name)}
	}
	if err := d.checkRule(verb, splitKind, name, has(d.Splits, name)); err != nil {
		return err
	}
	delete(d.Splits, name)
	for _, unit := range []string{rule.Writer, rule.Reader} {
		if !has(d.Units, unit) {
			return d.missingUnit(unit)
		}
		if len(d.splitsOver(unit)) > 0 {
			return &sqlError{20204, "42S01", fmt.Sprintf("%s %s data source is duplicated in database.data_source_rule: '%s'.''.", splitKind, unit, d.Name)}
		}
	}
	d.Splits[name] = rule
	return nil
}

func dropSplit(_ *session, d *database, groups []string) error {
	name := bare(groups[0])
	if err := d.checkRule("DROP", splitKind, name, has(d.Splits, name)); err != nil {
		return err
	}
	if d.shardsOn(name) {
		return &sqlError{10203, "44000", fmt.Sprintf("%s rules '%s' in database '%s' are still in used.", splitKind, name, d.Name)}
	}
	delete(d.Splits, name)
	return nil
}

func showSplits(_ *session, d *database, _ []string) (rows []row, _ error) {
	for name, rule := range d.Splits {
		rows = append(rows, row{name, rule.Writer, rule.Reader, "PRIMARY", "", ""})
	}
	slices.SortFunc(rows, slices.Compare)
	return rows, nil
}

func (d *database) splitsOver(unit string) (names []string) {
	for name, rule := range d.Splits {
		if rule.Writer == unit || rule.Reader == unit {
			names = append(names, name)
		}
	}
	return names
}

// writer and reader take the name of a unit or of a split.
func (d *database) writer(source string) unit {
	return d.Units[cmp.Or(d.Splits[source].Writer, source)]
}
func (d *database) reader(source string) unit {
	return d.Units[cmp.Or(d.Splits[source].Reader, source)]
}
