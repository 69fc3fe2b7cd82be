package server

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

type tokenKind int

const (
	end tokenKind = iota
	word
	quotedName
	literal
	number
	parameter
	symbol
)

type token struct {
	kind tokenKind
	text string
}

// Each group of lexeme is a kind of token, in the order of the kinds.
var lexeme = regexp.MustCompile(`\s+|--.*|/\*(?s:.*?)\*/|([\pL_][\pL\w$#]*)|"((?:[^"]|"")+)"|('(?:[^']|'')*')|(\d+(?:\.\d+)?)|\$(\d+)|(::|<>|!=|<=|>=|\|\||.)`)

// split returns the tokens of each statement. Text without any is one empty statement.
func split(text string) [][]token {
	statements := [][]token{nil}
	for _, groups := range lexeme.FindAllStringSubmatch(text, -1) {
		kind := tokenKind(1 + slices.IndexFunc(groups[1:], func(group string) bool { return group != "" }))
		t := token{kind, groups[kind]}
		switch kind {
		case end:
			continue
		case word:
			t.text = strings.ToLower(t.text)
		case quotedName:
			t.text = strings.ReplaceAll(t.text, `""`, `"`)
		case literal:
			t.text = strings.ReplaceAll(t.text[1:len(t.text)-1], "''", "'")
		}
		if last := len(statements) - 1; t != (token{symbol, ";"}) {
			statements[last] = append(statements[last], t)
		} else if statements[last] != nil {
			statements = append(statements, nil)
		}
	}
	if last := len(statements) - 1; last > 0 && statements[last] == nil {
		return statements[:last]
	}
	return statements
}

// A parser turns a statement into a plan in one pass. After its first error it sees no more tokens, so
// that its callers need not check.
type parser struct {
	*session
	tokens []token
	at     int
	err    error
	// alone is false for one of several statements in a message.
	alone bool

	// types and values are those of the parameters. A type is 0 until its use tells.
	types  []uint32
	values []string
	// columns are those that an expression may name, and counts is true once one has used count(*).
	columns []store.Column
	counts  bool
}

// A plan is a statement that is ready to run. A # in its tag stands for the number of rows.
type plan struct {
	tag     string
	columns []store.Column
	run     func() ([][]string, error)
}

// command is the plan of a statement that returns no rows.
func command(tag string, run func() error) plan {
	return plan{tag: tag, run: func() ([][]string, error) { return nil, run() }}
}

func (c *session) newParser(tokens []token) *parser {
	return &parser{session: c, tokens: tokens, alone: true}
}

func (p *parser) fail(err error) { p.err = cmp.Or(p.err, err) }

func (p *parser) unexpected() {
	p.fail(notModelled(fmt.Sprintf("the SQL at or near %q, if it is SQL", cmp.Or(p.peek().text, "its end"))))
}

func (p *parser) peek() token {
	if p.err != nil || p.at >= len(p.tokens) {
		return token{}
	}
	return p.tokens[p.at]
}

// accept passes over a phrase of words and symbols, if it comes next.
func (p *parser) accept(phrase string) bool {
	start := p.at
	for text := range strings.FieldsSeq(phrase) {
		if t := p.peek(); t.text != text || t.kind != word && t.kind != symbol {
			p.at = start
			return false
		}
		p.at++
	}
	return true
}

// oneOf returns the first of the phrases that it accepts, or "".
func (p *parser) oneOf(phrases ...string) string {
	if i := slices.IndexFunc(phrases, p.accept); i >= 0 {
		return phrases[i]
	}
	return ""
}

func (p *parser) expect(phrase string) {
	if !p.accept(phrase) {
		p.unexpected()
	}
}

// take returns the next token, which must be of one of the kinds.
func (p *parser) take(kinds ...tokenKind) string {
	t := p.peek()
	if !slices.Contains(kinds, t.kind) {
		p.unexpected()
	}
	p.at++
	return t.text
}

func (p *parser) name() string { return p.take(word, quotedName) }

// list parses items that commas separate.
func (p *parser) list(item func()) {
	for item(); p.accept(","); {
		item()
	}
}
