package server

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/dbwright/dbwright/test/standin/opengauss/internal/store"
)

// alterSystem edits postgresql.conf itself and reloads it, as AlterSystemSetConfigFile does.
func (p *parser) alterSystem() plan {
	name := p.settingName()
	if p.oneOf("=", "to") == "" {
		p.unexpected()
	}
	value := p.take(word, literal, number)
	return command("ALTER SYSTEM SET", func() error {
		if !p.role(p.user).Initial {
			return notModelled("ALTER SYSTEM by any but the initial user")
		}
		setting, err := p.config.Find(name)
		if err != nil {
			return refuse(noObject, err.Error())
		}
		if _, err := setting.Parse(value); err != nil {
			return refuse(badValue, err.Error())
		}
		text, err := os.ReadFile(p.path(store.ConfigFile))
		if err != nil {
			return err
		}
		// The real server replaces the setting's line, which has the same effect.
		text = fmt.Appendf(text, "\n%s = '%s'\n", name, strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(value))
		if err := os.WriteFile(p.path(store.ConfigFile), text, 0o600); err != nil {
			return err
		}
		return syscall.Kill(os.Getpid(), syscall.SIGHUP)
	})
}
