package main

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgproto3"
)

// What a first message may name as its version. The last two are openGauss's.
const (
	sslRequest  = 1234<<16 | 5679
	protocol350 = 3<<16 | 50
	protocol351 = 3<<16 | 51
)

// readStartup does without pgproto3, which knows none of openGauss's versions.
func readStartup(conn net.Conn) (version uint32, parameters map[string]string, _ error) {
	const longest = 10000
	var header struct{ Length, Version uint32 }
	if err := binary.Read(conn, binary.BigEndian, &header); err != nil || header.Length < 8 || header.Length > longest {
		return 0, nil, &sqlError{state: "08P01", message: "invalid startup packet"}
	}
	if header.Version == sslRequest {
		_, _ = conn.Write([]byte("N")) // A failure shows at the next read.
		return readStartup(conn)
	}
	body := make([]byte, header.Length-8)
	_, err := io.ReadFull(conn, body)
	parameters = map[string]string{}
	for words := strings.Split(string(body), "\x00"); len(words) > 1; words = words[2:] {
		parameters[words[0]] = words[1]
	}
	return header.Version, parameters, err
}

func (s *session) logInPostgreSQL(conn net.Conn, backend *pgproto3.Backend) error {
	version, parameters, err := readStartup(conn)
	if err != nil {
		return err
	}
	name, database, rule := parameters["user"], parameters["database"], s.authority()
	if name == "" {
		return &sqlError{state: "28000", message: "no PostgreSQL user name specified in startup packet"}
	}
	u, known := rule.find(name, "%") // The client's address plays no part.
	method := ""
	if known {
		method = rule.method(u)
	}
	request, proof := md5Challenge(u)
	if s.frontend == "openGauss" && method != "MD5" {
		request, proof = sha256Challenge(u.Password, version)
	} else if method == "PASSWORD" {
		request, proof = []byte{0, 0, 0, pgproto3.AuthTypeCleartextPassword}, u.Password
	}
	_, _ = conn.Write(append(binary.BigEndian.AppendUint32([]byte("R"), uint32(4+len(request))), request...))
	message, _ := backend.Receive()
	switch answer, ok := message.(*pgproto3.PasswordMessage); {
	case !ok:
		return &sqlError{state: "08P01", message: "expected password response"}
	case s.lacksDatabase(database):
		return &sqlError{state: "3D000", message: fmt.Sprintf("database %q does not exist", database)}
	case !known:
		return &sqlError{state: "28000", message: "unknown username: " + name}
	case answer.Password != proof:
		return &sqlError{state: "28P01", message: fmt.Sprintf("password authentication failed for user %q", name)}
	case !rule.permits(u, database):
		return &sqlError{state: "01007", message: fmt.Sprintf("Access denied for user '%s' to database '%s'", name, database)}
	}
	s.database = database
	return nil
}

func md5Challenge(u user) (request []byte, proof string) {
	salt := rand.Text()[:4]
	digest := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }
	return append([]byte{0, 0, 0, pgproto3.AuthTypeMD5Password}, salt...), "md5" + digest(digest(u.Password+u.name())+salt)
}

// sha256Challenge is openGauss's own method, whose code a stock driver takes for SASL's.
func sha256Challenge(password string, version uint32) (request []byte, proof string) {
	salt, token, rounds := []byte(rand.Text() + rand.Text())[:32], []byte(rand.Text())[:4], 10000
	if version == protocol350 {
		rounds = 2048
	}
	sign := func(key, text []byte) []byte {
		mac := hmac.New(sha256.New, key)
		mac.Write(text)
		return mac.Sum(nil)
	}
	key, _ := pbkdf2.Key(sha1.New, password, salt, rounds, sha256.Size) // The length is a valid one.
	request = fmt.Appendf([]byte{0, 0, 0, 10, 0, 0, 0, 2}, "%x%x", salt, token)
	if version < protocol350 {
		request = hex.AppendEncode(request, sign(sign(key, []byte("Server Key")), token))
	} else if version == protocol351 {
		request = binary.BigEndian.AppendUint32(request, uint32(rounds))
	}
	clientKey := sign(key, []byte("Client Key"))
	storedKey := sha256.Sum256(clientKey)
	subtle.XORBytes(clientKey, clientKey, sign(storedKey[:], token))
	return request, hex.EncodeToString(clientKey)
}
