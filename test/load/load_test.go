package load

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"
)

func second(n int) time.Time { return time.Unix(int64(n), 0) }

func TestLongestGap(t *testing.T) {
	commits := []Commit{
		{Writer: 0, Acknowledged: second(1)}, {Writer: 1, Acknowledged: second(3)},
		{Writer: 0, Acknowledged: second(5)}, {Writer: 1, Acknowledged: second(6)},
	}
	for name, tc := range map[string]struct {
		result Result
		want   time.Duration
	}{
		"of one writer":        {Result{commits, second(6)}, 4 * time.Second},
		"that has not ended":   {Result{commits, second(15)}, 10 * time.Second},
		"since a certain time": {Result{commits, second(6)}.Since(second(3)), 3 * time.Second},
	} {
		if got := tc.result.LongestGap().Length(); got != tc.want {
			t.Errorf("the gap %s: got %s, want %s", name, got, tc.want)
		}
	}
}

func TestOverlap(t *testing.T) {
	by := func(address string, timeline int64, sent, acknowledged int) Commit {
		return Commit{Server: Server{address, timeline}, Sent: second(sent), Acknowledged: second(acknowledged)}
	}
	for name, tc := range map[string]struct {
		commits []Commit
		want    bool
	}{
		"a failover and back":    {[]Commit{by("a", 1, 1, 2), by("b", 2, 3, 4), by("a", 3, 5, 6)}, false},
		"an answer that is late": {[]Commit{by("b", 2, 3, 4), by("a", 1, 1, 9)}, false},
		"a new pod":              {[]Commit{by("a", 1, 1, 2), by("a", 1, 3, 4), by("b", 1, 5, 6)}, false},
		"an old primary":         {[]Commit{by("b", 2, 3, 4), by("a", 1, 5, 6)}, true},
		"two on one timeline":    {[]Commit{by("a", 1, 1, 2), by("b", 1, 3, 4), by("a", 1, 5, 6)}, true},
	} {
		if err := (Result{Commits: tc.commits}).Overlap(); (err != nil) != tc.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestSuccessAfterAWarningIsNoAcknowledgement(t *testing.T) {
	client, server := net.Pipe()
	defer client.Close()
	go func() {
		backend := pgproto3.NewBackend(server, server)
		_, _ = backend.Receive()
		backend.Send(&pgproto3.NoticeResponse{SeverityUnlocalized: "WARNING", Message: "canceling wait for synchronous replication"})
		backend.Send(&pgproto3.CommandComplete{CommandTag: []byte("INSERT 0 1")})
		backend.Send(&pgproto3.ReadyForQuery{TxStatus: 'I'})
		_ = backend.Flush()
	}()
	s := session{conn: client, frontend: pgproto3.NewFrontend(client, client)}
	if _, err := s.run("INSERT"); err == nil || !strings.Contains(err.Error(), "canceling wait") {
		t.Errorf("got %v, want the warning", err)
	}
}
