package postgres

import (
	"context"
	"fmt"
	"strings"
)

// slotPrefix sets our slots apart from those that users make for logical decoding.
const slotPrefix = "dbwright_"

func slotName(member string) string { return slotPrefix + strings.ReplaceAll(member, "-", "_") }

// RetainWAL keeps a slot for each member. One that has passed the cap on retained WAL is of no more
// use, and is made anew.
func (s *server) RetainWAL(ctx context.Context, members []string) error {
	conn, err := s.session(ctx)
	if err != nil {
		return err
	}
	wanted := make([]string, len(members))
	for i, member := range members {
		wanted[i] = slotName(member)
	}
	const unwanted = ` FROM pg_replication_slots
		WHERE starts_with(slot_name, '` + slotPrefix + `') AND (slot_name <> ALL($1::text[]) OR wal_status = 'lost')`
	for _, statement := range []string{
		`SELECT pg_terminate_backend(active_pid, 1000)` + unwanted + ` AND active`,
		`SELECT pg_drop_replication_slot(slot_name)` + unwanted,
		`SELECT pg_create_physical_replication_slot(slot::name, true) FROM unnest($1::text[]) AS slot
		 WHERE slot NOT IN (SELECT slot_name FROM pg_replication_slots)`,
	} {
		if _, err := conn.Exec(ctx, statement, wanted); err != nil {
			return fmt.Errorf("keeping replication slots: %w", err)
		}
	}
	return nil
}
