package rds

import (
	"encoding/xml"
	"slices"
)

// element is a part of an answer.
type element struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

func parse(document []byte) (*element, error) {
	root := &element{}
	return root, xml.Unmarshal(document, root)
}

// all returns the outermost elements of a name below e.
func (e *element) all(name string) []*element {
	var found []*element
	for _, child := range e.Children {
		if child.XMLName.Local == name {
			found = append(found, child)
		} else {
			found = append(found, child.all(name)...)
		}
	}
	return found
}

// get returns the text of a child, or else of the first deeper element of that name.
func (e *element) get(name string) string {
	for _, candidate := range slices.Concat(e.Children, e.all(name)) {
		if candidate.XMLName.Local == name {
			return candidate.Text
		}
	}
	return ""
}

func (e *element) remove(name string) {
	e.Children = slices.DeleteFunc(e.Children, func(child *element) bool { return child.XMLName.Local == name })
}

// set replaces a child, and returns the new one.
func (e *element) set(name, text string) *element {
	e.remove(name)
	child := &element{XMLName: xml.Name{Local: name}, Text: text}
	e.Children = append(e.Children, child)
	return child
}
