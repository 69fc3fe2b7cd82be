package loader

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
)

var bodies = map[string]string{
	"rule":   "",
	"server": `<system><property name="serverPort">1</property></system><user name="u"><property name="schemas">s</property></user>`,
	"schema": `<schema name="s" dataNode="n" randomDataNode="n"><table name="t" dataNode="n"/></schema><dataNode name="n" dataHost="h" database="public"/>` +
		`<dataHost name="h" maxCon="2" minCon="1" balance="3" dbType="postgresql" dbDriver="jdbc"><heartbeat>select 1</heartbeat>` +
		`<writeHost host="w" url="jdbc:postgresql://w:5432/d" user="u" password="p"/></dataHost>`,
}

func TestRefusals(t *testing.T) {
	for want, edit := range map[string][2]string{
		"<nil>":                               {"", ""},
		"no grammar found":                    {"<!DOCTYPE mycat:rule", "<!DOCTYPE rule"},
		"the content of element mycat:schema": {"</dataHost>", `</dataHost><dataNode name="m" dataHost="h" database="d"/>`},
		"attribute balance is required":       {` balance="3"`, ""},
		"attribute port is not declared":      {`host="w"`, `host="w" port="1"`},
		"must be a name token":                {`schema name="s"`, `schema name="s s"`},
		"table T is duplicated":               {`name="t"`, `name="t,T"`},
		`dataNode "m" is not found`:           {`name="t" dataNode="n"`, `name="t" dataNode="m"`},
		`schema "x" of user u does not exist`: {">s<", ">s,x<"},
		"invalid jdbc url":                    {"5432/d", "5432/d b"},
		"Invalid DataSource":                  {`dbDriver="jdbc"`, `dbDriver="native"`},
		"invalid character entity":            {`password="p"`, `password="p&q"`},
	} {
		dir := fstest.MapFS{}
		for kind, body := range bodies {
			text := fmt.Sprintf(`<!DOCTYPE mycat:%[1]s SYSTEM "%[1]s.dtd"><mycat:%[1]s xmlns:mycat=%q>%s</mycat:%[1]s>`, kind, namespace, body)
			dir[kind+".xml"] = &fstest.MapFile{Data: []byte(strings.Replace(text, edit[0], edit[1], 1))}
		}
		if _, err := Load(dir); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gave %v, want %q", edit[1], err, want)
		}
	}
}
