package api

// AccountFault is a way in which the server would turn away a client that has the Account.
type AccountFault string

// The faults. Each is also a reason in the resource's status.
const (
	OwnerMissing    AccountFault = "OwnerMissing"
	DatabaseMissing AccountFault = "DatabaseMissing"
	// PasswordChanged means that the owner has another password, or none.
	PasswordChanged AccountFault = "PasswordChanged"
	PasswordExpired AccountFault = "PasswordExpired"
	// LoginDisabled is a bar on the owner, and ConnectDenied one on the database.
	LoginDisabled AccountFault = "LoginDisabled"
	ConnectDenied AccountFault = "ConnectDenied"
)

// AccountReport is how a primary's server compares with an Account.
type AccountReport struct {
	// Version is that of the account.
	Version string         `json:"version,omitempty"`
	Faults  []AccountFault `json:"faults,omitempty"`
	// Mended are the faults that ended when the server was given the account.
	Mended []AccountFault `json:"mended,omitempty"`
}
