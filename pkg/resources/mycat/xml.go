package mycat

import (
	"bytes"
	"encoding/xml"
	"fmt"
)

// Mycat checks each file against a DTD, which fixes the order of the fields below.

const xmlNamespace = "http://io.mycat/"

type serverFile struct {
	System []property `xml:"system>property"`
	User   user       `xml:"user"`
}

type user struct {
	Name       string     `xml:"name,attr"`
	Properties []property `xml:"property"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:",chardata"`
}

type schemaFile struct {
	Schema schema     `xml:"schema"`
	Nodes  []dataNode `xml:"dataNode"`
	Hosts  []dataHost `xml:"dataHost"`
}

type schema struct {
	Name string `xml:"name,attr"`
	// Home gets the tables that are not listed, and Tableless the statements that name none.
	Home      string  `xml:"dataNode,attr"`
	Tableless string  `xml:"randomDataNode,attr"`
	Tables    []table `xml:"table"`
}

type table struct {
	Name string `xml:"name,attr"`
	Node string `xml:"dataNode,attr"`
}

type dataNode struct {
	Name string `xml:"name,attr"`
	Host string `xml:"dataHost,attr"`
	// SearchPath is all that this attribute sets over JDBC. The database is in the URL.
	SearchPath string `xml:"database,attr"`
}

type dataHost struct {
	Name               string `xml:"name,attr"`
	MaxConnections     int    `xml:"maxCon,attr"`
	MinConnections     int    `xml:"minCon,attr"`
	Balance            int    `xml:"balance,attr"`
	WriteType          int    `xml:"writeType,attr"`
	SwitchType         int    `xml:"switchType,attr"`
	ReadsOutliveWriter int    `xml:"tempReadHostAvailable,attr"`
	HeartbeatFailures  int    `xml:"maxRetryCount,attr"`
	Type               string `xml:"dbType,attr"`
	Driver             string `xml:"dbDriver,attr"`

	Heartbeat string `xml:"heartbeat"`
	Writer    host   `xml:"writeHost"`
}

type host struct {
	Label    string `xml:"host,attr"`
	URL      string `xml:"url,attr"`
	User     string `xml:"user,attr"`
	Password string `xml:"password,attr"`
	Reader   *host  `xml:"readHost"`
}

// ruleFile is empty, since no table is sharded. Without one Mycat would load the sample in its jar.
type ruleFile struct{}

// document encodes the file KIND.xml.
func document[T serverFile | schemaFile | ruleFile](kind string, file T) []byte {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s<!DOCTYPE mycat:%[2]s SYSTEM \"%[2]s.dtd\">\n", xml.Header, kind)
	encoder := xml.NewEncoder(&text)
	encoder.Indent("", "  ")
	root := xml.StartElement{Name: xml.Name{Local: "mycat:" + kind}, Attr: []xml.Attr{{Name: xml.Name{Local: "xmlns:mycat"}, Value: xmlNamespace}}}
	_ = encoder.EncodeElement(file, root) // Neither these types nor a buffer can fail.
	text.WriteByte('\n')
	return text.Bytes()
}
