// Package rds stands in for Amazon RDS. moto keeps the databases, and a front adds what moto lacks: states
// that last, Multi-AZ members, queued modifications, short pages, RDS's refusals, and faults on demand.
// No database listens at the endpoints that it reports.
package rds

import (
	"cmp"
	"crypto/rand"
	"encoding/xml"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Region is where the stand-in's databases are.
const Region = "us-east-1"

// Front is one AWS account. It is safe for concurrent use.
type Front struct {
	// URL is the value for AWS_ENDPOINT_URL.
	URL string

	t       testing.TB
	moto    *Moto
	account string
	started time.Time

	mu         sync.Mutex
	polls      int
	windowOpen bool
	records    map[key]*record
	described  map[string][]byte
	calls      []Call
	inject     func(Call) *Fault
}

// Call is a request that the front received.
type Call struct {
	Action, AccessKeyID string
	// Target is the instance that it names, or else the cluster.
	Target string
	Params url.Values
}

func (c Call) String() string { return strings.TrimSpace(c.Action + " " + c.Target) }

// Writes says whether the call asks for a change.
func (c Call) Writes() bool { return !strings.HasPrefix(c.Action, "Describe") }

// Fault is a refusal, or an answer that is lost.
type Fault struct {
	Code, Message string
	// Lost lets the request take effect, and then closes the connection.
	Lost bool
}

func (f *Fault) Error() string { return f.Code + ": " + f.Message }

// Faults that any call can meet. The SDK retries all but Denied.
var (
	Throttled  = &Fault{Code: "Throttling", Message: "Rate exceeded"}
	Internal   = &Fault{Code: "InternalFailure", Message: "An internal error has occurred."}
	Denied     = &Fault{Code: "AccessDenied", Message: "The caller is not authorized to perform this action."}
	LostAnswer = &Fault{Lost: true}
)

// Start runs moto, and a front on an address such as "127.0.0.1:0", until the test ends.
func Start(t testing.TB, address string) *Front {
	t.Helper()
	m, err := StartMoto()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Stop)
	return m.Front(t, address)
}

// Front serves an empty account until the test ends.
func (m *Moto) Front(t testing.TB, address string) *Front {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	f := &Front{
		URL: "http://" + listener.Addr().String(), t: t, moto: m, account: fmt.Sprintf("1%011d", m.accounts.Add(1)),
		started: time.Now().UTC(), polls: 2, records: map[key]*record{}, described: map[string][]byte{},
	}
	server := &http.Server{Handler: http.HandlerFunc(f.serve)}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() {
		_ = server.Close()
		f.mu.Lock() // A request under way must end before moto does.
		defer f.mu.Unlock()
		f.inject = func(Call) *Fault { return Internal }
	})
	return f
}

// Env returns the variables that point an SDK at the front and nowhere else, with made-up credentials.
// Other variables that begin with AWS_ must be unset.
func (f *Front) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + f.URL, "AWS_REGION=" + Region, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_ACCESS_KEY_ID=stand-in", "AWS_SECRET_ACCESS_KEY=stand-in",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

// Calls returns what has been received so far, refused or not.
func (f *Front) Calls() []Call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

// Inject has choose decide the fate of each call: nil lets it pass. It must not use the front.
func (f *Front) Inject(choose func(Call) *Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.inject = choose
}

// Throttle refuses every nth call, in place of what was injected.
func (f *Front) Throttle(n int) {
	var seen int
	f.Inject(func(Call) *Fault {
		if seen++; seen%n == 0 {
			return Throttled
		}
		return nil
	})
}

var credential = regexp.MustCompile(`Credential=([^/]*)/`)

func (f *Front) serve(w http.ResponseWriter, r *http.Request) {
	if err := r.ParseForm(); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	call := Call{Action: r.Form.Get("Action"), Target: targetOf(r.Form).name, Params: r.Form}
	if match := credential.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
		call.AccessKeyID = match[1]
	}
	answer, fault := f.receive(call)
	w.Header().Set("Content-Type", "text/xml")
	if fault != nil {
		if fault.Lost {
			panic(http.ErrAbortHandler)
		}
		answer = &element{XMLName: xml.Name{Local: "ErrorResponse"}}
		detail := answer.set("Error", "")
		detail.set("Code", fault.Code)
		detail.set("Message", fault.Message)
		answer.set("RequestId", rand.Text())
		w.WriteHeader(statusOf(fault.Code))
	}
	_ = xml.NewEncoder(w).Encode(answer)
}

func statusOf(code string) int {
	switch {
	case code == Internal.Code:
		return http.StatusInternalServerError
	case code == Denied.Code:
		return http.StatusForbidden
	case strings.Contains(code, "NotFound"):
		return http.StatusNotFound
	}
	return http.StatusBadRequest
}

func (f *Front) receive(call Call) (*element, *Fault) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.calls = append(f.calls, call)
	var injected *Fault
	if f.inject != nil {
		injected = f.inject(call)
	}
	if injected != nil && !injected.Lost {
		return nil, injected
	}
	answer, fault := f.handle(call.Params)
	return answer, cmp.Or(injected, fault)
}

func (f *Front) handle(form url.Values) (*element, *Fault) {
	switch form.Get("Action") {
	case "DescribeDBInstances", "DescribeDBClusters":
		return f.describe(form)
	case "CreateDBInstance", "CreateDBCluster", "RestoreDBInstanceFromDBSnapshot", "RestoreDBClusterFromSnapshot":
		return f.create(form)
	case "ModifyDBInstance", "ModifyDBCluster":
		return f.modify(form)
	case "DeleteDBInstance", "DeleteDBCluster":
		return f.delete(form)
	}
	return f.forward(form)
}
