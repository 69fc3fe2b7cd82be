package loader

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// element is any element of a file.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
	Text     string     `xml:",chardata"`
}

func (e element) attr(name string) string {
	if i := slices.IndexFunc(e.Attrs, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return e.Attrs[i].Value
	}
	return ""
}

func (e element) all(name string) []element {
	return slices.DeleteFunc(slices.Clone(e.Children), func(child element) bool { return child.XMLName.Local != name })
}

// shape is what may stand in an element. It leaves out what Mycat has and the stand-in does not play.
type shape struct {
	// children is matched against the children's names, each followed by a space.
	children string
	text     bool
	// These are lists of attributes. A token may hold no space and no punctuation but . - _ and :.
	required, optional, tokens string
}

const namespace = "http://io.mycat/"

var (
	token = regexp.MustCompile(`^[\pL\pN._:-]+$`)

	shapes = map[string]shape{
		"mycat:server": {children: `(system )?(user )+`, required: "mycat"},
		"system":       {children: `(property )*`},
		"user":         {children: `(property )+`, required: "name", tokens: "name"},
		"property":     {text: true, required: "name", tokens: "name"},

		"mycat:schema": {children: `(schema )*(dataNode )*(dataHost )*`, required: "mycat"},
		"schema":       {children: `(table )*`, required: "name", optional: "dataNode randomDataNode", tokens: "name"},
		"table":        {required: "name dataNode"},
		"dataNode":     {required: "name dataHost database"},
		"dataHost": {
			children: `heartbeat writeHost `, required: "name maxCon minCon balance dbType dbDriver",
			optional: "writeType switchType tempReadHostAvailable maxRetryCount", tokens: "name",
		},
		"heartbeat": {text: true},
		"writeHost": {children: `(readHost )?`, required: "host url user password", tokens: "host"},
		"readHost":  {required: "host url user password", tokens: "host"},

		"mycat:rule": {required: "mycat"},
	}
)

// parse reads the file KIND.xml, as a parser that validates would.
func parse(kind string, text []byte) (root element, err error) {
	if err := xml.Unmarshal(text, &root); err != nil {
		return root, err
	}
	switch doctype := fmt.Appendf(nil, "<!DOCTYPE mycat:%s SYSTEM ", kind); {
	case !bytes.Contains(text, doctype):
		return root, fmt.Errorf("the document is invalid: no grammar found for mycat:%s", kind)
	case root.XMLName != xml.Name{Space: namespace, Local: kind} || root.attr("mycat") != namespace:
		return root, fmt.Errorf("the root element must be mycat:%s, of the namespace %s", kind, namespace)
	}
	return root, validate("mycat:"+kind, root)
}

func validate(name string, e element) error {
	s := shapes[name]
	var given []string
	for _, a := range e.Attrs {
		given = append(given, a.Name.Local)
		if !slices.Contains(strings.Fields(s.required+" "+s.optional), a.Name.Local) {
			return fmt.Errorf("attribute %s is not declared for element %s", a.Name.Local, name)
		}
		if slices.Contains(strings.Fields(s.tokens), a.Name.Local) && !token.MatchString(a.Value) {
			return fmt.Errorf("attribute %s of element %s must be a name token, not %q", a.Name.Local, name, a.Value)
		}
	}
	for required := range strings.FieldsSeq(s.required) {
		if !slices.Contains(given, required) {
			return fmt.Errorf("attribute %s is required for element %s", required, name)
		}
	}
	var children strings.Builder
	for _, child := range e.Children {
		children.WriteString(child.XMLName.Local + " ")
	}
	if matched, _ := regexp.MatchString("^"+s.children+"$", children.String()); !matched || !s.text && strings.TrimSpace(e.Text) != "" {
		return fmt.Errorf("the content of element %s must match %q", name, s.children)
	}
	for _, child := range e.Children {
		if err := validate(child.XMLName.Local, child); err != nil {
			return err
		}
	}
	return nil
}
