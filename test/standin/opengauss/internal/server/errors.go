package server

import (
	"github.com/dbwright/dbwright/test/standin/opengauss/internal/program"
)

// The SQLSTATE codes in use.
const (
	unsupported   = "0A000"
	badProtocol   = "08P01"
	badValue      = "22023"
	badText       = "22P02"
	duplicateKey  = "23505"
	inTransaction = "25001"
	readOnly      = "25006"
	aborted       = "25P02"
	badLogin      = "28000"
	badPassword   = "28P01"
	noDatabase    = "3D000"
	noSchema      = "3F000"
	noPrivilege   = "42501"
	badSyntax     = "42601"
	badName       = "42602"
	noColumn      = "42703"
	noObject      = "42704"
	duplicate     = "42710"
	noFunction    = "42883"
	noTable       = "42P01"
	duplicateDB   = "42P04"
	duplicateName = "42P07"
	tooMany       = "53300"
	limitReached  = "53400"
	wrongState    = "55000"
	inUse         = "55006"
	cancelled     = "57014"
	terminated    = "57P01"
	notNow        = "57P03"
	badConfig     = "F0000"
)

// A refusal is an error that the client is told of. Any other error means that the client has gone.
type refusal struct{ code, message string }

func (r refusal) Error() string { return r.message }

func refuse(code, message string) error { return refusal{code, message} }

func notModelled(what string) error { return refuse(unsupported, program.NotModelled(what).Error()) }

var errTerminated = refuse(terminated, "terminating connection due to administrator command")
