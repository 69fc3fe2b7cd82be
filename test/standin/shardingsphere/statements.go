package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A statement is one form of SQL or DistSQL. run gets the groups of pattern.
type statement struct {
	pattern *regexp.Regexp
	columns []string // none for a statement that changes something
	run     func(p *proxy, groups []string) ([]row, error)
}

type row []string

var statements = []statement{
	{form(``), nil, func(*proxy, []string) ([]row, error) { return nil, nil }},
	{form(`SELECT 1`), []string{"1"}, func(*proxy, []string) ([]row, error) { return []row{{"1"}}, nil }},
	{form(`SHOW AUTHORITY RULE`), []string{"users", "provider", "props"}, showAuthorityRule},
	{form(`SHOW DIST VARIABLES`), []string{"variable_name", "variable_value"}, showVariables},
	{form(`SET DIST VARIABLE (\w+)\s*=\s*(?:'([^']*)'|"([^"]*)"|(-?\d+|TRUE|FALSE))`), nil, setVariable},
}

// form takes any case, any white space for a space, and comment lines in front.
func form(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:\s|--.*(?:\n|$))*` + strings.ReplaceAll(pattern, " ", `\s+`) + `[\s;]*$`)
}

// A query is a statement with its arguments.
type query struct {
	statement
	groups []string
}

func parse(sql string) (query, error) {
	for _, s := range statements {
		if match := s.pattern.FindStringSubmatch(sql); match != nil {
			return query{s, match[1:]}, nil
		}
	}
	return query{}, notPlayed("this statement")
}

// execute gives the rows as both frontends send them.
func (p *proxy) execute(q query) ([][][]byte, error) {
	rows, err := q.run(p, q.groups)
	encoded := make([][][]byte, len(rows))
	for i, values := range rows {
		for _, value := range values {
			encoded[i] = append(encoded[i], append([]byte{}, value...))
		}
	}
	return encoded, err
}

func showAuthorityRule(p *proxy, _ []string) ([]row, error) {
	var users []string
	for _, u := range p.authority().Users {
		if p.release < v550 && !strings.HasSuffix(u.User, "@"+u.host()) {
			users = append(users, u.name()+"@")
		} else {
			users = append(users, u.name()+"@"+u.host())
		}
	}
	privilege, props := p.authority().privilege(), []byte{}
	if mappings := privilege.Props.text(mappingsKey); mappings != "" {
		if props, _ = json.Marshal(map[string]string{mappingsKey: mappings}); p.release < v550 {
			props = fmt.Appendf(nil, "{%s=%s}", mappingsKey, mappings)
		}
	}
	return []row{{strings.Join(users, "; "), privilege.Type, string(props)}}, nil
}

func showVariables(p *proxy, _ []string) ([]row, error) {
	rows := []row{{"cached_connections", "0"}}
	if p.release < v550 {
		rows = append(rows, row{"transaction_type", "LOCAL"})
	}
	for _, v := range variables {
		if v.key == protocolKey && p.release < v550 { // There it is text, and is shown as written.
			rows = append(rows, row{v.name(p.release), p.state.Load().props[v.key].text})
		} else if v.isIn(p.release) {
			rows = append(rows, row{v.name(p.release), p.variable(v.key)})
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return rows, nil
}

func setVariable(p *proxy, groups []string) ([]row, error) {
	name, text := groups[0], strings.Join(groups[1:], "")
	for _, v := range variables {
		if v.isIn(p.release) && strings.EqualFold(v.name(p.release), name) {
			value, err := v.in(properties{v.key: {text: text}})
			if err != nil {
				return nil, &sqlError{12011, "HY004", fmt.Sprintf("Invalid variable value '%s'.", text)}
			}
			return nil, p.setProperty(v.key, value)
		}
	}
	return nil, &sqlError{12010, "44000", fmt.Sprintf("Can not support variable '%s'.", name)}
}

// An sqlError is an error as a client sees it. Only MySQL has the code.
type sqlError struct {
	code           uint16
	state, message string
}

func (e *sqlError) Error() string { return e.message }

func asSQLError(err error) *sqlError {
	if known, ok := errors.AsType[*sqlError](err); ok {
		return known
	}
	return &sqlError{30000, "HY000", "Unknown exception: " + err.Error()}
}
