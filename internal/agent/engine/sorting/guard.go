package sorting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/dbwright/dbwright/internal/agent/api"
	"github.com/dbwright/dbwright/internal/agent/engine"
	"github.com/dbwright/dbwright/internal/agent/engine/postmaster"
)

const (
	// recheckAfter is how long a refusal stands. Its indexes may have been dropped since.
	recheckAfter = 5 * time.Second
	askTimeout   = 5 * time.Second
	vetTimeout   = 40 * time.Second
)

// unknownICU stands for the version in another system, which its server does not tell.
const unknownICU = "unknown"

// Guard is what an engine tells of its server.
type Guard struct {
	Image  func() (Rules, error)
	Socket postmaster.Socket
	// Uses is a query for each collation by which a database has stored something in order. Its columns are those of use.
	Uses string
	// Quiet are the settings that keep the server's own processes from writing.
	Quiet map[string]string
	// Primary, if set, corrects the image's rules by those of a standby's primary.
	Primary func(context.Context, engine.Config, Rules) (Rules, error)
}

// use is a collation, and one thing that depends on it. Provider is the letter in pg_collation.
type use struct{ Collation, Provider, Locale, Object string }

// Record notes that the image has made the data in dir.
func (g Guard) Record(dir string) error {
	image, err := g.Image()
	if err != nil {
		return err
	}
	return image.record(dir)
}

// Vet fails, with the reason of an incompatible backup, if the image sorts a collation that is in use otherwise than
// the data in dir. Otherwise that data is the image's from now on. A server must run on it.
func (g Guard) Vet(ctx context.Context, dir string) error {
	image, errImage := g.Image()
	data, errData := recorded(dir)
	if err := cmp.Or(errImage, errData); err != nil {
		return err
	}
	if data != nil && *data != image {
		if err := g.compare(ctx, *data, image); err != nil {
			return err
		}
	}
	return image.record(dir)
}

func (g Guard) compare(ctx context.Context, data, image Rules) error {
	databases, err := query(ctx, g.Socket, postmaster.AdminDatabase, "SELECT datname FROM pg_database WHERE datallowconn ORDER BY 1", pgx.RowTo[string])
	if err != nil {
		return err
	}
	for _, database := range databases {
		uses, err := query(ctx, g.Socket, database, g.Uses, pgx.RowToStructByPos[use])
		if err != nil {
			return err
		}
		for _, u := range uses {
			if how := difference(data, image, u); how != "" {
				name := cmp.Or(u.Collation, u.Locale, "default")
				return api.Trouble{Reason: api.ReasonIncompatible, Message: fmt.Sprintf(
					"the image sorts the collation %q differently (%s), and %s in the database %q depends on it; set spec.image to one with the data's system libraries. "+
						"To change them, drop the indexes with that collation and create them again afterwards, or move the data to a new cluster", name, how, u.Object, database)}
			}
		}
	}
	return nil
}

func query[T any](ctx context.Context, socket postmaster.Socket, database, sql string, row pgx.RowToFunc[T]) (found []T, err error) {
	err = socket.With(ctx, database, func(conn *pgx.Conn) error {
		rows, _ := conn.Query(ctx, sql)
		found, err = pgx.CollectRows(rows, row)
		return err
	})
	return found, err
}

// Start starts a server. Only the catalogs tell which collations are in use, so on data of other rules the server is
// closed and writes nothing. It ends with engine.ErrRestart once it has been found harmless.
func (g Guard) Start(dir string, config engine.Config, start func(string, engine.Config) (engine.Server, error)) (engine.Server, error) {
	image, errImage := g.Image()
	data, errData := recorded(dir)
	if err := cmp.Or(errImage, errData); err != nil {
		return nil, err
	}
	if data == nil {
		data = new(g.presume(config, image))
		if err := data.record(dir); err != nil && *data != image { // Otherwise a server starts on a full disk too.
			return nil, err
		}
	}
	if *data == image {
		return start(dir, config)
	}
	server, err := start(dir, g.closed(config))
	if err != nil {
		return nil, err
	}
	return &held{Server: server, guard: g, dir: dir}, nil
}

// presume returns the rules of data that tells none. A standby gets a new image while its primary still has the old one.
func (g Guard) presume(config engine.Config, image Rules) Rules {
	if g.Primary == nil || config.Upstream == "" {
		return image
	}
	ctx, cancel := context.WithTimeout(context.Background(), askTimeout)
	defer cancel()
	rules, err := g.Primary(ctx, config, image)
	if err != nil {
		slog.Warn("Cannot ask the primary how it sorts text; assuming that this image does the same", "cause", err)
		return image
	}
	if rules.Glibc != image.Glibc {
		rules.ICU = unknownICU
	}
	return rules
}

func (g Guard) closed(config engine.Config) engine.Config {
	settings := map[string]string{}
	maps.Copy(settings, config.Parameters.Settings)
	maps.Copy(settings, g.Quiet)
	config.AdmitClients, config.Parameters.Settings = false, settings
	return config
}

// held is a server whose image has not been found harmless. To the agent it never answers, so it is neither ready nor promoted.
type held struct {
	engine.Server
	guard Guard
	dir   string

	refusal error
	refused time.Time
	passed  bool
}

func (h *held) Configure(config engine.Config) error {
	return h.Server.Configure(h.guard.closed(config))
}

func (h *held) Observe(ctx context.Context) (engine.State, error) {
	state, err := h.Server.Observe(ctx)
	if err != nil {
		return state, err
	}
	if time.Since(h.refused) > recheckAfter {
		// Many databases take longer than one look may.
		vetting, cancel := context.WithTimeout(context.WithoutCancel(ctx), vetTimeout)
		defer cancel()
		h.refusal, h.refused = h.guard.Vet(vetting, h.dir), time.Now()
		if h.passed = h.refusal == nil; h.passed {
			h.Stop(vetting, "")
			return engine.State{}, engine.ErrRestart
		}
	}
	return engine.State{Complaint: h.refusal.Error()}, errors.Join(engine.ErrUnfitImage, h.refusal)
}

func (h *held) Err() error {
	if h.passed {
		return fmt.Errorf("%w, as its image has been found to sort the data alike", engine.ErrRestart)
	}
	return h.Server.Err()
}
