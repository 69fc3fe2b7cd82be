package doris

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

var (
	// ErrDenied means that the frontend refused the login's user or password.
	ErrDenied = errors.New("the frontend refused the user or password (error 1045)")
	// ErrTooYoung means that a frontend cannot be dropped yet.
	ErrTooYoung = fmt.Errorf("%w: a frontend cannot be dropped in its first five minutes", ErrRefused)
	// ErrRefused means that a statement is certain to have had no effect.
	ErrRefused = errors.New("refused by Doris")

	errGone = errors.New("no such node")
)

const accessDenied = 1045

// gone matches the frontend's words, and the meta service's for a node that the frontend still lists.
// It leaves out "OBSERVER does not exist", which is said of a follower.
var gone = regexp.MustCompile(`(?i)(backend|frontend) does not exist|can not find to drop node|failed to find node to drop`)

// presentable takes out the password, and what differs between attempts: client addresses and node dumps.
func presentable(err error, password string) error {
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	said, ok := errors.AsType[*mysql.MySQLError](err)
	switch {
	case !ok:
		return err
	case said.Number == accessDenied:
		return ErrDenied
	case strings.Contains(said.Message, "not in safe time"):
		return ErrTooYoung
	case gone.MatchString(said.Message):
		return errGone
	}
	message := said.Message
	if password != "" {
		message = strings.ReplaceAll(message, password, "***")
	}
	message, _, _ = strings.Cut(message, "\n")
	if strings.Contains(message, "Access denied; you need") {
		return fmt.Errorf("%w: %s", ErrRefused, message)
	}
	return fmt.Errorf("%s (error %d)", message, said.Number)
}
