package server

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/program"
)

// A statement is one that the stand-in knows. There is no grammar: any other is refused.
type statement struct {
	// In pattern, ? takes one name or value as an argument, and ... takes all the rest.
	pattern string
	// columns are "name" for text, or "name:type".
	columns string
	needs   need
	run     func(c *session, args []string) (rows, error)
}

type rows [][]string

func oneRow(values ...string) (rows, error) { return rows{values}, nil }

func truth(b bool) string { return strconv.FormatBool(b)[:1] }

type need int

const (
	admin  need = 1 << iota // Only the initial user may run it.
	writes                  // A read-only session may not.
)

var (
	// The first that matches counts.
	statements = slices.Concat(stateQueries, accountStatements, commands, tableStatements)
	patterns   = map[string][]string{}
)

func init() {
	for _, s := range statements {
		patterns[s.pattern] = tokenize(s.pattern)
	}
}

// lexeme passes over space, comments and the two schemas. Its group is a token.
var lexeme = regexp.MustCompile(`\s+|--.*|public\.|pg_catalog\.|('(?:[^']|'')*'|"[^"]+"|[\w$]+|\.\.\.|.)`)

// tokenize leaves quotes on, and turns all else to lower case.
func tokenize(text string) (tokens []string) {
	for _, groups := range lexeme.FindAllStringSubmatch(text, -1) {
		if token := groups[1]; strings.ContainsAny(token, `'"`) {
			tokens = append(tokens, token)
		} else if token != "" {
			tokens = append(tokens, strings.ToLower(token))
		}
	}
	return tokens
}

func unquote(token string) string {
	if len(token) > 1 && (token[0] == '\'' || token[0] == '"') {
		return strings.ReplaceAll(token[1:len(token)-1], "''", "'")
	}
	return token
}

// split returns the tokens of each statement.
func split(tokens []string) (all [][]string) {
	for len(tokens) > 0 {
		length := slices.Index(tokens, ";")
		if length < 0 {
			return append(all, tokens)
		}
		all, tokens = append(all, tokens[:length]), tokens[length+1:]
	}
	return all
}

// A call is a statement with its arguments.
type call struct {
	statement
	args []string
	// binary is the format that a driver has asked for. It fits only a bigint.
	binary bool
}

func recognize(tokens []string) (call, error) {
	for _, s := range statements {
		if args, ok := match(patterns[s.pattern], tokens); ok {
			return call{statement: s, args: args}, nil
		}
	}
	return call{}, program.NotModelled("the statement " + strings.Join(tokens, " "))
}

func match(pattern, tokens []string) (args []string, ok bool) {
	for i, token := range tokens {
		switch wanted := pattern[min(i, len(pattern)-1)]; {
		case wanted == "?" || wanted == "...":
			args = append(args, unquote(token))
		case wanted != token:
			return nil, false
		}
	}
	return args, len(tokens) == len(pattern) || len(tokens) > len(pattern) && slices.Contains(pattern, "...")
}

func (c *session) perform(call call) (rows, error) {
	switch {
	case call.run == nil || call.binary && !strings.HasSuffix(call.columns, ":bigint"):
		return nil, program.NotModelled("this use of the extended protocol")
	case call.needs&admin != 0 && !c.isAdmin():
		return nil, errNoPrivilege
	case call.needs&writes != 0 && c.readOnly():
		return nil, errors.New("cannot write in a read-only transaction")
	}
	return call.run(c, call.args)
}

func (c *session) readOnly() bool {
	return c.role == standby || c.setting("default_transaction_read_only") == "on"
}
