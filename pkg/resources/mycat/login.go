package mycat

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/dbwright/dbwright/pkg/apis/opengauss/v1"
)

const (
	// Username is Mycat's one account, named as under the upstream operator.
	Username = "mycat"
	// PasswordKey holds its password in both Secrets.
	PasswordKey = "password"
)

// plainName is what survives Mycat's DTD, and its splitting of a list of schemas.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)

// Login is what clients give Mycat.
type Login struct {
	Password string
	// Schema is the database as MySQL clients name it.
	Schema string
}

// NewLogin names the schema after the root's database, if Mycat can. It refuses a password that Mycat
// would not read back as it is.
func NewLogin(password, database string) (Login, error) {
	if !plainName.MatchString(database) {
		database = v1.DefaultAccountName
	}
	if !fitsXML(password) || strings.Trim(password, " \t\r\n") != password {
		return Login{}, errors.New("must be text with no control character, and no space or line break at either end")
	}
	return Login{Password: password, Schema: database}, nil
}

// LoginSecret returns the Secret that applications connect to Mycat with.
func LoginSecret(m Model, login Login) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: m.Names.Meta(m.Names.MycatLogin()), Data: map[string][]byte{
		"username":  []byte(Username),
		PasswordKey: []byte(login.Password),
		"dbname":    []byte(login.Schema),
		"host":      []byte(m.Names.Host(m.Names.MycatService())),
		"port":      []byte(strconv.Itoa(SQLPort)),
	}}
}
