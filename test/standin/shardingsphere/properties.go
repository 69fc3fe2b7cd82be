package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// properties are java.util.Properties as SnakeYAML fills them: each value has the type that YAML 1.1 gives it.
type properties map[string]property

type property struct {
	text     string
	isString bool
}

var yaml11Bool = regexp.MustCompile(`^(?:(yes|Yes|YES|on|On|ON|true|True|TRUE)|no|No|NO|off|Off|OFF|false|False|FALSE)$`)

func (p *properties) UnmarshalYAML(node *yaml.Node) error {
	var nodes map[string]yaml.Node
	if err := node.Decode(&nodes); err != nil {
		return err
	}
	*p = properties{}
	for key, value := range nodes {
		if value.ShortTag() == "!!null" {
			return fmt.Errorf("java.lang.NullPointerException: the property %s has no value", key)
		}
		(*p)[key] = property{value.Value, value.ShortTag() == "!!str"}
		if match := yaml11Bool.FindStringSubmatch(value.Value); match != nil && value.Style == 0 {
			(*p)[key] = property{text: strconv.FormatBool(match[1] != "")}
		}
	}
	return nil
}

var _ yaml.Marshaler = property{}

// MarshalYAML keeps the type.
func (p property) MarshalYAML() (any, error) {
	if p.isString {
		return p.text, nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: p.text}, nil
}

// text is getProperty, to which a number or a boolean is missing.
func (p properties) text(key string) string {
	if p[key].isString {
		return p[key].text
	}
	return ""
}

// A variable is a property that the proxy knows. Its default tells a boolean from a number from text.
type variable struct {
	key, initial string
	choices      string  // the words that it may be, in any case
	from, until  release // the first release that has it, and the first that does not
}

const protocolKey = "proxy-frontend-database-protocol-type"

var variables = []variable{
	{key: "agent-plugins-enabled", initial: "true"},
	{key: "cdc-server-port", initial: "33071"},
	{key: "check-table-metadata-enabled", initial: "false"},
	{key: "kernel-executor-size", initial: "0"},
	{key: "load-table-metadata-batch-size", initial: "1000", from: v552},
	{key: "max-connections-size-per-query", initial: "1"},
	{key: "proxy-backend-executor-suitable", initial: "OLAP", choices: "OLAP OLTP", until: v550},
	{key: "proxy-backend-query-fetch-size", initial: "-1"},
	{key: "proxy-default-port", initial: "3307"},
	{key: protocolKey, choices: "MySQL PostgreSQL openGauss"},
	{key: "proxy-frontend-executor-size", initial: "0"},
	{key: "proxy-frontend-flush-threshold", initial: "128"},
	{key: "proxy-frontend-max-connections", initial: "0"},
	{key: "proxy-frontend-ssl-cipher", from: v550},
	{key: "proxy-frontend-ssl-enabled", initial: "false", from: v550},
	{key: "proxy-frontend-ssl-version", initial: "TLSv1.2,TLSv1.3", from: v550},
	{key: "proxy-hint-enabled", initial: "false", until: v550},
	{key: "proxy-instance-type", initial: "Proxy", until: v550},
	{key: "proxy-meta-data-collector-enabled", initial: "true", until: v550},
	{key: "proxy-meta-data-collector-enabled", initial: "false", from: v550},
	{key: "proxy-mysql-default-version", initial: "5.7.22", until: v550},
	{key: "proxy-netty-backlog", initial: "1024"},
	{key: "sql-federation-type", initial: "NONE", until: v550},
	{key: "sql-show", initial: "false"},
	{key: "sql-simple", initial: "false"},
	{key: "system-log-level", initial: "INFO", choices: "ERROR WARN INFO DEBUG TRACE", from: v550},
	{key: "system-log-level", initial: "INFO", choices: "INFO DEBUG", until: v550},
	{key: "system-schema-metadata-assembly-enabled", initial: "true", from: v552},
	{key: "system-schema-metadata-enabled", initial: "true", from: v550, until: v552},
}

func (v variable) isIn(r release) bool { return r >= v.from && (v.until == "" || r < v.until) }

// name is what DistSQL calls it.
func (v variable) name(r release) string {
	if r < v550 && v.key == "check-table-metadata-enabled" {
		return "check_table_meta_data_enabled"
	}
	return strings.ReplaceAll(v.key, "-", "_")
}

// in gives the variable's value, spelled as the proxy shows it.
func (v variable) in(props properties) (property, error) {
	text := v.initial
	if given, ok := props[v.key]; ok {
		text = given.text
	}
	invalid := fmt.Errorf("TypedPropertiesServerException: Value `%s` of `%s` cannot convert to its type", text, v.key)
	if _, err := strconv.Atoi(v.initial); err == nil {
		number, err := strconv.ParseInt(text, 10, 32)
		if err != nil {
			return property{}, invalid
		}
		return property{text: strconv.FormatInt(number, 10)}, nil
	}
	if v.initial == "true" || v.initial == "false" {
		return property{text: strconv.FormatBool(strings.EqualFold(text, "true"))}, nil
	}
	for choice := range strings.FieldsSeq(v.choices) {
		if strings.EqualFold(choice, text) {
			return property{choice, true}, nil
		}
	}
	if v.choices != "" && text != v.initial {
		return property{}, invalid
	}
	return property{text, true}, nil
}
